package exec

import "github.com/rddc/rddc/runtime/dag"

// This file joins two large sides: both are shuffled by key, and each task joins a share.

// A share is what one task joins: some buckets of one side, which it indexes, and the
// same buckets of some piles of the other.
type share struct {
	start, end int
	indexed    int
	part, of   int // it streams every of-th pile, from the part-th
}

// About how many rows of both sides one task takes.
var shareRows = 1 << 17

func (m *meeting) partition(p *dag.Planner, inputs [2]*dag.RDD) *dag.RDD {
	var shuffled [2]*dag.RDD
	var piles [2][]*pile
	for i, s := range m.sides {
		shuffled[i] = mapPartitions("shuffle "+s.input.Name, inputs[i], func(t *dag.Task, _ int, rows any) any {
			return newPiles(spaceOf(t), s.anyKeys, chunksOf(rows))
		})
		piles[i] = allPiles(p.Run(shuffled[i]))
	}
	shares := m.share(p, piles)
	return &dag.RDD{
		Name: "join " + inputs[left].Name + " " + inputs[right].Name, Wide: shuffled[:],
		Partitions: func(*dag.Job) (int, error) { return len(shares), nil },
		Compute: func(t *dag.Task, task int) (_ any, err error) {
			defer catch(&err)
			s := shares[task]
			chunks := func(side, first, step int) (chunks []array) {
				piles := allPiles(t.Outputs(shuffled[side]))
				for i := first; i < len(piles); i += step {
					chunks = append(chunks, piles[i].in(s.start, s.end))
				}
				return chunks
			}
			table := m.sides[s.indexed].indexFor(t, chunks(s.indexed, 0, 1))
			return &matcher{meeting: m, indexed: s.indexed, table: table, chunks: chunks(1-s.indexed, s.part, s.of)}, nil
		},
	}
}

func allPiles(outputs []any) (piles []*pile) {
	for _, output := range outputs {
		piles = append(piles, output.([]*pile)...)
	}
	return piles
}

// share puts small buckets together. A heavy hitter shows as a bucket of many times the
// usual size, whose streamed rows several tasks then divide.
func (m *meeting) share(p *dag.Planner, piles [2][]*pile) (shares []share) {
	count := func(side, start, end int) (rows int) {
		for _, pile := range piles[side] {
			rows += pile.count(start, end)
		}
		return rows
	}
	total := count(left, 0, buckets) + count(right, 0, buckets)
	usual := max(shareRows, total/buckets)
	for start, end := 0, 1; start < buckets; start, end = end, end+1 {
		rows := [...]int{count(left, start, end), count(right, start, end)}
		for ; end < buckets; end++ {
			l, r := count(left, end, end+1), count(right, end, end+1)
			if rows[left]+rows[right]+l+r > usual {
				break
			}
			rows[left], rows[right] = rows[left]+l, rows[right]+r
		}
		s := share{start: start, end: end, indexed: right}
		if m.kind == Inner && rows[left] < rows[right] {
			s.indexed = left
		}
		streamed := rows[1-s.indexed]
		if s.of = max(1, min(streamed/max(usual, rows[s.indexed]), len(piles[1-s.indexed]))); s.of > 1 {
			p.Note("%d tasks share a hot key's %d rows", s.of, streamed)
		}
		for s.part = range s.of {
			shares = append(shares, s)
		}
	}
	p.Note("shuffle %d rows of both sides to %d tasks", total, len(shares))
	return shares
}

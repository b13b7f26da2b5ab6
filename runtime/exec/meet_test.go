package exec_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/exec"
)

// A side of a test's join. Each row's x is its number, from 1.
type side struct {
	partitions, rows int
	keyOf            func(i int64) int64
}

func (s side) row(i int64) pair { return pair{s.keyOf(i), float64(i + 1)} }

func residual(l, r *pair) bool { return int(l.x+r.x)%3 != 0 }

// meeting gives the numbers of the two rows of each pair.
func meeting(kind exec.JoinKind, l, r side, leftFirst bool) plan {
	return func(run *exec.Run) exec.Rows[pair] {
		keys := exec.JoinKeys[pair]{Key: func(p *pair) (int64, bool) { return p.key, p.key != null }}
		var left, right *exec.Side
		sieved := func(by **exec.Side, may bool) func(*exec.Task) {
			return func(t *exec.Task) {
				w, set := exec.NewWriter[pair](t), (*by).Table(t).Keys
				for batch := range batches(t) {
					for _, p := range batch {
						if set == nil || !may || set.Min <= p.key && p.key <= set.Max {
							w.Rows = append(w.Rows, p)
						}
					}
					w.Flush()
				}
			}
		}
		left = exec.NewSide(keys, exec.NewStage("left", table(l.partitions, l.rows, l.row), sieved(&right, kind == exec.Inner || kind == exec.Semi)))
		right = exec.NewSide(keys, exec.NewStage("right", table(r.partitions, r.rows, r.row), sieved(&left, true)))
		met := exec.Meet(run, exec.Meeting[pair, pair]{Kind: kind, Matches: residual, LeftFirst: leftFirst}, left, right)
		return exec.NewRows[pair](exec.NewStage("pairs", met, func(t *exec.Task) {
			w := exec.NewWriter[pair](t)
			for pairs := exec.ReadPairs[pair, pair](t); pairs.Next(); w.Flush() {
				for _, p := range pairs.Pairs {
					out := pair{key: int64(pairs.Left[p.Left].x)}
					if kind <= exec.Left {
						out.x = pairs.Right[p.Right].x
					}
					w.Rows = append(w.Rows, out)
				}
			}
		}))
	}
}

func joined(kind exec.JoinKind, l, r side) (rows []pair) {
	byKey := map[int64][]pair{}
	for i := range int64(r.partitions * r.rows) {
		byKey[r.keyOf(i)] = append(byKey[r.keyOf(i)], r.row(i))
	}
	delete(byKey, null)
	for i := range int64(l.partitions * l.rows) {
		left, matched := l.row(i), false
		for _, right := range byKey[left.key] {
			if residual(&left, &right) {
				if matched = true; kind <= exec.Left {
					rows = append(rows, pair{i + 1, right.x})
				}
			}
		}
		if kind != exec.Inner && matched == (kind == exec.Semi) {
			rows = append(rows, pair{key: i + 1})
		}
	}
	return rows
}

func TestMeetingsChooseByWhatTheSidesHold(t *testing.T) {
	defer exec.SetMeetingSizes(500, 4000, 1000)()
	sparse := func(n int64) func(int64) int64 {
		return func(i int64) int64 {
			if i%97 == 0 {
				return null
			}
			return scrambled(i % n)
		}
	}
	var (
		empty   = side{0, 0, nil}
		small   = side{3, 100, sparse(200)}
		large   = side{16, 400, sparse(5000)}
		larger  = side{16, 900, sparse(7000)}
		dense   = side{16, 400, func(i int64) int64 { return i }}
		oneKey  = side{2, 1500, func(int64) int64 { return scrambled(1) }}
		hot     = side{16, 900, func(i int64) int64 { return scrambled(max(1, i-9000)) }}
		counted = side{16, 900, func(i int64) int64 { return i / 2 }}
	)
	for name, c := range map[string]struct {
		left, right side
		leftFirst   bool
		inner       string // what is decided for an inner join
	}{
		"nothing on the left":  {empty, small, true, "the 0 rows of the left"},
		"nothing on the right": {small, empty, false, "the 0 rows of the right"},
		"a good guess":         {large, small, false, "the 300 rows of the right"},
		"a bad guess":          {small, large, false, "the 300 rows of the left"},
		"another bad guess":    {large, small, true, "the right side looks smaller"},
		"long chains":          {small, oneKey, true, "the 300 rows of the left"},
		"longer than a batch":  {larger, oneKey, false, "the 3000 rows of the right"},
		"both large":           {large, larger, true, "shuffle"},
		"large but dense":      {counted, dense, false, "the 6400 rows of the right"},
		"a hot key":            {hot, large, false, "share a hot key"},
	} {
		for _, kind := range []exec.JoinKind{exec.Inner, exec.Left, exec.Semi, exec.Anti} {
			t.Run(fmt.Sprint(name, " ", kind), func(t *testing.T) {
				got, decisions := decided(t, meeting(kind, c.left, c.right, c.leftFirst))
				if kind == exec.Inner {
					assert.Contains(t, decisions, c.inner)
				}
				slices.SortFunc(got, func(a, b pair) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.x, b.x)) })
				require.True(t, slices.Equal(joined(kind, c.left, c.right), got), decisions)
			})
		}
	}
}

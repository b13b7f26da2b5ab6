package exec

import (
	"math"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// NoLimit is the Limit of an Order that keeps all rows.
const NoLimit = math.MaxInt64

// An Order says how to sort and limit rows. Rows that tie keep their order.
type Order[R any] struct {
	Keys []SortKey[R] // none if rows are only limited

	// The first Per keys divide the rows into groups. These are limited apart, and come
	// in no order.
	Per int

	Limit, Offset int64
	WithTies      bool // the rows that tie with the last within the limit are kept too

	// Rank, for a Top, is a cheap summary of the keys: a row of lower rank comes first.
	Rank func(*R) int64
}

// An ordering is an Order for rows of any type.
type ordering struct {
	workspaces
	keys           keyReaders
	per            int
	offset, wanted int64 // how many of the first rows are skipped, and how many matter
	withTies       bool
	rank           func(*AnyRow) int64
	cutoff         int64 // the rank past which a Top wants no row, from its start
	empty          array
}

func newOrdering(o Order[AnyRow], empty array) *ordering {
	if o.Limit < 0 || o.Offset < 0 {
		fn.Fail("LIMIT and OFFSET must not be negative")
	}
	wanted := o.Offset + min(o.Limit, NoLimit-o.Offset)
	return &ordering{keys: newReaders(o.Keys), per: o.Per, offset: o.Offset, wanted: wanted, withTies: o.WithTies, rank: o.Rank, cutoff: math.MaxInt64, empty: empty}
}

func checkSortable(rows int) {
	if rows > ranksort.MaxRows {
		fn.Fail("too many rows for one task to sort: a window's partition can have at most 2,147,483,647")
	}
}

// chunks returns the chunks of some partitions, of which there is at least one.
func (o *ordering) chunks(partitions ...any) []array {
	return append(chunksOf(partitions...), o.empty)
}

// limited returns a sorted copy of the rows whose places in their groups are from skip
// to before end. It leaves in w.moves which they were.
func (o *ordering) limited(w *workspace, chunks []array, skip, end int64) array {
	rows := w.sort(o.keys, chunks...)
	sameGroup, peers := uint16(columnsPerKey*o.per), uint16(columnsPerKey*len(o.keys))
	moves, place, kept := mem.Sized(w.moves, rows.len())[:0], int64(0), false
	for i, ties := range w.Ties {
		if ties < sameGroup {
			place = 0
		}
		if kept = skip <= place && place < end || kept && o.withTies && ties == peers; kept {
			moves = append(moves, hash.Move{To: uint32(len(moves)), From: w.Row(i)})
		}
		place++
	}
	sorted := rows.make(len(moves))
	sorted.move(moves, rows)
	w.moves = moves
	return sorted
}

// partition is limited for a whole task.
func (o *ordering) partition(chunks []array, skip, end int64) any {
	w := o.take()
	defer o.release(w)
	return chunkList{o.limited(w, chunks, skip, end)}
}

// Sorted is the exchange of ORDER BY and LIMIT.
type Sorted[R any] struct {
	Rows[R]
	order *ordering
}

// NewSorted returns in order what the stages write: each with a Piler if there are
// groups, or else with a Top if there is a limit, or else with a Writer.
func NewSorted[R any](order Order[R], stages ...Stage) Sorted[R] {
	o := newOrdering(*(*Order[AnyRow])(unsafe.Pointer(&order)), emptyOf[R]())
	return Sorted[R]{Rows[R]{rdd: o.sorted(o.seeded(stages))}, o}
}

func (o *ordering) sorted(input *dag.RDD) *dag.RDD {
	name := "order " + input.Name
	if len(o.keys) == 0 {
		return o.first(name, input)
	}
	if o.per == 0 {
		return o.byRange(name, input, o.offset, o.wanted)
	}
	return dag.Choose(name, []*dag.RDD{input}, func(p *dag.Planner) *dag.RDD {
		piles := p.Run(input)
		return o.reduce(name, input, o.scaleOfPiles(spill.In(p.Context()), piles).lots(piles), func(_ *dag.Task, _ lot, chunks []array) any {
			return o.partition(chunks, o.offset, o.wanted)
		})
	})
}

// first computes only as many partitions of the input as a plain limit needs. Finding
// out how many yields the rows, so they stay with the RDD and cannot be lost.
func (o *ordering) first(name string, input *dag.RDD) *dag.RDD {
	var wanted []array
	return &dag.RDD{
		Name: name, Narrow: []*dag.RDD{input},
		Partitions: func(job *dag.Job) (int, error) {
			wanted = nil
			var seen int64
			return 1, job.Stream(input, func(partition any) bool {
				for _, chunk := range o.chunks(partition) {
					n := int64(chunk.len())
					if from, to := max(o.offset-seen, 0), min(o.wanted-seen, n); from < to {
						wanted = append(wanted, keep(spill.In(job.Context()), chunk.cut(int(from), int(to)), nil))
					}
					seen += n
				}
				return seen < o.wanted
			})
		},
		Compute: func(*dag.Task, int) (any, error) { return chunkList(wanted), nil },
	}
}

// A lot is the buckets of a shuffle that one task sorts.
type lot struct {
	start, end   int
	before, rows int64 // in earlier buckets, and in these
}

// lotRows are about as many as can be sorted within a core's own cache.
var lotRows = 1 << 15

// countPiles returns the rows in each bucket, of partitions that are lists of piles.
func countPiles(partitions []any) (counts [buckets]int64) {
	for _, piles := range partitions {
		for _, p := range piles.([]*pile) {
			for b := range counts {
				counts[b] += int64(p.count(b, b+1))
			}
		}
	}
	return counts
}

// lots joins small buckets. There is at least one lot. Few rows still make several, whose
// tasks work side by side and hand on their memory.
func (s scale) lots(piles []any) []lot {
	counts := countPiles(piles)
	var total int64
	for _, n := range counts {
		total += n
	}
	size := min(max(total/16, int64(s.lotRows/8)), int64(s.lotRows))
	all := []lot{{}}
	for b, n := range counts {
		if last := all[len(all)-1]; n > 0 && last.rows > 0 && last.rows+n > size {
			all = append(all, lot{start: b, before: last.before + last.rows})
		}
		last := &all[len(all)-1]
		last.end, last.rows = b+1, last.rows+n
	}
	return all
}

// chunksIn returns the rows of a lot. Those of one bucket are in the order of the input.
func (o *ordering) chunksIn(s lot, partitions []any) (chunks []array) {
	for _, piles := range partitions {
		for _, p := range piles.([]*pile) {
			if p.count(s.start, s.end) > 0 {
				chunks = append(chunks, p.in(s.start, s.end))
			}
		}
	}
	return append(chunks, o.empty)
}

// reduce returns the RDD with a partition for each lot of a shuffle.
func (o *ordering) reduce(name string, piled *dag.RDD, all []lot, f func(*dag.Task, lot, []array) any) *dag.RDD {
	return &dag.RDD{
		Name: name, Wide: []*dag.RDD{piled},
		Partitions: func(*dag.Job) (int, error) { return len(all), nil },
		Compute: func(t *dag.Task, i int) (_ any, err error) {
			defer catch(&err)
			return f(t, all[i], o.chunksIn(all[i], t.Outputs(piled))), nil
		},
	}
}

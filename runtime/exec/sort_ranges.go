package exec

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/key"
)

const samplesPerRange = 32

// byRange samples the input to cut the order into ranges, sends each row to its range,
// and sorts those ranges that the limit wants, each in a task of its own.
func (o *ordering) byRange(name string, input *dag.RDD, offset, wanted int64) *dag.RDD {
	return dag.Choose(name, []*dag.RDD{input}, func(p *dag.Planner) *dag.RDD {
		outputs := p.Run(input)
		starts := make([]int, len(outputs)+1)
		for i, partition := range outputs {
			starts[i+1] = starts[i] + countRows(chunksOf(partition))
		}
		n, scale := starts[len(outputs)], o.scaleOf(spill.In(p.Context()), chunksOf(outputs...))
		if n < 2*scale.lotRows {
			return &dag.RDD{Name: name, Wide: []*dag.RDD{input}, Partitions: onePartition, Compute: func(t *dag.Task, _ int) (any, error) {
				return o.partition(o.chunks(t.Outputs(input)...), offset, wanted), nil
			}}
		}
		ranges := o.cut(chunksOf(outputs...), n, scale.ranges(n))
		scatter := mapPartitions("scatter "+input.Name, input, func(t *dag.Task, i int, partition any) any {
			return ranges.scatter(spaceOf(t), o.chunks(partition), starts[i])
		})
		scatter.Narrow, scatter.Wide = nil, scatter.Narrow
		return o.sortLots(name, scatter, offset, wanted)
	})
}

// sortLots cuts a lot into ranges again if it is too large for one task's memory.
func (o *ordering) sortLots(name string, scatter *dag.RDD, offset, wanted int64) *dag.RDD {
	return dag.Choose(name, []*dag.RDD{scatter}, func(p *dag.Planner) *dag.RDD {
		piles := p.Run(scatter)
		scale := o.scaleOfPiles(spill.In(p.Context()), piles)
		left := scale.lots(piles)
		divided := len(left) > 1 // or else cutting again would do no better
		left = slices.DeleteFunc(left, func(s lot) bool { return s.before+s.rows <= offset || s.before >= wanted })
		if len(left) == 0 {
			left = []lot{{}}
		}
		var parts []*dag.RDD
		for len(left) > 0 {
			n := slices.IndexFunc(left, func(s lot) bool { return divided && !scale.fits(s) })
			if n == 0 {
				rows := o.reduce(scatter.Name, scatter, left[:1], func(_ *dag.Task, _ lot, chunks []array) any { return chunkList(chunks) })
				parts, left = append(parts, o.byRange(name, rows, offset-left[0].before, wanted-left[0].before)), left[1:]
				continue
			}
			if n < 0 {
				n = len(left)
			}
			parts, left = append(parts, o.reduce(name, scatter, left[:n], func(_ *dag.Task, s lot, chunks []array) any {
				return o.partition(chunks, offset-s.before, wanted-s.before)
			})), left[n:]
		}
		return dag.Union(name, parts...)
	})
}

// ranges divide some rows evenly among the buckets of a shuffle, in their order.
type ranges struct {
	*ordering
	bounds *ranksort.Bounds
	rows   int
}

// cut samples n rows for a count of ranges.
func (o *ordering) cut(chunks []array, n, count int) ranges {
	size := count * samplesPerRange
	step := n / size
	placeOf := func(i int) int { return i*step + int(key.Mix(0, int64(i))>>32)%step } // out of step with any period
	sample, taken, start := o.empty.make(size), 0, 0
	for _, chunk := range chunks {
		for ; taken < size && placeOf(taken) < start+chunk.len(); taken++ {
			row := placeOf(taken) - start
			sample.put(taken, chunk.cut(row, row+1))
		}
		start += chunk.len()
	}
	w := new(workspace)
	w.sort(o.keys, sample)
	bounds := sample.make(count - 1)
	for i := range count - 1 {
		bounds.move([]hash.Move{{To: uint32(i), From: w.Row((i + 1) * samplesPerRange)}}, sample)
	}
	return ranges{o, ranksort.NewBounds(o.keys.read(bounds, nil), count-1), n}
}

// scatter piles up rows that have the given number before them in the input. Those that
// equal some bounds are spread over the ranges between by their place, so no range grows
// large however many tie.
func (r ranges) scatter(space *spill.Space, chunks []array, before int) []*pile {
	w := r.take()
	defer r.release(w)
	var upTo [column.Window]uint8
	return newPilesBy(space, func(rows array, targets []uint8) {
		w.columns = r.keys.read(rows, w.columns)
		r.bounds.Place(w.columns, targets, upTo[:len(targets)])
		progress := before << 16 / r.rows
		for i, lowest := range targets {
			targets[i] += uint8((int(upTo[i]-lowest) + 1) * progress >> 16)
		}
		before += len(targets)
	}, chunks)
}

// sortOnAll sorts many rows on all workers, within one task. It returns them with their
// ties, as a [ranksort.Sorter] gives those.
func (o *ordering) sortOnAll(t *dag.Task, in hall, chunks []array) (array, []uint16) {
	n := countRows(chunks)
	checkSortable(n)
	sorted, ties := o.empty.makeIn(in.memory, n), mem.MakeIn[uint16](in.memory, n)
	if len(o.keys) == 0 {
		eachChunk(t.Fork, chunks, func(at int, chunk array) { in.put(sorted, at, chunk) })
		return sorted, ties
	}
	if o.copyIfSorted(t, in, chunks, sorted, ties) {
		return sorted, ties
	}
	scale := o.scaleOf(spaceOf(t), chunks)
	r := o.cut(chunks, n, max(2, scale.ranges(n)))
	var batches [][]array
	starts := []int{0}
	for at, rows := 0, 0; at < len(chunks); at++ {
		if rows += chunks[at].len(); rows >= pileRows || at == len(chunks)-1 {
			batches, starts = append(batches, chunks[:at+1]), append(starts, starts[len(batches)]+rows)
			chunks, at, rows = chunks[at+1:], -1, 0
		}
	}
	piles := make([]any, len(batches))
	forkEach(t, len(batches), func(i int) { piles[i] = r.scatter(spaceOf(t), batches[i], starts[i]) })

	all := scale.lots(piles)
	forkEach(t, len(all), func(i int) {
		w, s := o.take(), all[i]
		defer o.release(w)
		to, rows := sorted.cut(int(s.before), int(s.before+s.rows)), w.sort(o.keys, o.chunksIn(s, piles)...)
		w.arrange(to, rows)
		in.adopt(to, rows)
		copy(ties[s.before:], w.Ties)
	})
	for _, s := range all[1:] {
		o.findTies(sorted.cut(int(s.before)-1, int(s.before)+1), ties[s.before-1:])
	}
	return sorted, ties
}

// copyIfSorted does the work of sortOnAll for rows that come in their order, as those of a log do.
func (o *ordering) copyIfSorted(t *dag.Task, in hall, chunks []array, sorted array, ties []uint16) bool {
	var unsorted atomic.Bool
	eachChunk(t.Fork, chunks, func(at int, chunk array) {
		if !unsorted.Load() && !o.findTies(in.put(sorted, at, chunk), ties[at:]) {
			unsorted.Store(true)
		}
	})
	at := 0
	for _, chunk := range chunks {
		if unsorted.Load() || at > 0 && chunk.len() > 0 && !o.findTies(sorted.cut(at-1, at+1), ties[at-1:]) {
			return false
		}
		at += chunk.len()
	}
	return true
}

// findTies sets the ties of all rows but the first, as long as it finds the rows in order.
func (o *ordering) findTies(rows array, ties []uint16) (inOrder bool) {
	w := o.take()
	defer o.release(w)
	w.columns = o.keys.read(rows, w.columns)
	for i := range rows.len() - 1 {
		order, equal := ranksort.Compare(w.columns, i, w.columns, i+1, 0)
		if ties[i+1] = uint16(equal); order > 0 {
			return false
		}
	}
	return true
}

// forkEach calls f for 0 to n-1 on all workers, while the task is wanted.
func forkEach(t *dag.Task, n int, f func(i int)) {
	t.Fork(n, func(part, parts int) {
		for i := part; i < n; i += parts {
			dag.Abort(context.Cause(t.Context()))
			f(i)
		}
	})
}

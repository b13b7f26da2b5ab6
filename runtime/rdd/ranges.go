package rdd

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// An order sorts rows by a user's comparison. Without one the rows begin with their key,
// an int64 or a string, and are sorted as ORDER BY sorts them.
type order struct {
	compare    func(a, b unsafe.Pointer) int
	text, desc bool
}

const (
	rangeBytes      = 2 << 20 // about how much one task sorts, within the cache
	smallestRange   = 1 << 12 // rows
	maxRanges       = 8192
	samplesPerRange = 32
)

// bounds cuts rows into ranges that one task each can sort. It returns the first row of
// each range but the lowest.
func (o order) bounds(k kind, space *spill.Space, blocks []*spill.Block) wire.Rows {
	n, held := 0, 0
	for _, b := range blocks {
		n, held = n+b.Len(), held+b.Bytes(b.Len())
	}
	bytes := n * int(k.none().Shape.Size)
	// More ranges than one set of bounds can tell apart cost each row a further search.
	ranges := max(min(n/smallestRange, fewPartitions), min(bytes/rangeBytes, ranksort.MaxBounds+1), bytes/(16*rangeBytes))
	if ranges = min(max(ranges, space.Parts(4*held)), maxRanges, n/samplesPerRange); ranges < 2 {
		return k.none()
	}
	var sample buffer
	step, at := n/(ranges*samplesPerRange), 0
	for _, b := range blocks {
		for ; at < b.Len(); at += step {
			sample.add(b.Rows(at, at+1, wire.Rows{}))
		}
		at -= b.Len()
	}
	sorted, chosen := new(ranker).sort(sample.Rows, o, func() {}), make([]uint32, ranges-1)
	for i := range chosen {
		chosen[i] = sorted[(i+1)*len(sorted)/ranges]
	}
	return (&picker{kind: k}).at(sample.Rows, chosen)
}

// keys returns the keys of rows, in the memory of those of others.
func (o order) keys(rows wire.Rows, spare []ranksort.Column) []ranksort.Column {
	if spare == nil {
		spare = make([]ranksort.Column, 1)
	}
	c := &spare[0]
	if c.Words, c.Texts, c.Desc = mem.Sized(c.Words, rows.Len), c.Texts[:0], o.desc; o.text {
		c.Texts = mem.Sized(c.Texts, rows.Len)
		for i := range c.Texts {
			c.Texts[i] = *(*string)(rowAt(rows, i))
		}
		return spare
	}
	flip := int64(0)
	if o.desc {
		flip = -1
	}
	for i := range c.Words {
		c.Words[i] = *(*int64)(rowAt(rows, i)) ^ flip
	}
	return spare
}

// A ranker is the working memory in which rows are put in order.
type ranker struct {
	byKeys *ranksort.Sorter
	keys   []ranksort.Column
	places []uint32
}

// sort returns the rows' numbers in their order, valid until its next call. Now and then it
// calls poll.
func (r *ranker) sort(rows wire.Rows, by order, poll func()) []uint32 {
	if rows.Len > ranksort.MaxRows {
		dag.Abort(fmt.Errorf("%d rows are too many for one range of a sort; give fewer of them the same key", rows.Len))
	}
	r.places = mem.Sized(r.places, rows.Len)
	if by.compare == nil {
		if r.keys = by.keys(rows, r.keys); r.byKeys == nil {
			r.byKeys = new(ranksort.Sorter)
		}
		r.byKeys.Sort(r.keys, rows.Len)
		for i := range r.places {
			r.places[i] = r.byKeys.Row(i)
		}
		return r.places
	}
	for i := range r.places {
		r.places[i] = uint32(i)
	}
	compared := 0
	slices.SortFunc(r.places, func(i, j uint32) int {
		if compared++; compared%batchRows == 0 {
			poll()
		}
		return cmp.Or(by.compare(rowAt(rows, int(i)), rowAt(rows, int(j))), int(i)-int(j))
	})
	return r.places
}

// router sends each row to its range: the number of bounds that are not above it.
func (o order) router(bounds wire.Rows) router {
	if o.compare != nil {
		return func(rows wire.Rows, targets []uint16) []uint16 {
			for i := range rows.Len {
				targets = append(targets, uint16(sort.Search(bounds.Len, func(b int) bool { return o.compare(rowAt(rows, i), rowAt(bounds, b)) < 0 })))
			}
			return targets
		}
	}
	var sets []*ranksort.Bounds
	for at := 0; at < bounds.Len; at += ranksort.MaxBounds {
		set := bounds.Cut(at, min(at+ranksort.MaxBounds, bounds.Len))
		sets = append(sets, ranksort.NewBounds(o.keys(set, nil), set.Len))
	}
	var keys []ranksort.Column
	var below, upTo []uint8
	return func(rows wire.Rows, targets []uint16) []uint16 {
		keys, below, upTo = o.keys(rows, keys), mem.Sized(below, rows.Len), mem.Sized(upTo, rows.Len)
		targets = append(targets, make([]uint16, rows.Len)...)
		own := targets[len(targets)-rows.Len:]
		for _, set := range sets {
			set.Place(keys, below, upTo)
			for i, n := range upTo {
				own[i] += uint16(n)
			}
		}
		return targets
	}
}

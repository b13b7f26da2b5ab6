package stream

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/rdd"
)

// A Source is a log that can be read again, such as a Kafka topic or a table with a serial
// key. It has one or more shards, and in each the rows have rising offsets, perhaps with gaps.
type Source[T any] interface {
	// Available returns, for each shard, the offsets that can be read now. No row may
	// appear later below the end of that range.
	Available(ctx context.Context) ([]Range, error)

	// Read yields the rows of a range, the same ones each time. Tasks call it, many at once.
	Read(ctx context.Context, r Range) iter.Seq2[T, error]
}

// A Releaser is a Source that wants to know what it may discard.
type Releaser interface {
	// Release says that no offset of the shard below next will be read again. It may be
	// told the same twice.
	Release(ctx context.Context, shard string, next int64) error
}

// A Range is the offsets of a shard from From up to, but not including, To.
type Range struct {
	Shard    string
	From, To int64
}

func (r Range) size() uint64 { return uint64(r.To - r.From) }

// Follow declares an input of a source's rows, from the earliest that each shard has. A batch
// takes at most limit offsets, shared among the shards; 0 stands for a million.
func Follow[T any](s *Stream, name string, source Source[T], limit int64) *Input[T] {
	f := &follower{ctx: s.c.Context(), limit: uint64(cmp.Or(limit, 1_000_000)), released: map[label]int64{}}
	s.declare(f, name, "a Source", need(source != nil, "its Source is nil"), need(limit >= 0, "its limit must not be negative"))
	if source != nil {
		f.available = source.Available
		f.releaser, _ = source.(Releaser)
	}
	return &Input[T]{s, func() rdd.Dataset[T] { return readRanges(s.c, name, source, f.splits()) }}
}

func readRanges[T any](c *rdd.Ctx, name string, source Source[T], ranges []Range) rdd.Dataset[T] {
	return rdd.Define(c, rdd.Definition[T]{
		Name:       "stream.Follow " + name,
		Partitions: func() (int, error) { return len(ranges), nil },
		Compute: func(t *rdd.Task, emit func([]T) bool) error {
			var rows []T
			r := ranges[t.Partition()]
			for row, err := range source.Read(t.Context(), r) {
				if err != nil {
					return exec.Classify(fmt.Errorf("%q: offsets %d to %d of shard %q: %w", name, r.From, r.To, r.Shard, err))
				}
				if rows = append(rows, row); len(rows) == batchRows {
					if !emit(rows) {
						return nil
					}
					rows = rows[:0]
				}
			}
			emit(rows)
			return nil
		},
	})
}

type follower struct {
	ctx       context.Context
	available func(context.Context) ([]Range, error)
	releaser  Releaser // may be nil
	limit     uint64

	positions []position // in the order of the shards' names
	released  map[label]int64
}

// A position is how far a shard has been read, and how far the batch that has begun reads it.
type position struct {
	Shard label `json:"shard"`
	Next  int64 `json:"next"`
	End   int64 `json:"end"`
}

func (f *follower) record() any { return &f.positions }

// unread returns what the source has beyond the positions. It fails if rows have been lost.
func (f *follower) unread() (map[label]Range, error) {
	ranges, err := f.available(f.ctx)
	if err != nil {
		return nil, err
	}
	byShard := map[label]Range{}
	for _, r := range ranges {
		if _, twice := byShard[label(r.Shard)]; twice || r.From > r.To {
			return nil, fmt.Errorf("the source gives shard %q twice, or with its end before its start", r.Shard)
		}
		byShard[label(r.Shard)] = r
	}
	for _, p := range f.positions {
		switch r, found := byShard[p.Shard]; {
		case !found && p.Next == p.End: // it may come back
		case !found:
			return nil, fmt.Errorf("shard %q is gone, and an unfinished batch needs it", p.Shard)
		case r.From > p.Next:
			return nil, fmt.Errorf("shard %q now begins at offset %d, so those from %d were lost before they were read", p.Shard, r.From, p.Next)
		case r.To < p.End:
			return nil, fmt.Errorf("shard %q now ends at offset %d, but the stream has come to %d; it is not the same log", p.Shard, r.To, p.End)
		default:
			byShard[p.Shard] = Range{r.Shard, p.Next, r.To}
		}
	}
	return byShard, nil
}

func (f *follower) plan() (found, more bool, err error) {
	unread, err := f.unread()
	if err != nil {
		return false, false, err
	}
	f.positions = slices.DeleteFunc(f.positions, func(p position) bool { _, listed := unread[p.Shard]; return listed })
	// The shortest go first, so that the others share what those leave of the limit.
	ranges := slices.SortedFunc(maps.Values(unread), func(a, b Range) int {
		return cmp.Or(cmp.Compare(a.size(), b.size()), cmp.Compare(a.Shard, b.Shard))
	})
	left := f.limit
	for i, r := range ranges {
		n := min(r.size(), left/uint64(len(ranges)-i))
		f.positions = append(f.positions, position{label(r.Shard), r.From, r.From + int64(n)})
		left, found, more = left-n, found || n > 0, more || n < r.size()
	}
	slices.SortFunc(f.positions, func(a, b position) int { return cmp.Compare(a.Shard, b.Shard) })
	return found, more, nil
}

func (f *follower) resume() (amended bool, err error) {
	_, err = f.unread()
	return false, err
}

// splitOffsets is the least that is worth a task.
const splitOffsets = 1 << 14

// splits divides the batch among tasks.
func (f *follower) splits() (ranges []Range) {
	var total int64
	for _, p := range f.positions {
		total += p.End - p.Next
	}
	size := max(total/fewPartitions+1, splitOffsets)
	for _, p := range f.positions {
		for from := p.Next; from < p.End; from = ranges[len(ranges)-1].To {
			ranges = append(ranges, Range{string(p.Shard), from, from + min(size, p.End-from)})
		}
	}
	return ranges
}

func (f *follower) advance() {
	for i, p := range f.positions {
		f.positions[i].Next = p.End
	}
}

func (f *follower) release() error {
	for _, p := range f.positions {
		if told, ever := f.released[p.Shard]; f.releaser != nil && (!ever || told != p.Next) {
			if err := f.releaser.Release(f.ctx, string(p.Shard), p.Next); err != nil {
				return err
			}
			f.released[p.Shard] = p.Next
		}
	}
	return nil
}

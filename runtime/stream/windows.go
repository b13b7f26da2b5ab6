package stream

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/rdd"
)

// WindowOptions say which windows there are, and when each closes.
type WindowOptions struct {
	// A window of this Length begins at each multiple of Slide since 1970. Length must be
	// such a multiple, of at most MaxOverlap. With no Slide, windows do not overlap.
	Length, Slide time.Duration

	// A window closes when the latest event's time is this far past its end.
	Lateness time.Duration

	// ByClock closes windows by the batches' Time instead, even if no events arrive.
	ByClock bool

	// Partitions is 16 by default. It may differ from one run to the next, as may Lateness.
	Partitions int
}

// MaxOverlap is the most windows that one event may be in.
const MaxOverlap = 10_000

// An Event is a value of a key at a time.
type Event[K, V any] struct {
	Key   K
	Time  time.Time
	Value V
}

// A Window is the result for a key's events from Start up to, but not including, End.
type Window[K, V any] struct {
	Start, End time.Time // in UTC
	Key        K
	Value      V
}

// Windows are those that are still open, kept from batch to batch and in the checkpoint.
type Windows[K comparable, V any] struct {
	// A key's stamp is the end of its next window. Those that end by the log's Time are closed.
	store[K, []pane[V]]
	grid
	options WindowOptions
	late    *rdd.Counter
}

// A pane is a key's events within one Slide, reduced. All windows over it share that work.
// The fields' names are in checkpoints.
type pane[V any] struct {
	Start int64
	Value V
}

// A grid is where windows lie.
type grid struct{ length, slide int64 }

// floor returns the start of the pane that holds a time.
func (g grid) floor(time int64) int64 { return time - (time%g.slide+g.slide)%g.slide }

// NewWindows declares sliding windows over the events of each key.
func NewWindows[K comparable, V any](s *Stream, name string, options WindowOptions) *Windows[K, V] {
	length, slide := options.Length, cmp.Or(options.Slide, options.Length)
	w := &Windows[K, V]{grid: grid{length.Microseconds(), slide.Microseconds()}, options: options, late: rdd.NewCounter(s.c)}
	problem := w.init(s, options.Partitions, true)
	kind := fmt.Sprintf("windows of %v every %v from %s to %s", length, slide, w.keys, w.values)
	if options.ByClock {
		kind += " that close by the clock"
	}
	s.declare(w, name, kind, problem,
		need(length > 0 && slide > 0 && slide%time.Microsecond == 0 && length%slide == 0 && length/slide <= MaxOverlap,
			"its Slide must be whole microseconds, and its Length from 1 to 10000 times that"),
		need(options.Lateness >= 0, "its Lateness must not be negative"))
	return w
}

func (w *Windows[K, V]) due() int64 {
	if !w.options.ByClock {
		return never
	}
	return w.dueAfter(w.options.Lateness.Microseconds())
}

// Late returns how many events the latest ReduceByWindow dropped, because all their windows
// had closed.
func (w *Windows[K, V]) Late() int64 { return w.late.Value() }

// ReduceByWindow adds events to their windows that are still open, and returns the windows
// that then close: each once, for each key that has events in it.
//
// Reduce must be associative, and may change its arguments. It gets a key's values in the
// order of their Slides, and within each as they arrived. If ReduceByWindow fails, so do
// the dataset that it returns, and the batch.
func ReduceByWindow[K comparable, V any](w *Windows[K, V], events rdd.Dataset[Event[K, V]], reduce func(V, V) V) rdd.Dataset[Window[K, V]] {
	closed, err := reduceByWindow(w, events, reduce)
	if w.s.fail(err) != nil {
		return rdd.Failed[Window[K, V]](w.s.c, err)
	}
	return closed
}

// A partial is some of a pane's events, and the latest of their times.
type partial[V any] struct {
	value  V
	latest int64
}

type paneKey[K comparable] struct {
	key   K
	start int64
}

func reduceByWindow[K comparable, V any](w *Windows[K, V], events rdd.Dataset[Event[K, V]], reduce func(V, V) V) (closed rdd.Dataset[Window[K, V]], err error) {
	if err := w.s.inBatch("ReduceByWindow"); err != nil {
		return closed, err
	}
	type row = rdd.Pair[paneKey[K], partial[V]]
	g, before, late := w.grid, w.log.Time, rdd.NewCounter(w.s.c)
	timely := rdd.MapBatches(events, "stream.Panes", false, func(t *rdd.Task) func([]Event[K, V], []row) []row {
		late := late.In(t)
		return func(in []Event[K, V], out []row) []row {
			for i := range in {
				at := in[i].Time.UnixMicro()
				if start := g.floor(at); start+g.length > before {
					out = append(out, rdd.KV(paneKey[K]{in[i].Key, start}, partial[V]{in[i].Value, at}))
				} else {
					late.Add(1)
				}
			}
			return out
		}
	})
	panes := rdd.ReduceByKey(timely, rdd.Kernel(func(t *rdd.Task) func(a, b partial[V]) partial[V] {
		reduce := rdd.Bind(t, reduce)
		return func(a, b partial[V]) partial[V] { return partial[V]{reduce(a.value, b.value), max(a.latest, b.latest)} }
	})).Checkpoint()
	latest := w.s.batch.Time.UnixMicro()
	if !w.options.ByClock {
		latest, err = rdd.Aggregate(panes, dawn, func(t int64, r row) int64 { return max(t, r.Value.latest) }, func(a, b int64) int64 { return max(a, b) })
		if err != nil {
			return closed, err
		}
	}
	now := max(before, latest-w.options.Lateness.Microseconds())
	w.log.Time, w.late = now, late
	changes := rdd.Map(panes, func(r row) rdd.Pair[K, pane[V]] { return rdd.KV(r.Key.key, pane[V]{r.Key.start, r.Value.value}) })
	return step(&w.store, changes, rule[K, []pane[V], pane[V], Window[K, V]]{
		name: "stream.ReduceByWindow", due: now,
		update: func(_ K, panes rdd.Null[[]pane[V]], p pane[V]) rdd.Null[[]pane[V]] {
			return rdd.Some(append(panes.V, p))
		},
		settle: func(t *rdd.Task) settler[K, []pane[V], Window[K, V]] {
			return closing[K](g, before, now, rdd.Bind(t, reduce))
		},
	})
}

// closing reports a key's windows that end after one time and by another.
func closing[K, V any](g grid, before, now int64, reduce func(V, V) V) settler[K, []pane[V], Window[K, V]] {
	copier := deepcopy.For[V]()
	var operands [2]V
	return func(closed []Window[K, V], key K, value *rdd.Null[[]pane[V]], _, _ bool) ([]Window[K, V], int64) {
		panes := merged(value.V, reduce)
		for end := g.floor(before) + g.slide; len(panes) > 0; end += g.slide {
			if end = max(end, panes[0].Start+g.slide); end > now {
				value.V = panes
				return closed, end
			}
			for i := 0; i < len(panes) && panes[i].Start < end; i++ {
				operands[min(i, 1)] = panes[i].Value
				if copier.Detach(&operands[min(i, 1)]); i > 0 {
					operands[0] = reduce(operands[0], operands[1])
				}
			}
			closed = append(closed, Window[K, V]{time.UnixMicro(end - g.length).UTC(), time.UnixMicro(end).UTC(), key, operands[0]})
			if panes[0].Start+g.length == end {
				panes = panes[1:]
			}
		}
		value.Valid = false
		return closed, 0
	}
}

// merged sorts panes, and reduces those with the same start to one.
func merged[V any](panes []pane[V], reduce func(V, V) V) []pane[V] {
	slices.SortStableFunc(panes, func(a, b pane[V]) int { return cmp.Compare(a.Start, b.Start) })
	distinct := panes[:1]
	for _, p := range panes[1:] {
		if last := &distinct[len(distinct)-1]; last.Start == p.Start {
			last.Value = reduce(last.Value, p.Value)
		} else {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

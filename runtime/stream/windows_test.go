package stream_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream"
)

type event = stream.Event[string, int]

func sum(a, b int) int { return a + b }

type (
	listEvent  = stream.Event[string, []int]
	listWindow = stream.Window[string, []int]
)

// eventsOf returns a batch's events, out of order. They cross 1970, and once jump far ahead.
func eventsOf(batch int64) (events []listEvent) {
	random := rand.New(rand.NewPCG(2, uint64(batch)))
	for i := range random.IntN(25) {
		second := 4*batch - 20 - random.Int64N(1+random.Int64N(30)) + batch/10*1e9
		events = append(events, listEvent{Key: strconv.Itoa(random.IntN(4)), Time: time.Unix(second, 0), Value: []int{100*int(batch) + i}})
	}
	return events
}

func closedWindows(t *testing.T, c *rdd.Ctx, options stream.WindowOptions, stops ...int) (closed [][]listWindow, late []int64) {
	dir := t.TempDir()
	for _, stop := range stops {
		s := stream.New(c, stream.Options{Checkpoint: dir, UntilIdle: true})
		stream.Follow(s, "ticks", upTo(stop), 1)
		windows := stream.NewWindows[string, []int](s, "windows", options)
		require.NoError(t, s.Run(func(b *stream.Batch) error {
			closed = append(closed, collect(stream.ReduceByWindow(windows, rdd.Parallelize(c, eventsOf(b.Number)), func(a, b []int) []int {
				defer clear(b) // it may change its arguments
				return append(a, b...)
			})))
			late = append(late, windows.Late())
			return nil
		}))
	}
	return closed, late
}

func TestWindowsAreThoseOfTheirDefinition(t *testing.T) {
	for _, shape := range [][3]int64{{6, 2, 3}, {5, 5, 0}} {
		length, slide, lateness := shape[0], shape[1], shape[2]
		options := stream.WindowOptions{Length: time.Duration(length * 1e9), Slide: time.Duration(slide * 1e9), Lateness: time.Duration(lateness * 1e9), Partitions: 2}
		paneOf := func(e listEvent) int64 { return int64(math.Floor(float64(e.Time.Unix())/float64(slide))) * slide }
		jobtest.Run(t, nil, func(c *rdd.Ctx) {
			closed, late := closedWindows(t, c, options, 3, 4, 9, 16)
			open, mark := map[rdd.Pair[string, int64]][]listEvent{}, int64(math.MinInt64)
			for batch := range closed {
				next, dropped := mark, int64(0)
				for _, e := range eventsOf(int64(batch)) {
					if next = max(next, e.Time.Unix()-lateness); paneOf(e)+length <= mark {
						dropped++
					}
					for end := paneOf(e) + length; end > max(mark, paneOf(e)); end -= slide {
						open[rdd.KV(e.Key, end)] = append(open[rdd.KV(e.Key, end)], e)
					}
				}
				mark = next
				var want []listWindow
				for at, events := range open {
					if at.Value <= mark {
						w := listWindow{Start: time.Unix(at.Value-length, 0).UTC(), End: time.Unix(at.Value, 0).UTC(), Key: at.Key}
						slices.SortStableFunc(events, func(a, b listEvent) int { return int(paneOf(a) - paneOf(b)) })
						for _, e := range events {
							w.Value = append(w.Value, e.Value...)
						}
						want = append(want, w)
						delete(open, at)
					}
				}
				require.ElementsMatch(t, want, closed[batch], batch)
				require.Equal(t, dropped, late[batch], batch)
			}
			assert.Positive(t, slices.Max(late))
			assert.Greater(t, len(slices.Concat(closed...)), 30)
		})
	}
}

func TestWindowsUnderFaults(t *testing.T) {
	jobtest.UnderFaults(t, 3, func(c *rdd.Ctx) any {
		closed, late := closedWindows(t, c, stream.WindowOptions{Length: 4 * time.Second, Slide: time.Second, Partitions: 2}, 2, 4)
		return []any{closed, late}
	})
}

func TestRecentRows(t *testing.T) {
	dir := t.TempDir()
	var seen [][]int64
	for _, stop := range []int{3, 4, 9} {
		require.NoError(t, drain(t, nil, at(dir), func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
			in, recent := stream.Follow(s, "ticks", upTo(stop), 2), stream.NewRecent[int64](s, "recent", stream.Span{Batches: 3})
			return func(*stream.Batch) error {
				seen = append(seen, collect(recent.Slide(rdd.Filter(in.Rows(), func(i int64) bool { return i != 3 }))))
				return nil
			}
		}))
	}
	assert.Equal(t, [][]int64{{0, 1}, {0, 1, 2}, {0, 1, 2}, {2, 4, 5}, {4, 5, 6, 7}, {4, 5, 6, 7, 8}}, seen)
	assert.Len(t, names(t, dir), 1+3)
}

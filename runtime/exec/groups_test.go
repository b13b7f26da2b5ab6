package exec_test

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/hash"
)

const null = math.MinInt64 // as a key

func keysBy(f func(key int64) int64) func([]pair, []int64) {
	return func(rows []pair, keys []int64) {
		for i, row := range rows {
			keys[i] = f(row.key)
		}
	}
}

func add(groups, partials []pair, moves []hash.Move) (collided []hash.Move) {
	for _, m := range moves {
		if groups[m.To].key == partials[m.From].key {
			groups[m.To].x += partials[m.From].x
		} else {
			collided = append(collided, m)
		}
	}
	return collided
}

var (
	byLead    = exec.Grouping[pair]{Lead: keysBy(func(k int64) int64 { return k }), Merge: add, Inexact: true}
	exactly   = exec.Grouping[pair]{Lead: byLead.Lead, Merge: add}
	byBadHash = exec.Grouping[pair]{Hash: keysBy(func(k int64) int64 { return k / 3 * 100 }), Merge: add}
	byTwoKeys = exec.Grouping[pair]{Lead: keysBy(func(k int64) int64 { return k / 2 }), Hash: byLead.Lead, Merge: add}
)

func summed(from exec.Source, input func(*exec.Task) iter.Seq[[]pair], grouping exec.Grouping[pair]) exec.Source {
	var groups *exec.Groups
	groups = exec.NewGroups(grouping, exec.NewStage("sum", from, func(t *exec.Task) {
		aggregator := groups.Open(t)
		pending := exec.Pending[pair](aggregator)
		var last uint32
		for batch := range input(t) {
			for _, p := range batch {
				at := uint32(0)
				if p.key == null {
					aggregator.HasNull = true
				} else {
					if last == exec.LastPending {
						last = aggregator.Spill()
					}
					if last == 0 || pending[last].key != p.key {
						last++
					}
					at = last
				}
				pending[at] = pair{p.key, pending[at].x + p.x}
			}
		}
		aggregator.Close(last)
	}))
	return groups.Read()
}

// decided runs a plan, and again on other numbers of workers and under faults, which must
// change nothing. It returns the rows, and what was decided on the way.
func decided(t *testing.T, p plan) (rows []pair, decisions string) {
	var mu sync.Mutex
	s := dag.NewScheduler(1)
	s.Decided = func(_, decision string) {
		mu.Lock()
		defer mu.Unlock()
		decisions += decision + "\n"
	}
	rows = read(t, s, lineage(t, s, p))
	for _, workers := range []int{2, 7} {
		s := dag.NewScheduler(workers)
		faults.Inject(s, uint64(len(rows)+workers))
		require.True(t, slices.Equal(rows, read(t, s, lineage(t, s, p))), "%d workers", workers)
	}
	sameWhenSpilled(t, p, rows)
	return rows, decisions
}

// sameWhenSpilled allows another order of the rows, and other last bits of their sums.
func sameWhenSpilled(t *testing.T, p plan, rows []pair) {
	run := exec.Cramped(t, dag.NewScheduler(2))
	faults.Inject(run.Scheduler, uint64(len(rows)))
	// A thousand tasks may merge one partition, and each loss of that computes it all again.
	var attempts atomic.Int64
	inject := run.Scheduler.Inject
	run.Scheduler.Inject = func(a dag.Attempt) dag.Fault {
		if attempts.Add(1) > 16 && a.Partition%64 != 0 {
			return dag.NoFault
		}
		return inject(a)
	}
	byBoth := func(a, b pair) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.x, b.x)) }
	spilled := slices.SortedFunc(slices.Values(readIn(run.Context(), t, run.Scheduler, lineageIn(t, run, p))), byBoth)
	require.True(t, slices.EqualFunc(slices.SortedFunc(slices.Values(rows), byBoth), spilled, func(a, b pair) bool {
		return a.key == b.key && math.Abs(a.x-b.x) <= 1e-12*a.x
	}))
	if len(rows) > 10_000 {
		require.Positive(t, run.Memory.Written())
	}
}

func scrambled(i int64) int64 { return int64(uint64(i) * 0x2545F4914F6CDD1D >> 13 * 0x9E3779B1 >> 20) }

func TestGroupsAreMergedAsTheirKeysAllow(t *testing.T) {
	ascending := func(i int64) int64 { return i / 3 }
	dense := func(i int64) int64 {
		switch {
		case i%1001 == 0:
			return null
		case 20_000 < i && i < 20_100:
			return i << 30 // outside the range of the sample
		}
		return scrambled(i)%3000 - 1000
	}
	for name, c := range map[string]struct {
		partitions, rows int
		keyOf            func(int64) int64
		grouping         exec.Grouping[pair]
		decision         string
	}{
		"none":                {3, 0, ascending, byLead, ""},
		"few":                 {5, 9000, func(i int64) int64 { return []int64{4, null, 0}[i%3] }, byLead, ""},
		"ascending":           {7, 20_000, ascending, byLead, "ascend"},
		"one long run":        {20, 4000, func(i int64) int64 { return min(i, 30_000) + max(i, 50_000) }, byLead, "ascend"},
		"ascending at length": {1, 300_000, func(i int64) int64 { return i }, byLead, "ascend"},
		"ascending, then not": {1, 300_000, func(i int64) int64 { return i % 290_000 }, byLead, "partial groups go to"},
		"ascending twice":     {4, 30_000, func(i int64) int64 { return i % 60_000 }, byLead, "partial groups go to"},
		"ascending a bit":     {2, 30_000, func(i int64) int64 { return i % 20_000 }, byLead, "partial groups go to"},
		"ascending leads":     {5, 10_001, func(i int64) int64 { return i/2*2 + i/10_001%2 }, byTwoKeys, "ascend"},
		"dense":               {20, 4000, dense, exactly, "arrays"},
		"dense and floats":    {48, 4000, dense, byLead, "8 tasks aggregate in arrays"},
		"hardly repeating":    {2, 90_000, func(i int64) int64 { return scrambled(i % 70_000) }, byLead, "partial groups go to"},
		"colliding":           {3, 20_000, func(i int64) int64 { return scrambled(i) % 15_000 }, byBadHash, "partial groups go to"},
	} {
		t.Run(name, func(t *testing.T) {
			row := func(i int64) pair {
				if c.grouping.Inexact {
					return pair{c.keyOf(i), 1 / float64(i+1)}
				}
				return pair{c.keyOf(i), float64(i)}
			}
			got, decisions := decided(t, func(*exec.Run) exec.Rows[pair] {
				return exec.NewRows[pair](exec.NewStage("copy", summed(table(c.partitions, c.rows, row), batches, c.grouping), copying(exchange)))
			})
			assert.True(t, strings.Contains(decisions, c.decision) && (c.decision != "" || decisions == ""), decisions)
			want := map[int64]float64{}
			for i := range int64(c.partitions * c.rows) {
				want[row(i).key] += row(i).x
			}
			require.Len(t, got, len(want))
			for _, group := range got {
				if sum, ok := want[group.key]; !ok || math.Abs(sum-group.x) > 1e-12*sum {
					t.Fatalf("got %v, want %v", group, sum)
				}
				delete(want, group.key)
			}
		})
	}
}

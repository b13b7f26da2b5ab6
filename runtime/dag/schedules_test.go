package dag_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
)

// A node is an RDD with the answer that plain loops give for it.
type node struct {
	*dag.RDD
	want []any
}

// randomGraph returns RDDs of every shape, each after its parents.
func randomGraph(seed uint64) []node {
	dice := rand.New(rand.NewPCG(seed, 1))
	nodes := []node{{numbers("source", 4), []any{0, 1, 2, 3}}}
	pick := func() node { return nodes[max(dice.IntN(len(nodes)), dice.IntN(len(nodes)))] }
	for i := range 3 + dice.IntN(8) {
		name, a, b := fmt.Sprint("node", i), pick(), pick()
		var next node
		switch dice.IntN(6) {
		case 0:
			next.RDD = plusOne(name, a.RDD)
			for _, v := range a.want {
				next.want = append(next.want, v.(int)+1)
			}
		case 1:
			next = node{dag.Union(name, a.RDD, b.RDD), append(append(next.want, a.want...), b.want...)}
		case 2:
			next = node{dag.Stored(a.RDD), a.want}
		case 3: // a broadcast join
			next.RDD = dag.Map(name, a.RDD, func(t *dag.Task, v any) (any, error) { return mix(v.(int), t.Outputs(b.RDD)...), nil })
			next.Wide = []*dag.RDD{b.RDD}
			for _, v := range a.want {
				next.want = append(next.want, mix(v.(int), b.want...))
			}
		default: // a shuffle that sizes itself by its input, perhaps to nothing
			size := func(input []any) int { return int(uint(mix(i, input...)) % 6) }
			next.RDD = shuffle(name, 0, a.RDD, b.RDD)
			next.Partitions = func(j *dag.Job) (int, error) { return size(j.Outputs(a.RDD)), nil }
			for partition := range size(a.want) {
				next.want = append(next.want, mix(mix(partition, a.want...), b.want...))
			}
		}
		if dice.IntN(3) == 0 {
			next.Persist()
		}
		nodes = append(nodes, next)
	}
	return nodes
}

func TestSeededSchedulesGiveTheFaultFreeAnswer(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		var total faults.Log
		for seed := range uint64(1000) {
			synctest.Test(t, func(t *testing.T) {
				s := dag.NewScheduler(workers)
				log := faults.Inject(s, seed)
				nodes := randomGraph(seed)
				check := func(n node) {
					got, err := collect(t.Context(), s, n.RDD)
					assert.NoError(t, err, "seed %d, %d workers", seed, workers)
					assert.Equal(t, n.want, got, "seed %d, %d workers", seed, workers)
				}
				var jobs sync.WaitGroup
				for _, n := range nodes[len(nodes)-3:] {
					jobs.Go(func() { check(n) })
				}
				jobs.Go(nodes[len(nodes)/2].Unpersist)
				jobs.Wait()
				check(nodes[len(nodes)-1])

				total.Failures += log.Failures
				total.Losses += log.Losses
				total.Stragglers += log.Stragglers
				total.Duplicates += log.Duplicates
				total.Recomputed += log.Recomputed
			})
		}
		assert.Greater(t, min(total.Failures, total.Losses, total.Stragglers, total.Duplicates, total.Recomputed), 500)
	}
}

func TestCancellingAtAnyPointHarmsNoOtherJob(t *testing.T) {
	for seed := range uint64(600) {
		synctest.Test(t, func(t *testing.T) {
			s := dag.NewScheduler(1 + int(seed%3))
			faults.Inject(s, seed)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var attempts atomic.Uint64
			s.Observe = func(dag.Attempt) error {
				if attempts.Add(1) == 1+seed%20 {
					cancel()
				}
				return nil
			}
			nodes := randomGraph(seed)
			last := nodes[len(nodes)-1]
			var other sync.WaitGroup
			other.Go(func() { assert.Equal(t, last.want, mustCollect(t, s, last.RDD), "seed %d", seed) })
			if got, err := collect(ctx, s, last.RDD); err != nil {
				assert.ErrorIs(t, err, context.Canceled, "seed %d", seed)
			} else {
				assert.Equal(t, last.want, got, "seed %d", seed)
			}
			other.Wait()

			// Every worker is back: this ends only if all run at once.
			var together sync.WaitGroup
			together.Add(s.Workers())
			require.NoError(t, s.ForEach(t.Context(), "all", s.Workers(), func(context.Context, int) error {
				together.Done()
				together.Wait()
				return nil
			}))
		})
	}
}

func TestErrorIsTheLowestPartitionsUnderFaults(t *testing.T) {
	for seed := range uint64(200) {
		s := dag.NewScheduler(4)
		faults.Inject(s, seed)
		r := source("r", 12, func(_ *dag.Task, i int) (any, error) {
			if i >= 5 {
				return nil, fmt.Errorf("bad row in %d", i)
			}
			return i, nil
		})
		_, err := collect(t.Context(), s, shuffle("reduce", 2, plusOne("map", persisted(r))))
		require.EqualError(t, err, "bad row in 5", "seed %d", seed)
	}
}

func TestASeedRepeatsItsFaults(t *testing.T) {
	faultsOf := func(seed uint64) *faults.Log {
		s := dag.NewScheduler(3)
		log := faults.Inject(s, seed)
		mustCollect(t, s, numbers("r", 200))
		return &faults.Log{Failures: log.Failures, Stragglers: log.Stragglers, Duplicates: log.Duplicates}
	}
	assert.Positive(t, faultsOf(1).Injected())
	assert.Equal(t, faultsOf(1), faultsOf(1))
	assert.NotEqual(t, faultsOf(1), faultsOf(2))
}

package stream_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream"
)

// BenchmarkBatch times whole batches, checkpoint included, on a state of ten million keys.
func BenchmarkBatch(b *testing.B) {
	const keys = 10_000_000
	for _, changed := range []int64{0, 1000, keys} {
		b.Run(fmt.Sprint(changed), func(b *testing.B) {
			jobtest.Run(b, nil, func(c *rdd.Ctx) {
				s := stream.New(c, stream.Options{Checkpoint: b.TempDir()})
				stream.Follow(s, "ticks", upTo(math.MaxInt32), 1)
				state := stream.NewState[int64, int64](s, "state", stream.StateOptions{})
				require.NoError(b, s.Run(func(batch *stream.Batch) error {
					n := changed
					if batch.Number == 0 {
						n = keys
					} else if !b.Loop() {
						s.Stop()
						return nil
					}
					changes := rdd.Map(rdd.Range(c, batch.Number*n, (batch.Number+1)*n), func(i int64) rdd.Pair[int64, int64] { return rdd.KV(i*7_368_787%keys, i) })
					stream.UpdateStateByKey(state, changes, func(_ int64, total rdd.Null[int64], n int64) rdd.Null[int64] { return rdd.Some(total.V + n) })
					return nil
				}))
			})
		})
	}
}

package hash

import (
	"flag"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/key"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// drawKeys gives keys that are dense or sparse, anywhere among the integers, and with
// them some that may be absent.
func drawKeys(t *rapid.T) (keys, probes []int64) {
	base := rapid.SampledFrom([]int64{0, -70, math.MinInt64, math.MaxInt64 - 63}).Draw(t, "base")
	spread := rapid.SampledFrom([]int64{3, 63, 64, 5000, 1 << 40, math.MaxInt64}).Draw(t, "spread")
	keys = rapid.SliceOfN(rapid.Map(rapid.Int64Range(0, spread), func(d int64) int64 { return base + d }), 0, 300).Draw(t, "keys")
	if rapid.Bool().Draw(t, "ascending") {
		keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	}
	probes = []int64{0, math.MinInt64, math.MaxInt64}
	for _, k := range keys {
		probes = append(probes, k-1, k, k+1, k+64)
	}
	return keys, probes
}

func TestIndexChainsRowsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys, probes := drawKeys(t)
		checkIndex(t, keys, probes, 1)
	})
}

func checkIndex(t require.TestingT, keys, probes []int64, parts int) {
	want := map[int64][]uint32{}
	for i, k := range keys {
		want[k] = append(want[k], uint32(i+1))
	}
	index := NewIndex(keys, nil, func(_ int, f func(part, parts int)) {
		var all sync.WaitGroup
		for part := range parts {
			all.Go(func() { f(part, parts) })
		}
		all.Wait()
	})
	for i, first := range index.FirstOfEach(probes, make([]uint32, len(probes))) {
		require.Equal(t, first, index.First(probes[i]))
		var rows []uint32
		for row := first; row != 0; row = index.Next(row) {
			rows = append(rows, row)
		}
		require.Equal(t, want[probes[i]], rows)
	}
}

func TestIndexIsTheSameInAnyNumberOfParts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys, probes := drawKeys(t)
		checkIndex(t, keys, probes, rapid.IntRange(2, maxParts).Draw(t, "parts"))
	})
}

func TestNumberingGivesEachKeyOneNumber(t *testing.T) {
	var n Numbering
	rapid.Check(t, func(t *rapid.T) {
		keys, probes := drawKeys(t)
		keys = append(keys, probes...)
		base, span := rapid.SampledFrom(append(keys, 0)).Draw(t, "base"), rapid.SampledFrom([]int{0, 1, 200}).Draw(t, "span")
		n.Reset(base, span, 0)
		want, hashed := map[int64]uint32{}, 0
		for batch := range slices.Chunk(keys, 50) {
			var wantFresh, wantKnown []Move
			for i, k := range batch {
				if number, ok := want[k]; ok {
					wantKnown = append(wantKnown, Move{number, uint32(i)})
					continue
				}
				if want[k] = uint32(k - base); uint64(k-base) >= uint64(span) {
					want[k], hashed = uint32(span+hashed), hashed+1
				}
				wantFresh = append(wantFresh, Move{want[k], uint32(i)})
			}
			fresh, known := n.Number(batch, make([]Move, 50), make([]Move, 50))
			require.True(t, slices.Equal(wantFresh, fresh) && slices.Equal(wantKnown, known))
		}
		require.Equal(t, span+hashed, n.Len())
	})
}

func TestKeySetNeverLosesAKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys, probes := drawKeys(t)
		set := NewKeySet(keys)
		for _, k := range probes {
			has := slices.Contains(keys, k)
			if has || set.exact {
				require.Equal(t, has, set.MayHold(k), k)
			}
			if has || set.Complete() {
				require.Equal(t, has, set.Min <= k && k <= set.Max, k)
			}
		}
	})
}

func TestGroupsCountAsAMapDoes(t *testing.T) {
	type row struct{ key, count int64 }
	var groups Groups[row] // reused, as tasks do
	rapid.Check(t, func(t *rapid.T) {
		collide := rapid.SampledFrom([]uint32{0, 0xFFFFFFF0, math.MaxUint32}).Draw(t, "bits that all hashes have")
		distinct, n := rapid.Int64Range(1, 700).Draw(t, "distinct"), rapid.Int64Range(0, 1500).Draw(t, "n")
		groups.Reset(rapid.IntRange(0, 200).Draw(t, "expected"))
		want := make([]row, min(distinct, n))
		for i := range n {
			k := i % distinct
			want[k] = row{k, want[k].count + 1}

			hash := uint32(key.Mix(0, k)>>32) | collide
			at, slot := groups.Find(hash, groups.Home(hash))
			for at != 0 && groups.Rows[at].key != k {
				at, slot = groups.Find(hash, slot+1)
			}
			if at == 0 {
				at = groups.Insert(hash, slot)
				groups.Rows[at].key = k
			}
			groups.Rows[at].count++
		}
		require.Equal(t, want, groups.Rows[1:])
		require.Len(t, groups.Hashes, len(groups.Rows))
	})
}

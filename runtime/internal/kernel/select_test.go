package kernel

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/key"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// Each kernel is held to a plain loop, so that its vector and portable versions agree.
// The first are built only with GOEXPERIMENT=simd.

// A selection is some of n rows, in each of the forms that kernels take.
type selection struct {
	flags []bool
	mask  []uint64
	rows  []uint16
}

func selectRows(n int, selected func(i int) bool) selection {
	s := selection{flags: make([]bool, n), mask: make([]uint64, (n+63)/64), rows: []uint16{}}
	for i := range n {
		if s.flags[i] = selected(i); s.flags[i] {
			s.mask[i/64] |= 1 << (i % 64)
			s.rows = append(s.rows, uint16(i))
		}
	}
	return s
}

func drawSelection(t *rapid.T) (selection, *rand.Rand) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	share := rapid.SampledFrom([]float64{0.5, 0, 0.02, 0.1, 0.9, 1}).Draw(t, "share")
	return selectRows(min(rapid.IntRange(0, 1300).Draw(t, "n"), 1024), func(int) bool { return random.Float64() < share }), random
}

func checkLane[T Lane](t *rapid.T) {
	s, random := drawSelection(t)
	values, base := make([]T, len(s.flags)), int64(random.Uint64())
	widened, gathered := []int64{}, []int64{}
	for i := range values {
		values[i] = T(random.Uint64())
		if widened = append(widened, base+int64(values[i])); s.flags[i] {
			gathered = append(gathered, widened[i])
		}
	}

	const guard = 16 // elements past the end, which must stay zero
	out := make([]int64, len(values)+guard)
	Widen(out, values, base)
	require.Equal(t, widened, out[:len(values)])
	for _, mask := range [][]uint64{s.mask, nil} {
		clear(out[:len(values)])
		Gather(out, values, base, s.rows, mask)
		require.Equal(t, gathered, out[:len(s.rows)])
	}
	for i, v := range Pick(make([]T, len(s.rows)), values, s.rows) {
		require.Equal(t, values[s.rows[i]], v)
	}
	require.Equal(t, make([]int64, guard), out[len(values):])

	differences := make([]T, len(values)/2)
	Subtract(differences, values[:len(differences)], values[len(differences):])
	for i, d := range differences {
		require.Equal(t, values[i], d+values[len(differences)+i])
	}

	lo, span := T(random.Uint64()), T(random.Uint64())
	if len(values) > 1 { // so that both ends are met exactly
		lo, span = values[0], values[1]-values[0]
	}
	MaskRange(s.mask, values, lo, span)
	require.Equal(t, selectRows(len(values), func(i int) bool { return s.flags[i] && values[i]-lo <= span }).mask, s.mask)
}

func TestLanes(t *testing.T) {
	t.Run("uint8", rapid.MakeCheck(checkLane[uint8]))
	t.Run("uint16", rapid.MakeCheck(checkLane[uint16]))
	t.Run("uint32", rapid.MakeCheck(checkLane[uint32]))
	t.Run("uint64", rapid.MakeCheck(checkLane[uint64]))
}

func TestMaskLookup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, random := drawSelection(t)
		table := selectRows(256, func(int) bool { return random.IntN(2) == 0 }).flags
		codes := make([]uint8, len(s.flags))
		for i := range codes {
			codes[i] = uint8(random.IntN(len(table)))
		}
		MaskLookup(s.mask, codes, (*[256]bool)(table))
		require.Equal(t, selectRows(len(codes), func(i int) bool { return s.flags[i] && table[codes[i]] }).mask, s.mask)
	})
}

func TestPositionsAndCompact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, _ := drawSelection(t)
		out := make([]uint16, 64*len(s.mask))
		require.Equal(t, s.rows, out[:Positions(out, s.mask)])
		rows := selectRows(len(s.flags), func(int) bool { return true }).rows
		require.Equal(t, s.rows, rows[:Compact(rows, s.mask)])
	})
}

func TestFloatKeys(t *testing.T) {
	special := []float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.Float64frombits(0xFFF<<52 + 1)}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.SampledFrom(special)), 8, 40).Draw(t, "values")
		keys := make([]int64, len(values))
		FloatKeys(keys, values)
		for i, v := range values {
			require.Equal(t, key.Float(v), keys[i], v)
		}
	})
}

func TestAddMultiple(t *testing.T) {
	sums := []int64{1, 2, 3, 4, 5, 6, 7, 8, 9}
	AddMultiple(sums, []int64{0, 1, 2, 3, 4, 5, 6, 4000, 8}, 1000)
	require.Equal(t, []int64{1, 1002, 2003, 3004, 4005, 5006, 6007, 4_000_008, 8009}, sums)
}

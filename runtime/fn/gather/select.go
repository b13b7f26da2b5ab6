package gather

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

// From this many values on, a sample pays.
const minSampled = 1 << 12

// nth returns the k-th least of the values, counting from 0, and the one after it if
// there is one. It takes linear time and leaves them as they are.
func nth(b *fn.Buffer, values []int64, k int) (at, next int64) {
	if len(values) >= minSampled {
		if near, below := around(values, k); below <= k && min(k+1, len(values)-1) < below+len(near) {
			return nthInPlace(near, k-below)
		}
	}
	scratch := mem.View[int64](b.Start(8 * len(values))[:8*len(values)])
	copy(scratch, values)
	return nthInPlace(scratch, k)
}

// around returns the values of a narrow range that very likely has the k-th, and how many
// are below that range (Floyd and Rivest).
func around(values []int64, k int) (near []int64, below int) {
	n := len(values)
	root := int(math.Cbrt(float64(n)))
	sample := make([]int64, root*root)
	for i := range sample {
		at, _ := bits.Mul64(key.Mix(0, int64(i)), uint64(n))
		sample[i] = values[at]
	}
	lo, hi := int64(math.MinInt64), int64(math.MaxInt64)
	middle, margin := k*len(sample)/n, 2*root // four standard deviations or more
	if middle >= margin {
		lo, _ = nthInPlace(sample, middle-margin)
	}
	if middle+margin < len(sample) {
		hi, _ = nthInPlace(sample, middle+margin)
	}
	near = mem.Make[int64](5 * n / root)[:0]
	for _, v := range values {
		if below += int(key.Bool(v < lo)); uint64(v-lo) <= uint64(hi-lo) {
			near = append(near, v)
		}
	}
	return near, below
}

// nthInPlace is a quickselect that falls back on sorting if its pivots keep failing.
func nthInPlace(v []int64, k int) (at, next int64) {
	next = math.MaxInt64 // the least of the greater values that were cut off
	for tries := 2 * bits.Len(uint(len(v))); len(v) > 8 && tries > 0; tries-- {
		a, b, c := v[0], v[len(v)/2], v[len(v)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		less := partition(v, pivot)
		switch {
		case k < less:
			v, next = v[:less], pivot
			continue
		case less == 0 && pivot == math.MaxInt64:
			return pivot, pivot
		case less == 0: // so set apart all that equal it
			switch less = partition(v, pivot+1); {
			case k+1 < less:
				return pivot, pivot
			case k+1 == len(v) && less == len(v):
				return pivot, next
			case k+1 == less:
				return pivot, slices.Min(v[less:])
			}
		}
		v, k = v[less:], k-less
	}
	if slices.Sort(v); k+1 < len(v) {
		next = v[k+1]
	}
	return v[k], next
}

// partition moves the values below the pivot to the front, without a branch, and counts them.
func partition(v []int64, pivot int64) (less int) {
	for i, x := range v {
		v[i], v[less] = v[less], x
		less += int(key.Bool(x < pivot))
	}
	return less
}

// An order is how to sort values of more than a word. A rank never falls as they rise.
type order[T any] struct {
	rank    func(T) int64
	compare func(a, b T) int
}

// nth returns the k-th least value. It sorts only those that share its rank.
func (o order[T]) nth(b *fn.Buffer, values []T, k int) T {
	ranks := mem.Make[int64](len(values))
	for i, v := range values {
		ranks[i] = o.rank(v)
	}
	rank, _ := nth(b, ranks, k)
	var tied []T
	for i, r := range ranks {
		if k -= int(key.Bool(r < rank)); r == rank {
			tied = append(tied, values[i])
		}
	}
	slices.SortFunc(tied, o.compare)
	return tied[k]
}

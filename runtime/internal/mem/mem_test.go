package mem

import (
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkArrays makes arrays around each size at which Make changes its way. Each must
// start as zeros, and keep its values through later arrays and collections.
func checkArrays[T comparable](t *testing.T, element func(int) T) {
	var zero T
	var arrays [][]T
	for _, size := range slices.Repeat([]int{0, smallestPlain, smallestTyped, hugePage}, 3) {
		for n := size / sizeOf[T](); n <= size/sizeOf[T]()+1; n++ {
			array := Make[T](n)
			require.Len(t, array, n)
			require.Equal(t, n, cap(array))
			require.False(t, slices.ContainsFunc(array, func(v T) bool { return v != zero }))
			for i := range array {
				array[i] = element(len(arrays) + i)
			}
			arrays = append(arrays, array)
		}
	}
	runtime.GC()
	for a, array := range arrays {
		for i, v := range array {
			if v != element(a+i) {
				t.Fatalf("element %d of array %d has changed", i, a)
			}
		}
	}
}

func TestMake(t *testing.T) {
	type row struct {
		n int64
		s string
	}
	checkArrays(t, func(i int) [3]int32 { return [3]int32{1, int32(i), 1} })
	checkArrays(t, func(i int) row { return row{1, strconv.Itoa(i)} })
	assert.Len(t, Make[struct{}](1<<30), 1<<30)
}

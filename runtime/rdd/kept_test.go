package rdd_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/rdd"
)

func TestBorrowedRowsAreCopiedOnlyForOthers(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		type row = rdd.Pair[int64, []int64]
		cached := rdd.Map(rdd.Range(c, 0, 5000), func(n int64) row { return rdd.KV(n, []int64{1}) }).Cache()
		place := func(r row) int64 { return int64(uintptr(unsafe.Pointer(&r.Value[0]))) }
		require.Equal(t, ok(rdd.Map(rdd.Borrow(cached), place).Collect()), ok(rdd.Map(rdd.Borrow(cached), place).Collect()))

		passed := rdd.Filter(rdd.Borrow(cached), func(row) bool { return true })
		for _, d := range []rdd.Dataset[row]{passed, rdd.Borrow(cached).Union(), passed.Coalesce(2), rdd.FromRDD[row](c, ok(passed.RDD())), cached} {
			take := func(r row) (n int64) { n, r.Value[0] = r.Value[0], -1; return n }
			require.EqualValues(t, 5000, ok(rdd.Map(d, take).Reduce(sum)))
		}
	})
}

func TestAggregateByKeyIntoMapsKeepsTheOrderOfRareKeys(t *testing.T) {
	const rows, keys = 24_000, 5000
	type list = map[int]int64
	push := func(l list, n int64) list { l[len(l)] = n; return l }
	drive(t, flaky(), func(c *rdd.Ctx) {
		pairs := rdd.Map(rdd.Range(c, 0, rows).Coalesce(3), func(n int64) rdd.Pair[int64, int64] { return rdd.KV(n%keys, n) })
		lists := ok(rdd.AggregateByKey(pairs, list{}, push, func(a, b list) list {
			for i := range len(b) {
				push(a, b[i])
			}
			return a
		}).Collect())
		require.Len(t, lists, keys)
		for _, l := range lists {
			want := list{}
			for n := l.Key; n < rows; n += keys {
				push(want, n)
			}
			require.Equal(t, want, l.Value)
		}
	})
}

func TestSortByStringsWithALongPrefix(t *testing.T) {
	text := func(n int64) string { return strings.Repeat("/path", 1+int(n%997/996)) + fmt.Sprint(n*7919%3001) }
	want := make([]int64, 30_000)
	for i := range want {
		want[i] = int64(i)
	}
	slices.SortStableFunc(want, func(a, b int64) int { return cmp.Compare(text(b), text(a)) })
	drive(t, nil, func(c *rdd.Ctx) {
		sorted := rdd.SortByDescending(rdd.Range(c, 0, 30_000), text)
		require.Greater(t, ok(sorted.Partitions()), 1)
		require.Equal(t, want, ok(sorted.Collect()))
	})
}

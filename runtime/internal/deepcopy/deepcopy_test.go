package deepcopy

import (
	"context"
	"io"
	"math/big"
	"net/netip"
	"reflect"
	"regexp"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

type node struct {
	next   *node
	values []int
	names  [2][]string
	lookup map[string][]int
	boxed  any
	big    *big.Int
}

func sample() *node {
	return &node{
		next:   &node{values: []int{}},
		values: []int{1, 2},
		names:  [2][]string{1: {"a"}},
		lookup: map[string][]int{"k": {3}},
		boxed:  map[int]any{1: struct{ inner any }{[]int{4}}},
		big:    big.NewInt(5),
	}
}

func TestCopyIsEqualAndApart(t *testing.T) {
	original := sample()
	copied := Of(original)
	original.next.values, original.values[0], original.names[1][0], original.lookup["k"][0] = nil, 0, "", 0
	original.boxed.(map[int]any)[1].(struct{ inner any }).inner.([]int)[0] = 0
	original.big.SetInt64(6)
	runtime.GC()
	require.Equal(t, sample(), copied)
}

func TestCycles(t *testing.T) {
	ring := new(node)
	ring.next, ring.boxed = ring, ring
	copied := Of(ring)
	require.NotSame(t, ring, copied)
	require.Same(t, copied, copied.next)
	require.Same(t, copied, copied.boxed)

	slice, table := []any{nil, 1}, map[int]any{}
	slice[0], table[0] = slice, table
	sliceCopy, tableCopy := Of(slice), Of(table)
	sliceCopy[1], tableCopy[1] = 2, 2
	require.Equal(t, []any{1, 2}, []any{slice[1], sliceCopy[0].([]any)[1]})
	require.Len(t, table, 1)
	require.Equal(t, 2, tableCopy[0].(map[int]any)[1])
}

func TestLongList(t *testing.T) {
	type link struct{ next *link }
	var head *link
	for range 100_000 {
		head = &link{head}
	}
	n := 0
	for a, b := head, Of(head); b != nil && a != b; a, b = a.next, b.next {
		n++
	}
	require.Equal(t, 100_000, n)
}

func TestSharedValuesKeepTheirIdentity(t *testing.T) {
	type handle struct {
		_     Shared
		state *int
	}
	for _, v := range []any{
		time.Now(), regexp.MustCompile("a"), io.EOF, netip.MustParseAddr("::1"), reflect.TypeFor[int](),
		make(chan int), &handle{state: new(int)}, context.WithoutCancel(t.Context()), t.Context(),
	} {
		require.True(t, v == Of(v), "%T", v)
	}
	require.Nil(t, For[struct {
		time.Time
		string
	}]())
}

func TestRowsAreApartFromEachOther(t *testing.T) {
	shared := make([]int, 1, 10)
	rows := [][]int{shared, shared, shared, shared}
	For[[]int]().DetachAll(rows)
	for i := range rows {
		rows[i][0] = i
		rows[i] = append(rows[i], -1)
	}
	require.Equal(t, [][]int{{0, -1}, {1, -1}, {2, -1}, {3, -1}}, rows)
}

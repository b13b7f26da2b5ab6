package ship_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/cluster/closure"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/internal/rebind"
	"github.com/rddc/rddc/runtime/key"
)

func encode(t require.TestingT, v any) []byte {
	data, err := new(ship.Encoder).Append(nil, v)
	require.NoError(t, err)
	return data
}

func sent[T any](t require.TestingT, v T) T {
	got, _, err := ship.Decode(context.Background(), encode(t, v))
	require.NoError(t, err)
	return got.(T)
}

type record struct {
	Flag  bool
	N     int64
	Name  string
	Tags  map[string][]int16
	Pairs [2]struct {
		A int8
		B *string
	}
}

func TestValuesArriveEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Make[[]record]().Draw(t, "v")
		assert.Equal(t, v, sent(t, v))
		assert.Equal(t, encode(t, v), encode(t, sent(t, v)), "equal values have equal bytes")
	})
}

func TestPaddingIsNotSent(t *testing.T) {
	type padded struct {
		a int8
		b int64
	}
	clean, dirty := []padded{{1, 2}}, []padded{{1, 2}}
	(*[16]byte)(unsafe.Pointer(&dirty[0]))[3] = 7
	assert.Equal(t, encode(t, clean), encode(t, dirty))
}

type ring struct {
	next  *ring
	value any
}

func TestCyclesAndSharingAreKept(t *testing.T) {
	a := &ring{value: 1}
	a.next = &ring{a, map[int]*ring{5: a}}
	got := sent(t, a)
	assert.NotSame(t, a, got)
	assert.Same(t, got, got.next.next)
	assert.Same(t, got, got.next.value.(map[int]*ring)[5])
}

func TestTheStandardLibrarysTypes(t *testing.T) {
	type all struct {
		mu      sync.Mutex
		known   sync.Map
		pointer atomic.Pointer[string]
		pattern *regexp.Regexp
		when    time.Time
		err     error
		typ     reflect.Type
		text    key.Text
		ctx     context.Context
		stays   map[int]int `travel:"-"`
	}
	v := &all{
		pattern: regexp.MustCompilePOSIX("a|ab"), when: time.Unix(1e9, 0), err: fmt.Errorf("x: %w", io.EOF),
		typ: reflect.TypeFor[ring](), ctx: t.Context(), stays: map[int]int{1: 1},
	}
	v.mu.Lock()
	v.known.Store("k", 1)
	v.pointer.Store(new("p"))
	v.text.Set(strings.Repeat("long", 9))
	got := sent(t, v)
	assert.True(t, got.mu.TryLock())
	found, _ := got.known.Load("k")
	assert.Equal(t, []any{1, "p", "ab", v.when.String(), v.typ, v.text.String(), context.Background(), map[int]int{}},
		[]any{found, *got.pointer.Load(), got.pattern.FindString("ab"), got.when.String(), got.typ, got.text.String(), got.ctx, got.stays})
	assert.ErrorIs(t, got.err, io.EOF)
}

func counter[T any](step func(T) int, rows []T) (add, read func() int) {
	total := 0
	return closure.OfGeneric(func() int { total += step(rows[0]); return total }, &total, &step, &rows),
		closure.OfGeneric(func() int { return total }, &total)
}

type scale struct{ by []int }

func (s scale) times(n int) int { return n * s.by[0] }

func TestFunctionsArriveWithTheirVariables(t *testing.T) {
	closure.Method(scale{}.times, scale{})
	add, read := counter(scale{[]int{3}}.times, []int{2})
	add()
	got := sent(t, sent(t, []func() int{add, read}))
	assert.Equal(t, []int{12, 12, 6}, []int{got[0](), got[1](), read()}, "the copies share a variable, and not with the originals")

	// All pointers share one instance of the code.
	first, _ := counter(func(r *ring) int { return r.value.(int) }, []*ring{{value: 4}})
	second, _ := counter(func(s *scale) int { return s.by[1] }, []*scale{{[]int{0, 5}}})
	assert.Equal(t, []int{4, 5}, []int{sent(t, first)(), sent(t, second)()})
	assert.Equal(t, "A", sent(t, strings.ToUpper)("a"))
}

func TestARecipeIsSentInThePlaceOfItsFunction(t *testing.T) {
	n := 7
	maker := closure.Of(func(task *int) func() any { return func() any { return []any{task, n} } }, &n)
	got, task := sent(t, rebind.Recipe{Make: maker}.Func()), new(1)
	assert.Equal(t, []any{task, 7}, rebind.For(task, got).(func() any)())
}

func TestRefusalsSayWhere(t *testing.T) {
	events, n := make(chan int), len(os.Args)
	for want, v := range map[string]any{
		`^a chan int cannot be sent to another process\n\tit is in the function at .*ship_test.go:\d+$`: closure.Of(func() { <-events }, &events),
		`^the function at .*ship_test.go:\d+, which holds values but is not a literal`:                  func() int { return n },
		`^a os.File cannot`: os.Stdout,
	} {
		_, err := new(ship.Encoder).Append(nil, v)
		_, refused := errors.AsType[*ship.Refusal](err)
		require.True(t, refused, want)
		assert.Regexp(t, want, err.Error())
	}
}

func TestUnhashedFieldsArriveButDoNotIdentify(t *testing.T) {
	type place struct {
		Name    string
		Attempt string `travel:"unhashed"`
	}
	hashed := func(p place) []byte {
		var e ship.Encoder
		_, err := e.Append(nil, p)
		require.NoError(t, err)
		return bytes.Join(e.Hashed(), nil)
	}
	assert.Equal(t, hashed(place{"a", "1"}), hashed(place{"a", "22"}))
	assert.NotEqual(t, hashed(place{"a", "1"}), hashed(place{"b", "1"}))
	assert.Equal(t, place{"a", "1"}, sent(t, place{"a", "1"}))
}

type multiplier interface{ times(int) int }

func TestTheMethodValueOfAnInterfaceArrives(t *testing.T) {
	closure.MethodOf[multiplier](multiplier(struct{ multiplier }{}).times)
	for _, m := range []multiplier{scale{[]int{3}}, &scale{[]int{3}}} {
		assert.Equal(t, 6, sent(t, m.times)(2))
	}
}

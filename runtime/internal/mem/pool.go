package mem

import (
	"reflect"
	"sync"
)

// A Pool passes working memory from one task to the next. The zero value is empty.
type Pool[T any] struct{ free sync.Pool }

// With calls f with what an earlier call has left, or with a zero T. If f panics, that is dropped.
func (p *Pool[T]) With(f func(*T)) {
	memory, ok := p.free.Get().(*T)
	if !ok {
		memory = new(T)
	}
	f(memory)
	p.free.Put(memory)
}

var pools sync.Map

// PoolFor returns the process's own pool of T for some use. So the rounds of a loop, and the
// batches of a stream, find the memory of those before.
func PoolFor[T any](use any) *Pool[T] {
	key := [2]any{reflect.TypeFor[T](), use}
	p, ok := pools.Load(key)
	if !ok {
		p, _ = pools.LoadOrStore(key, new(Pool[T]))
	}
	return p.(*Pool[T])
}

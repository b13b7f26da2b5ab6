package deepcopy

import (
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/internal/shape"
)

// Fingerprint returns a number that changes when any memory does that a copy of v would
// have its own of. It has addresses in it, so it compares v only with itself.
func Fingerprint(v any) uint64 {
	f := fingerprint{met: map[place]bool{}}
	f.boxed(reflect.ValueOf(v))
	for len(f.pending) > 0 {
		next := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		f.follow(next)
	}
	return f.sum
}

// A fingerprint is a sum, so that the order of a map does not matter.
type fingerprint struct {
	sum     uint64
	pending []place // whose references are yet to be followed
	met     map[place]bool
}

// A place is n values in a row.
type place struct {
	at    unsafe.Pointer
	n     int
	shape *shape.Shape
}

func (p place) hash(seed uint64) uint64 {
	return xxh3.HashSeed(unsafe.Slice((*byte)(p.at), uintptr(p.n)*p.shape.Size), seed)
}

func (f *fingerprint) follow(p place) {
	for i := range p.n {
		for _, r := range p.shape.Mutable {
			switch at := unsafe.Add(p.at, uintptr(i)*p.shape.Size+r.Offset); {
			case *(*unsafe.Pointer)(at) == nil:
			case r.Kind == shape.Slice:
				f.array(place{*(*unsafe.Pointer)(at), len(*(*[]byte)(at)), r.Elem})
			case r.Kind == shape.Pointer:
				f.array(place{*(*unsafe.Pointer)(at), 1, r.Elem})
			case r.Kind == shape.Map:
				f.table(reflect.NewAt(r.Type, at).Elem())
			default:
				f.boxed(reflect.NewAt(r.Type, at).Elem().Elem())
			}
		}
	}
}

func (f *fingerprint) first(p place) bool {
	met := f.met[p]
	f.met[p] = true
	return !met
}

func (f *fingerprint) array(p place) {
	if len(p.shape.Mutable) == 0 || f.first(p) {
		f.sum += p.hash(uint64(uintptr(p.at)))
		f.await(p)
	}
}

func (f *fingerprint) await(p place) {
	if len(p.shape.Mutable) > 0 {
		f.pending = append(f.pending, p)
	}
}

// boxed takes what an interface holds, which itself cannot change.
func (f *fingerprint) boxed(held reflect.Value) {
	if held.IsValid() {
		box := reflect.New(held.Type())
		box.Elem().Set(held)
		f.await(place{box.UnsafePointer(), 1, shape.Of(held.Type())})
	}
}

func (f *fingerprint) table(m reflect.Value) {
	if !f.first(place{at: m.UnsafePointer()}) {
		return
	}
	key, value := reflect.New(m.Type().Key()), reflect.New(m.Type().Elem())
	k, v := place{key.UnsafePointer(), 1, shape.Of(m.Type().Key())}, place{value.UnsafePointer(), 1, shape.Of(m.Type().Elem())}
	for each := m.MapRange(); each.Next(); {
		key.Elem().SetIterKey(each)
		value.Elem().SetIterValue(each)
		f.sum += v.hash(k.hash(0))
		if len(k.shape.Mutable)+len(v.shape.Mutable) > 0 {
			f.boxed(key.Elem())
			f.boxed(value.Elem())
		}
	}
}

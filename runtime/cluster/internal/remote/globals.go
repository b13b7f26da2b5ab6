package remote

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/closure"
	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/travel"
)

// A task's functions may read the variables of their packages, such as flags. So those are
// sent with each stage, and a worker takes them on while it runs that stage's tasks.

const globalsPrefix = "globals"

// A setting is the value of one of closure.Globals, or of a part of one.
type setting struct {
	Path  []int // its number, and then those of fields
	Value any
}

// apply follows pointers on the way, and makes those that are nil.
func (s setting) apply() {
	v := reflect.ValueOf(closure.Globals[s.Path[0]]).Elem()
	for _, i := range s.Path[1:] {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = field(reflect.Indirect(v), i)
	}
	if s.Value == nil {
		v.SetZero()
	} else {
		v.Set(reflect.ValueOf(s.Value))
	}
}

// field returns one that can be read and set, exported or not.
func field(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Type().Field(i).Type, v.Field(i).Addr().UnsafePointer()).Elem()
}

// A sifting divides variables into what can be sent, and what keeps the worker's own value.
type sifting struct {
	sent []setting
	left []reflect.Type
	met  []any // pointers

	instead func(function reflect.Value, why *ship.Refusal) travel.Luggage
}

func (s *sifting) encode(v any) ([]byte, error) {
	return (&ship.Encoder{Instead: s.instead}).Append(nil, v)
}

// sift takes a struct of the program apart if it holds, say, a file beside its flags.
func (s *sifting) sift(path []int, v reflect.Value) {
	if _, refused := s.encode(v.Interface()); refused == nil {
		s.sent = append(s.sent, setting{path, v.Interface()})
		return
	}
	switch inner := reflect.Indirect(v); {
	case inner.Kind() != reflect.Struct || ship.IsStandard(inner.Type()):
		s.left = append(s.left, v.Type())
	case !slices.Contains(s.met, inner.Addr().Interface()):
		s.met = append(s.met, inner.Addr().Interface())
		for i := range inner.NumField() {
			s.sift(append(slices.Clip(path), i), field(inner, i))
		}
	}
}

// encodeGlobals also returns the types of what it has left behind. Errors need not be sent.
func encodeGlobals(instead func(reflect.Value, *ship.Refusal) travel.Luggage) (encoded []byte, left []reflect.Type, err error) {
	var whole []setting
	for i, pointer := range closure.Globals {
		if value := reflect.ValueOf(pointer).Elem().Interface(); !isError(value) {
			whole = append(whole, setting{[]int{i}, value})
		}
	}
	if encoded, err = new(ship.Encoder).Append(nil, whole); err == nil {
		return encoded, nil, nil
	}
	s := sifting{instead: instead}
	for _, each := range whole {
		s.sift(each.Path, reflect.ValueOf(closure.Globals[each.Path[0]]).Elem())
	}
	for i, each := range s.sent {
		if reflect.TypeOf(each.Value) == reflect.TypeFor[sync.Once]() {
			s.sent[i].Value = nil // it may have opened what is left behind, so the worker must too
		}
	}
	encoded, err = s.encode(s.sent)
	return encoded, s.left, err
}

// NoteNatives must be called once all packages are initialised, and before flags are parsed.
var NoteNatives = sync.OnceFunc(func() { _, _, _ = encodeGlobals(ship.NoteNative) }) // a driver meets any error again

func isError(v any) bool { _, is := v.(error); return is }

// A version is what the variables held at some time. It lives as long as a program names it.
type version struct {
	encoded []byte
	object  *scratch.Object
}

// writtenGlobals are the versions that the driver has stored.
type writtenGlobals struct {
	mu     sync.Mutex
	latest *version
	during weak.Pointer[dag.Identity] // the job for which that was written
	byName sync.Map                   // of an object's name to a weak.Pointer[version]
	warned []reflect.Type
}

func (w *writtenGlobals) find(name string) *version {
	found, _ := w.byName.Load(name)
	pointer, _ := found.(weak.Pointer[version])
	return pointer.Value()
}

// writeGlobals returns the version that a job began with. The driver waits in an action
// meanwhile, so all stages of that share one encoding.
func (d *Driver) writeGlobals(j *dag.Job) (*version, error) {
	w := &d.globals
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.during.Value() == j.Identity() {
		return w.latest, nil
	}
	encoded, left, err := encodeGlobals(ship.NativeOrStub)
	if err != nil {
		return nil, err
	}
	for _, t := range left {
		if (t.Kind() == reflect.Map || t.Kind() == reflect.Slice) && !slices.Contains(w.warned, t) {
			w.warned = append(w.warned, t)
			d.Log.Warn("a package-level variable holds what cannot be sent, so tasks see it as the program starts", "type", t.String())
		}
	}
	w.during = weak.Pointer[dag.Identity]{}
	name := fmt.Sprintf("%s-%x", globalsPrefix, xxh3.Hash128(encoded).Bytes())
	if w.latest = w.find(name); w.latest == nil {
		c, err := d.Store.Write(name, encoded)
		if err != nil {
			return nil, err
		}
		w.latest = &version{encoded, d.Store.Object(c)}
		pointer := weak.Make(w.latest)
		w.byName.Store(name, pointer)
		runtime.AddCleanup(w.latest, func(name string) { w.byName.CompareAndDelete(name, pointer) }, name)
	}
	w.during = weak.Make(j.Identity())
	return w.latest, nil
}

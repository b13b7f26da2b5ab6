package ship

import (
	"context"
	"log"
	"log/slog"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/rddc/rddc/runtime/cluster/closure"
	"github.com/rddc/rddc/runtime/internal/rebind"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/internal/wire"
	"github.com/rddc/rddc/runtime/key"
)

// A rule returns the luggage of a value, which is nil if it is to be copied after all.
type rule func(value reflect.Value) (travel.Luggage, error)

var rules = map[reflect.Type]rule{}

// Teach sets how values of a type travel. It is for init. Unless T is a pointer, pack must
// return luggage, and that must give a T or a pointer to one.
func Teach[T any](pack func(*T) (travel.Luggage, error)) {
	rules[reflect.TypeFor[T]()] = func(v reflect.Value) (travel.Luggage, error) { return pack(v.Addr().Interface().(*T)) }
}

func init() {
	Teach(func(*sync.Mutex) (travel.Luggage, error) { return zero{}, nil })
	Teach(func(*sync.RWMutex) (travel.Luggage, error) { return zero{}, nil })
	Teach(func(p *sync.Pool) (travel.Luggage, error) { return pool{p.New}, nil })
	Teach(func(m *sync.Map) (travel.Luggage, error) {
		all := entries{}
		m.Range(func(k, v any) bool { all[k] = v; return true })
		return all, nil
	})
	Teach(func(re **regexp.Regexp) (travel.Luggage, error) {
		return pattern{(*re).String(), reflect.ValueOf(*re).Elem().FieldByName("longest").Bool()}, nil
	})
	Teach(func(**log.Logger) (travel.Luggage, error) { return logger{}, nil })
	Teach(func(**slog.Logger) (travel.Luggage, error) { return logger{Structured: true}, nil })
	Teach(func(l **time.Location) (travel.Luggage, error) {
		if *l != time.Local {
			return nil, nil
		}
		_ = time.Local.String() // loads it
		return zone{new(*time.Local)}, nil
	})
	Teach(func(s **shape.Shape) (travel.Luggage, error) { return shapeOf{(*s).Type}, nil })
	Teach(func(t *key.Text) (travel.Luggage, error) { return text(t.String()), nil })
	Teach(func(r *wire.Rows) (travel.Luggage, error) {
		if r.Shape == nil {
			return zero{}, nil
		}
		return rows{reflect.SliceAt(r.Shape.Type, r.At, r.Len).Interface()}, nil
	})
}

func ruleFor(t reflect.Type) rule {
	switch name, _, _ := strings.Cut(t.PkgPath()+"."+t.Name(), "["); {
	case rules[t] != nil:
		return rules[t]
	case t.Kind() == reflect.Pointer && t.Implements(reflect.TypeFor[travel.Traveller]()):
		return func(v reflect.Value) (travel.Luggage, error) { return v.Interface().(travel.Traveller).Pack() }
	case name == "os.File", name == "unique.Handle", name == "database/sql.DB", name == "net/http.Transport":
		return func(reflect.Value) (travel.Luggage, error) { return nil, &Refusal{What: "a " + t.String()} }
	}
	return nil
}

// atomicTarget returns *T for an atomic.Pointer[T], which has the memory of one, or else nil.
func atomicTarget(t reflect.Type) reflect.Type {
	if t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[") {
		return t.Field(0).Type.Elem()
	}
	return nil
}

// hasIdentity reports whether a pointer into the binary stands for the receiver's own variable,
// such as io.EOF or a type's descriptor. Any other is followed.
func hasIdentity(pointer reflect.Type) bool {
	return pointer.Implements(reflect.TypeFor[error]()) || IsStandard(pointer.Elem())
}

// sentinels are the errors that package-level variables hold as the program starts. Each
// process has the same, so they go as their numbers, and their receiver can compare them.
var sentinels []error

// NoteSentinels must be called once all packages are initialised, and before any job runs.
func NoteSentinels() {
	for _, variable := range closure.Globals {
		if held, ok := variable.(*error); ok {
			sentinels = append(sentinels, *held)
		}
	}
}

type sentinel int

func (s sentinel) Unpack(context.Context) (any, error) { return sentinels[s], nil }

type zero struct{}

func (zero) Unpack(context.Context) (any, error) { return nil, nil }

type theContext struct{}

func (theContext) Unpack(ctx context.Context) (any, error) { return ctx, nil }

type pool struct{ New func() any }

func (p pool) Unpack(context.Context) (any, error) { return &sync.Pool{New: p.New}, nil }

type entries map[any]any

func (all entries) Unpack(context.Context) (any, error) {
	m := new(sync.Map)
	for k, v := range all {
		m.Store(k, v)
	}
	return m, nil
}

type pattern struct {
	Text    string
	Longest bool
}

func (p pattern) Unpack(context.Context) (any, error) {
	re, err := regexp.Compile(p.Text)
	if err == nil && p.Longest {
		re.Longest()
	}
	return re, err
}

type logger struct{ Structured bool }

func (l logger) Unpack(context.Context) (any, error) {
	if l.Structured {
		return slog.Default(), nil
	}
	return log.Default(), nil
}

// A zone is the sender's local one, which need not be the receiver's.
type zone struct{ *time.Location }

func (z zone) Unpack(context.Context) (any, error) { return z.Location, nil }

type shapeOf struct{ Type reflect.Type }

func (s shapeOf) Unpack(context.Context) (any, error) { return shape.Of(s.Type), nil }

type text string

func (s text) Unpack(context.Context) (any, error) {
	t := new(key.Text)
	t.Set(string(s))
	return t, nil
}

type rows struct{ Slice any }

func (r rows) Unpack(context.Context) (any, error) {
	slice := reflect.ValueOf(r.Slice)
	return wire.Rows{Shape: shape.Of(slice.Type().Elem()), At: slice.UnsafePointer(), Len: slice.Len()}, nil
}

type recipe rebind.Recipe

func (r recipe) Unpack(context.Context) (any, error) { return rebind.Recipe(r).Func(), nil }

func valueAt(at unsafe.Pointer, t reflect.Type) reflect.Value { return reflect.NewAt(t, at).Elem() }

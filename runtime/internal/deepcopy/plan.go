package deepcopy

import (
	"reflect"
	"strings"
	"sync"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A plan lists the references in a value of one type that lead to memory which can
// change. A type with none is flat: assignment copies it.
type plan struct {
	references []reference
	size       uintptr
	plain      bool // the collector need not scan it
}

// A reference is a pointer, slice, map or interface within a value.
type reference struct {
	offset uintptr
	typ    reflect.Type
	kind   reflect.Kind
	elem   *plan
}

var plans sync.Map // reflect.Type to a complete *plan

func planFor(t reflect.Type) *plan {
	if p, ok := plans.Load(t); ok {
		return p.(*plan)
	}
	p := planner{}.plan(t)
	plans.Store(t, p)
	return p
}

// A planner holds the plans under way, to which a recursive type refers.
type planner map[reflect.Type]*plan

func (started planner) plan(t reflect.Type) *plan {
	if started[t] == nil {
		p := &plan{size: t.Size(), plain: !mem.HasPointers(t)}
		started[t] = p
		p.references = started.references(t)
	}
	return started[t]
}

func (started planner) references(t reflect.Type) (all []reference) {
	if shared(t) {
		return nil
	}
	add := func(references []reference, offset uintptr) {
		for _, r := range references {
			r.offset += offset
			all = append(all, r)
		}
	}
	switch kind := t.Kind(); kind {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return []reference{{typ: t, kind: kind, elem: started.plan(t.Elem())}}
	case reflect.Interface:
		return []reference{{typ: t, kind: kind}}
	case reflect.Array:
		inner := started.references(t.Elem())
		for i := 0; i < t.Len() && inner != nil; i++ {
			add(inner, uintptr(i)*t.Elem().Size())
		}
	case reflect.Struct:
		for i := range t.NumField() {
			add(started.references(t.Field(i).Type), t.Field(i).Offset)
		}
	}
	return all
}

// Shared, as the type of a struct's first field, says that the struct stands for
// something with an identity. Neither it nor a pointer to it is followed.
type Shared struct{}

// shared reports whether values of t never change, or mean something only as the
// original. The standard library's types go by name, so as not to link them.
func shared(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		if t.Implements(reflect.TypeFor[error]()) { // errors.Is compares addresses
			return true
		}
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return false
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	switch t.PkgPath() + "." + name {
	case "time.Location", "regexp.Regexp", "strings.Replacer", "unique.Handle", "reflect.rtype", "os.File", "log.Logger", "log/slog.Logger":
		return true
	}
	return t.PkgPath() == "context" || t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[Shared]()
}

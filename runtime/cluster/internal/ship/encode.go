package ship

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/travel"
)

// An Encoder makes the bytes of one value.
type Encoder struct {
	// Pack, unless nil, is asked first about each pointer. It returns nil for one that it
	// does not know.
	Pack func(pointer any) (travel.Luggage, error)

	// Instead, unless nil, returns what goes in the place of a function that cannot.
	Instead func(function reflect.Value, why *Refusal) travel.Luggage

	// Tallies are those that were met, in the order in which Decode returns their copies.
	Tallies []travel.Tally

	out      []byte
	unhashed [][2]int
	met      map[origin]int
	depth    int
	ordering bool // the bytes serve only to sort a map's keys, which may lead back to it
}

type origin struct {
	at unsafe.Pointer
	t  reflect.Type
}

// No value that a job means to send is deeper, but a slice that holds itself is.
const maxDepth = 1 << 20

// Append appends the encoding of v.
func (e *Encoder) Append(out []byte, v any) (_ []byte, err error) {
	defer catch(&err)
	e.out, e.met = out, map[origin]int{}
	e.value(unsafe.Pointer(&v), reflect.TypeFor[any]())
	return e.out, nil
}

// Hashed returns the parts of what Append returned that identify the value.
func (e *Encoder) Hashed() (parts [][]byte) {
	from := 0
	for _, span := range e.unhashed {
		parts, from = append(parts, e.out[from:span[0]]), span[1]
	}
	return append(parts, e.out[from:])
}

func (e *Encoder) number(n int)  { e.out = binary.AppendUvarint(e.out, uint64(n)) }
func (e *Encoder) place(n int64) { e.out = binary.AppendVarint(e.out, n) }

func (e *Encoder) typ(t reflect.Type) {
	place, ok := placeOf(descriptorOf(t))
	switch {
	case ok:
		e.number(static)
		e.place(place)
	case t.Kind() == reflect.Slice:
		e.number(fresh)
		e.typ(t.Elem())
	default:
		refuse("a value of the type %s, which reflection has made,", t)
	}
}

func (e *Encoder) values(at unsafe.Pointer, t reflect.Type, n int) {
	p := planOf(t)
	if !p.plain {
		for i := range n {
			e.value(unsafe.Add(at, uintptr(i)*t.Size()), t)
		}
		return
	}
	start := len(e.out)
	e.out = append(e.out, unsafe.Slice((*byte)(at), uintptr(n)*t.Size())...)
	for rest := e.out[start:]; p.mask != nil && len(rest) > 0; rest = rest[len(p.mask):] {
		for i, m := range p.mask {
			rest[i] &= m
		}
	}
}

func (e *Encoder) value(at unsafe.Pointer, t reflect.Type) {
	if e.depth++; e.depth > maxDepth {
		refuse("a value that is nested over a million times")
	}
	switch p := planOf(t); {
	case p.plain:
		e.values(at, t, 1)
	case t.Kind() == reflect.String:
		e.number(len(*(*string)(at)))
		e.out = append(e.out, *(*string)(at)...)
	case t.Kind() == reflect.Array:
		e.values(at, t.Elem(), t.Len())
	case t.Kind() == reflect.Struct && p.rule != nil:
		luggage, err := p.rule(valueAt(at, t))
		check(err)
		e.luggage(luggage)
	case t.Kind() == reflect.Struct:
		e.fields(at, t, p)
	case *(*unsafe.Pointer)(at) == nil:
		e.number(none)
	default:
		e.reference(valueAt(at, t), p)
	}
	e.depth--
}

func (e *Encoder) luggage(l travel.Luggage) {
	e.value(unsafe.Pointer(&l), reflect.TypeFor[travel.Luggage]())
}

func (e *Encoder) fields(at unsafe.Pointer, t reflect.Type, p *plan) {
	if target := atomicTarget(t); target != nil {
		e.value(at, target)
		return
	}
	for _, f := range p.fields {
		start := len(e.out)
		if !f.stays {
			e.value(unsafe.Add(at, f.Offset), f.Type)
		}
		if f.unhashed {
			e.unhashed = append(e.unhashed, [2]int{start, len(e.out)})
		}
	}
}

func (e *Encoder) reference(v reflect.Value, p *plan) {
	switch t := v.Type(); t.Kind() {
	case reflect.Slice:
		e.number(fresh)
		e.number(v.Len())
		e.values(v.UnsafePointer(), t.Elem(), v.Len())
	case reflect.Interface:
		e.boxed(v.Elem())
	case reflect.Pointer, reflect.Map, reflect.Func:
		address := *(*unsafe.Pointer)(v.Addr().UnsafePointer())
		if earlier, met := e.met[origin{address, t}]; met {
			e.number(again)
			e.number(earlier)
			return
		}
		e.met[origin{address, t}] = len(e.met)
		switch t.Kind() {
		case reflect.Pointer:
			e.pointer(v, p)
		case reflect.Map:
			e.table(v)
		default:
			e.functionOrOther(v, address)
		}
	default:
		refuse("a %s", t)
	}
}

func (e *Encoder) boxed(held reflect.Value) {
	t := held.Type()
	if t.Implements(contextType) {
		e.number(packed)
		e.luggage(theContext{})
		return
	}
	e.number(fresh)
	e.typ(t)
	box := reflect.New(t)
	box.Elem().Set(held)
	e.value(box.UnsafePointer(), t)
}

func (e *Encoder) pointer(v reflect.Value, p *plan) {
	var luggage travel.Luggage
	var err error
	if failure, ok := v.Interface().(error); ok && slices.Contains(sentinels, failure) {
		luggage = sentinel(slices.Index(sentinels, failure))
	} else if e.Pack != nil {
		luggage, err = e.Pack(v.Interface())
	}
	if luggage == nil && err == nil && p.rule != nil {
		luggage, err = p.rule(v)
	}
	check(err)
	switch place, fixed := placeOf(v.UnsafePointer()); {
	case luggage != nil:
		e.number(packed)
		e.luggage(luggage)
	case fixed && hasIdentity(v.Type()):
		if rule := planOf(v.Type().Elem()).rule; rule != nil {
			_, err = rule(v.Elem())
			check(err)
		}
		e.number(static)
		e.place(place)
	default:
		e.number(fresh)
		e.value(v.UnsafePointer(), v.Type().Elem())
	}
	if tally, ok := v.Interface().(travel.Tally); ok {
		e.Tallies = append(e.Tallies, tally)
	}
}

// table writes the entries in the order of their keys' bytes.
func (e *Encoder) table(v reflect.Value) {
	type entry struct {
		order      []byte
		key, value reflect.Value
	}
	if e.ordering {
		e.number(v.Len())
		return
	}
	t, all := v.Type(), make([]entry, 0, v.Len())
	for each := v.MapRange(); each.Next(); {
		next := entry{key: reflect.New(t.Key()), value: reflect.New(t.Elem())}
		next.key.Elem().SetIterKey(each)
		next.value.Elem().SetIterValue(each)
		alone := Encoder{Pack: e.Pack, depth: e.depth, ordering: true}
		if t.Key().Kind() > reflect.Complex128 && t.Key().Kind() != reflect.String {
			alone.met = map[origin]int{}
		}
		alone.value(next.key.UnsafePointer(), t.Key())
		next.order = alone.out
		all = append(all, next)
	}
	slices.SortFunc(all, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	e.number(fresh)
	e.number(len(all))
	for _, entry := range all {
		e.value(entry.key.UnsafePointer(), t.Key())
		e.value(entry.value.UnsafePointer(), t.Elem())
	}
}

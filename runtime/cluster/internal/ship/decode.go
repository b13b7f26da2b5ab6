package ship

import (
	"context"
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/rddc/rddc/runtime/cluster/closure"
	"github.com/rddc/rddc/runtime/internal/travel"
)

var contextType = reflect.TypeFor[context.Context]()

type decoder struct {
	ctx     context.Context
	in      []byte
	met     []unsafe.Pointer
	tallies []travel.Tally
}

// Decode returns a copy of what this very binary has encoded. It trusts the bytes, as it
// would its own code.
func Decode(ctx context.Context, data []byte) (v any, tallies []travel.Tally, err error) {
	defer catch(&err)
	d := &decoder{ctx: ctx, in: data}
	d.value(unsafe.Pointer(&v), reflect.TypeFor[any]())
	return v, d.tallies, nil
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.in)
	d.in = d.in[size:]
	return int(n)
}

func (d *decoder) place() int64 {
	n, size := binary.Varint(d.in)
	d.in = d.in[size:]
	return n
}

func (d *decoder) typ() reflect.Type {
	if d.number() == fresh {
		return reflect.SliceOf(d.typ())
	}
	return typeAt(addressOf(d.place()))
}

func (d *decoder) values(at unsafe.Pointer, t reflect.Type, n int) {
	if planOf(t).plain {
		d.in = d.in[copy(unsafe.Slice((*byte)(at), uintptr(n)*t.Size()), d.in):]
		return
	}
	for i := range n {
		d.value(unsafe.Add(at, uintptr(i)*t.Size()), t)
	}
}

// value fills a zero value.
func (d *decoder) value(at unsafe.Pointer, t reflect.Type) {
	switch p := planOf(t); {
	case p.plain:
		d.values(at, t, 1)
	case t.Kind() == reflect.String:
		n := d.number()
		*(*string)(at), d.in = string(d.in[:n]), d.in[n:]
	case t.Kind() == reflect.Array:
		d.values(at, t.Elem(), t.Len())
	case t.Kind() == reflect.Struct && p.rule != nil:
		if v := d.unpack(); v.IsValid() {
			valueAt(at, t).Set(reflect.Indirect(v))
		}
	case t.Kind() == reflect.Struct:
		d.fields(at, t, p)
	default:
		d.reference(valueAt(at, t), d.number())
	}
}

func (d *decoder) unpack() reflect.Value {
	var luggage travel.Luggage
	d.value(unsafe.Pointer(&luggage), reflect.TypeFor[travel.Luggage]())
	v, err := luggage.Unpack(d.ctx)
	check(err)
	return reflect.ValueOf(v)
}

func (d *decoder) fields(at unsafe.Pointer, t reflect.Type, p *plan) {
	if target := atomicTarget(t); target != nil {
		d.value(at, target)
		return
	}
	for _, f := range p.fields {
		if !f.stays {
			d.value(unsafe.Add(at, f.Offset), f.Type)
		} else if f.Type.Kind() == reflect.Map {
			valueAt(unsafe.Add(at, f.Offset), f.Type).Set(reflect.MakeMap(f.Type))
		}
	}
}

func (d *decoder) reference(v reflect.Value, how int) {
	switch t := v.Type(); {
	case how == none:
	case how == again:
		*(*unsafe.Pointer)(v.Addr().UnsafePointer()) = d.met[d.number()]
	case t.Kind() == reflect.Slice:
		n := d.number()
		v.Set(reflect.MakeSlice(t, n, n))
		d.values(v.UnsafePointer(), t.Elem(), n)
	case t.Kind() == reflect.Interface && how == packed:
		v.Set(d.unpack())
	case t.Kind() == reflect.Interface:
		box := reflect.New(d.typ())
		d.value(box.UnsafePointer(), box.Type().Elem())
		v.Set(box.Elem())
	default:
		d.object(v, how)
	}
}

// object fills a pointer, a map or a function. What it leads to may refer back to it.
func (d *decoder) object(v reflect.Value, how int) {
	t, number := v.Type(), len(d.met)
	d.met = append(d.met, nil)
	point := func(to unsafe.Pointer) unsafe.Pointer {
		*(*unsafe.Pointer)(v.Addr().UnsafePointer()), d.met[number] = to, to
		return to
	}
	switch {
	case how == static:
		point(addressOf(d.place()))
	case how == packed:
		if unpacked := d.unpack(); unpacked.IsValid() {
			v.Set(unpacked.Convert(t))
			point(*(*unsafe.Pointer)(v.Addr().UnsafePointer()))
		}
	case how == method:
		code, receiver := addressOf(d.place()), d.typ()
		bound := reflect.New(methodValue(receiver))
		bound.Elem().Field(0).SetPointer(code)
		point(bound.UnsafePointer())
		d.value(bound.Elem().Field(1).Addr().UnsafePointer(), receiver)
	case t.Kind() == reflect.Func:
		d.function(point)
	case t.Kind() == reflect.Map:
		n := d.number()
		point(reflect.MakeMapWithSize(t, n).UnsafePointer())
		for range n {
			key, value := reflect.New(t.Key()), reflect.New(t.Elem())
			d.value(key.UnsafePointer(), t.Key())
			d.value(value.UnsafePointer(), t.Elem())
			v.SetMapIndex(key.Elem(), value.Elem())
		}
	default:
		d.value(point(reflect.New(t.Elem()).UnsafePointer()), t.Elem())
	}
	if tally, ok := v.Interface().(travel.Tally); ok && t.Kind() == reflect.Pointer {
		d.tallies = append(d.tallies, tally)
	}
}

func (d *decoder) function(point func(unsafe.Pointer) unsafe.Pointer) {
	code := addressOf(d.place())
	layout := closure.Layout{Variables: make([]reflect.Type, d.number())}
	for i := range layout.Variables {
		layout.Variables[i] = d.typ()
	}
	words := make([]unsafe.Pointer, len(layout.Variables)+2)
	words[0] = code
	if dictionary := d.place(); dictionary != 0 {
		words[len(words)-1], layout.Generic = addressOf(dictionary), true
	}
	closure.Learn(point(unsafe.Pointer(&words[0])), layout) // it may be sent on
	for i, t := range layout.Variables {
		d.value(unsafe.Pointer(&words[1+i]), t)
	}
}

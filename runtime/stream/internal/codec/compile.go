package codec

import (
	"encoding"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A coder encodes and decodes the values of one type, by their addresses.
type coder struct {
	name  string
	plain bool
	put   func(*Encoder, unsafe.Pointer)
	get   func(*Decoder, unsafe.Pointer)
}

// An enclosing is a type whose coder is being made.
type enclosing struct {
	reflect.Type
	coder *coder
}

func compile(t reflect.Type, outer []enclosing) (*coder, error) {
	if i := slices.IndexFunc(outer, func(o enclosing) bool { return o.Type == t }); i >= 0 {
		whole := outer[i].coder
		return &coder{
			name: fmt.Sprintf("^%d", len(outer)-i),
			put:  func(e *Encoder, p unsafe.Pointer) { whole.put(e, p) },
			get:  func(d *Decoder, p unsafe.Pointer) { whole.get(d, p) },
		}, nil
	}
	if marshalsItself(t) {
		return marshaled(t), nil
	}
	if c := scalar(t.Kind()); c != nil {
		return c, nil
	}
	c := new(coder)
	var parts []*coder
	for _, part := range partsOf(t) {
		inner, err := compile(part, append(outer, enclosing{t, c}))
		if err != nil {
			return nil, err
		}
		parts = append(parts, inner)
	}
	switch t.Kind() {
	case reflect.Struct:
		*c = structOf(t, parts)
	case reflect.Array:
		*c = arrayOf(t.Len(), t.Elem().Size(), parts[0])
	case reflect.Slice:
		*c = sliceOf(t, parts[0])
	case reflect.Map:
		*c = mapOf(t, parts[0], parts[1])
	case reflect.Pointer:
		*c = pointerTo(t, parts[0])
	default:
		return nil, fmt.Errorf("%s is not plain data; give the type that holds it MarshalBinary and UnmarshalBinary", t)
	}
	return c, nil
}

func partsOf(t reflect.Type) (parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type)
		}
	case reflect.Map:
		return []reflect.Type{t.Key(), t.Elem()}
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return []reflect.Type{t.Elem()}
	}
	return parts
}

func scalar(kind reflect.Kind) *coder {
	switch kind {
	case reflect.Bool:
		return number("bool", func(e *Encoder, b uint8) { e.uint(uint64(b)) }, func(d *Decoder) uint8 {
			b := d.uint()
			d.require(b <= 1)
			return uint8(b & 1)
		})
	case reflect.Int:
		return signed[int]("int64")
	case reflect.Int8:
		return signed[int8]("int8")
	case reflect.Int16:
		return signed[int16]("int16")
	case reflect.Int32:
		return signed[int32]("int32")
	case reflect.Int64:
		return signed[int64]("int64")
	case reflect.Uint:
		return unsigned[uint]("uint64")
	case reflect.Uint8:
		return number("uint8", func(e *Encoder, b uint8) { e.Data = append(e.Data, b) }, func(d *Decoder) uint8 { return fixed(d, 1)[0] })
	case reflect.Uint16:
		return unsigned[uint16]("uint16")
	case reflect.Uint32:
		return unsigned[uint32]("uint32")
	case reflect.Uint64:
		return unsigned[uint64]("uint64")
	case reflect.Float32:
		return number("float32", func(e *Encoder, bits uint32) { e.Data = binary.LittleEndian.AppendUint32(e.Data, bits) },
			func(d *Decoder) uint32 { return binary.LittleEndian.Uint32(fixed(d, 4)) })
	case reflect.Float64:
		return number("float64", func(e *Encoder, bits uint64) { e.Data = binary.LittleEndian.AppendUint64(e.Data, bits) },
			func(d *Decoder) uint64 { return binary.LittleEndian.Uint64(fixed(d, 8)) })
	case reflect.Complex64:
		return new(arrayOf(2, 4, scalar(reflect.Float32)))
	case reflect.Complex128:
		return new(arrayOf(2, 8, scalar(reflect.Float64)))
	case reflect.String:
		return &coder{
			name: "string",
			put:  func(e *Encoder, p unsafe.Pointer) { e.text(*(*string)(p)) },
			get:  func(d *Decoder, p unsafe.Pointer) { *(*string)(p) = string(d.take(d.uint())) },
		}
	}
	return nil
}

// fixed returns n bytes, even if the data have ended.
func fixed(d *Decoder, n uint64) []byte {
	if taken := d.take(n); taken != nil {
		return taken
	}
	return make([]byte, n)
}

func number[N any](name string, put func(*Encoder, N), get func(*Decoder) N) *coder {
	return &coder{
		name: name, plain: true,
		put: func(e *Encoder, p unsafe.Pointer) { put(e, *(*N)(p)) },
		get: func(d *Decoder, p unsafe.Pointer) { *(*N)(p) = get(d) },
	}
}

func signed[N int | int8 | int16 | int32 | int64](name string) *coder {
	return number(name, func(e *Encoder, n N) { e.Int(int64(n)) }, func(d *Decoder) N { return narrow[N](d, d.Int()) })
}

func unsigned[N uint | uint16 | uint32 | uint64](name string) *coder {
	return number(name, func(e *Encoder, n N) { e.uint(uint64(n)) }, func(d *Decoder) N { return narrow[N](d, d.uint()) })
}

func narrow[N int | int8 | int16 | int32 | int64 | uint | uint16 | uint32 | uint64, W int64 | uint64](d *Decoder, wide W) N {
	d.require(W(N(wide)) == wide)
	return N(wide)
}

type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// marshalsItself is false for a struct that may have the methods only from a field that it
// embeds, such as a time.Time. They would drop its other fields.
func marshalsItself(t reflect.Type) bool {
	has := func(t reflect.Type) bool { return t.Implements(reflect.TypeFor[marshaler]()) }
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Anonymous && (has(field.Type) || has(reflect.PointerTo(field.Type))) {
				return false
			}
		}
	}
	return has(reflect.PointerTo(t))
}

func marshaled(t reflect.Type) *coder {
	return &coder{
		name: "binary(" + t.Name() + ")",
		put: func(e *Encoder, p unsafe.Pointer) {
			data, err := reflect.NewAt(t, p).Interface().(marshaler).MarshalBinary()
			e.fail(err)
			e.text(string(data))
		},
		get: func(d *Decoder, p unsafe.Pointer) {
			at(t, p).SetZero()
			if data := d.take(d.uint()); d.Err == nil {
				d.fail(reflect.NewAt(t, p).Interface().(marshaler).UnmarshalBinary(slices.Clone(data)))
			}
		},
	}
}

func structOf(t reflect.Type, fields []*coder) coder {
	var (
		names   []string
		offsets []uintptr
	)
	for i, field := range fields {
		names, offsets = append(names, t.Field(i).Name+" "+field.name), append(offsets, t.Field(i).Offset)
	}
	return coder{
		name:  "struct{" + strings.Join(names, "; ") + "}",
		plain: !slices.ContainsFunc(fields, func(field *coder) bool { return !field.plain }),
		put: func(e *Encoder, p unsafe.Pointer) {
			for i, field := range fields {
				field.put(e, unsafe.Add(p, offsets[i]))
			}
		},
		get: func(d *Decoder, p unsafe.Pointer) {
			for i, field := range fields {
				field.get(d, unsafe.Add(p, offsets[i]))
			}
		},
	}
}

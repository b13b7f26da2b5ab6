package ml

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/rddc/rddc/runtime/rdd"
)

// FromColumns returns points of the named fields of a struct, such as the row of a SQL
// query. The label may be "", for a clustering.
//
// A field is a number, a bool or a Decimal, or a Null of one; a row in which it is NULL
// is an error. It goes by its json tag or its own name, whatever their case and underscores.
func FromColumns[T any](d rdd.Dataset[T], label string, features ...string) Points {
	names := features
	if label != "" {
		names = append(features[:len(features):len(features)], label)
	}
	read, err := columnsOf[T](names)
	if err != nil {
		return failedPoints(d.Ctx(), err)
	}
	stride := len(features) + 1
	p := newPoints(d, len(features), features, func(*rdd.Task) func([]T, []float64) error {
		return func(rows []T, points []float64) error { return read(rows, points, stride) }
	})
	p.unlabelled = label == ""
	return p
}

// A Predictor is a model that gives a P for each point.
type Predictor[P any] interface {
	Predict(features ...float64) P
	columns() []string
}

// Predict returns each row with a model's prediction for it. The model must have been
// fitted to points from [FromColumns], and finds its features by the same names. One
// that is NULL, NaN or infinite is an error.
func Predict[T, P any](d rdd.Dataset[T], model Predictor[P]) rdd.Dataset[rdd.Pair[T, P]] {
	model = rdd.Capture(model)
	n := len(model.columns())
	read, err := columnsOf[T](model.columns())
	if n == 0 {
		err = errors.New("the model's features have no names; call its method Predict in a Map")
	}
	if err != nil {
		return rdd.Failed[rdd.Pair[T, P]](d.Ctx(), err)
	}
	in := rdd.Narrow(d)
	return rdd.Define(d.Ctx(), rdd.Definition[rdd.Pair[T, P]]{
		Name:         "ml.Predict",
		Dependencies: []rdd.Dependency{in},
		Compute: func(t *rdd.Task, emit func([]rdd.Pair[T, P]) bool) error {
			var points []float64
			var out []rdd.Pair[T, P]
			for batch := range in.Batches(t, t.Partition()) {
				points, out = append(points[:0], make([]float64, n*len(batch))...), out[:0]
				if err := read(batch, points, n); err != nil {
					return err
				}
				for i, x := range points {
					if finite := x*x <= math.MaxFloat64; !finite {
						return errNotFinite("the column " + model.columns()[i%n])
					}
				}
				for i := range batch {
					out = append(out, rdd.KV(batch[i], model.Predict(points[i*n:][:n]...)))
				}
				if !emit(out) {
					break
				}
			}
			return nil
		},
	})
}

// A column is a numeric field of a struct.
type column struct {
	name          string
	offset, valid uintptr // valid is zero unless it is in a Null
	read          reader
}

// A reader converts n values, at equal distances from the first, to every stride-th of to.
type reader func(first unsafe.Pointer, distance uintptr, n int, to []float64, stride int)

// columnsOf returns a function that writes some fields of each row, and then moves on by a stride.
func columnsOf[T any](names []string) (func(rows []T, points []float64, stride int) error, error) {
	t, columns := reflect.TypeFor[T](), make([]column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = findColumn(t, name); err != nil {
			return nil, err
		}
	}
	return func(rows []T, points []float64, stride int) error {
		first := unsafe.Pointer(unsafe.SliceData(rows))
		for j, c := range columns {
			for i := 0; c.valid > 0 && i < len(rows); i++ {
				if !*(*bool)(unsafe.Add(first, uintptr(i)*t.Size()+c.valid)) {
					return fmt.Errorf("the column %s is NULL in some row; filter such rows out, or use coalesce", c.name)
				}
			}
			c.read(unsafe.Add(first, c.offset), t.Size(), len(rows), points[j:], stride)
		}
		return nil
	}, nil
}

func findColumn(t reflect.Type, name string) (column, error) {
	if t.Kind() != reflect.Struct {
		return column{}, fmt.Errorf("%s is not a struct, so it has no columns; use ml.From", t)
	}
	var all []string
	var exact, loose []reflect.StructField
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	for field := range t.Fields() {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if all = append(all, cmp.Or(tag, field.Name)); all[len(all)-1] == name {
			exact = append(exact, field)
		} else if fold(field.Name) == fold(name) || tag != "" && fold(tag) == fold(name) {
			loose = append(loose, field)
		}
	}
	if len(exact) == 0 {
		exact = loose
	}
	if len(exact) != 1 {
		return column{}, fmt.Errorf("%s needs exactly one column %q, and has %s", t, name, strings.Join(all, ", "))
	}
	c, held := column{name: name, offset: exact[0].Offset}, exact[0].Type
	if held.PkgPath() == reflect.TypeFor[rdd.Decimal]().PkgPath() && strings.HasPrefix(held.Name(), "Null[") {
		c.valid, held = c.offset+held.Field(1).Offset, held.Field(0).Type
	}
	if c.read = readers[held.Kind()]; held == reflect.TypeFor[rdd.Decimal]() {
		c.read = readDecimals
	}
	if c.read == nil {
		return column{}, fmt.Errorf("the column %s is a %s, not a number", name, held)
	}
	return c, nil
}

var readers = map[reflect.Kind]reader{
	reflect.Bool: readNumbers[uint8], reflect.Float32: readNumbers[float32], reflect.Float64: readNumbers[float64],
	reflect.Int: readNumbers[int], reflect.Int8: readNumbers[int8], reflect.Int16: readNumbers[int16],
	reflect.Int32: readNumbers[int32], reflect.Int64: readNumbers[int64],
	reflect.Uint: readNumbers[uint], reflect.Uint8: readNumbers[uint8], reflect.Uint16: readNumbers[uint16],
	reflect.Uint32: readNumbers[uint32], reflect.Uint64: readNumbers[uint64],
}

func readNumbers[N int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | float32 | float64](
	first unsafe.Pointer, distance uintptr, n int, to []float64, stride int,
) {
	for i := range n {
		to[i*stride] = float64(*(*N)(unsafe.Add(first, uintptr(i)*distance)))
	}
}

func readDecimals(first unsafe.Pointer, distance uintptr, n int, to []float64, stride int) {
	for i := range n {
		to[i*stride] = (*rdd.Decimal)(unsafe.Add(first, uintptr(i)*distance)).Float64()
	}
}

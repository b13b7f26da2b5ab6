package wire

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/key"
)

// Size estimates the bytes that rows hold, with what they refer to. It counts every
// string and slice of a row, since a few may hold most. What lies further out it samples.
func Size(rows Rows) int {
	if len(rows.Shape.Mutable) == 0 && !slices.ContainsFunc(rows.Shape.References, func(r shape.Reference) bool { return r.Kind == shape.Text }) {
		return len(rows.Bytes()) + stringBytes(rows)
	}
	visits := 0
	return size(rows, rows.Len, &visits)
}

func stringBytes(rows Rows) (bytes int) {
	for _, r := range rows.Shape.References {
		for i := 0; i < rows.Len && r.Kind == shape.String; i++ {
			bytes += len(*(*string)(unsafe.Add(rows.row(i), r.Offset)))
		}
	}
	return bytes
}

// SizeVaries reports whether Size may differ for the same rows, as a map has no order to sample it by.
func SizeVaries(s *shape.Shape) bool {
	return slices.ContainsFunc(s.Mutable, func(r shape.Reference) bool {
		return r.Kind == shape.Map || r.Kind == shape.Interface || len(r.Elem.Mutable) > 0
	})
}

const (
	sampled   = 8   // elements of a slice or a map
	maxVisits = 256 // references from one row, which may have cycles
)

func size(rows Rows, most int, visits *int) (bytes int) {
	if rows.Shape.Plain() || rows.Len == 0 {
		return len(rows.Bytes())
	}
	n, outermost := min(rows.Len, most), *visits == 0
	for i := range n {
		row := rows.row(i * rows.Len / n)
		if outermost {
			*visits = 0
		}
		for j := range rows.Shape.References {
			r := &rows.Shape.References[j]
			switch at := unsafe.Add(row, r.Offset); {
			case r.Kind == shape.String:
				bytes += len(*(*string)(at))
			case *(*unsafe.Pointer)(at) != nil && *visits < maxVisits:
				*visits++
				bytes += referred(at, r, visits)
			}
		}
	}
	return len(rows.Bytes()) + int(float64(bytes)*float64(rows.Len)/float64(n))
}

func referred(at unsafe.Pointer, r *shape.Reference, visits *int) int {
	switch r.Kind {
	case shape.Text:
		return len((*key.Text)(at).String())
	case shape.Pointer:
		return size(Rows{r.Elem, *(*unsafe.Pointer)(at), 1}, 1, visits)
	case shape.Slice:
		s := (*sliceHeader)(at)
		return size(Rows{r.Elem, s.data, s.len}, sampled, visits)
	case shape.Interface:
		return sizeOfValue(reflect.NewAt(r.Type, at).Elem().Elem(), visits)
	case shape.Map:
		table, n, bytes := reflect.NewAt(r.Type, at).Elem(), 0, 0
		for each := table.MapRange(); n < min(sampled, 1+table.Len()/sampled) && each.Next(); n++ {
			bytes += sizeOfValue(each.Key(), visits) + sizeOfValue(each.Value(), visits)
		}
		return 2 * bytes * table.Len() / max(n, 1) // a map is about half full
	}
	return 0
}

func sizeOfValue(v reflect.Value, visits *int) int {
	if v.Kind() == reflect.String {
		return int(v.Type().Size()) + v.Len()
	} else if shape.Of(v.Type()).Plain() {
		return int(v.Type().Size())
	}
	box := makeSlice(v.Type(), 1)
	box.Index(0).Set(v)
	return size(rowsIn(box), 1, visits)
}

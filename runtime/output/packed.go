package output

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Rows wait for their folder's turn in a packed form, in which they can simply be
// concatenated. A value is its fixed bytes, or a length and its text. One that may be NULL
// has a flag before it.

type packing []packedField

type packedField struct {
	column   int
	layout   value.Layout
	nullable bool
}

func packingOf(fields []table.Field, wanted func(table.Field) bool) (p packing) {
	for i, field := range fields {
		if wanted(field) {
			p = append(p, packedField{i, field.Type.Layout(), !field.NotNull})
		}
	}
	return p
}

var order = binary.LittleEndian

func appendText[T string | []byte](data []byte, text T) []byte {
	return append(order.AppendUint32(data, uint32(len(text))), text...)
}

func cutText(data []byte) (text, rest []byte) {
	end := 4 + int(order.Uint32(data))
	return data[4:end], data[end:]
}

func (p packing) pack(data []byte, vectors []column.Vector, row int) []byte {
	for _, field := range p {
		v := &vectors[field.column]
		if field.nullable {
			if data = append(data, 0); v.Nulls != nil && v.Nulls[row] {
				data[len(data)-1] = 1
			}
		}
		switch field.layout {
		case value.Ints:
			data = order.AppendUint64(data, uint64(v.Ints[row]))
		case value.Floats:
			data = order.AppendUint64(data, math.Float64bits(v.Floats[row]))
		case value.Wides:
			data = order.AppendUint64(order.AppendUint64(data, v.Wides[row].Lo), uint64(v.Wides[row].Hi))
		default:
			data = appendText(data, v.Strings.At(row))
		}
	}
	return data
}

// unpack fills one empty vector for each of p, with up to a window of rows.
func (p packing) unpack(vectors []column.Vector, data []byte) (rows int, rest []byte) {
	p.resize(vectors, column.Window)
	at := 0
	for ; at < len(data) && rows < column.Window && at < batchBytes; rows++ {
		for i, field := range p {
			v := &vectors[i]
			if field.nullable {
				v.Nulls[rows], at = data[at] != 0, at+1
			}
			switch field.layout {
			case value.Ints:
				v.Ints[rows], at = int64(order.Uint64(data[at:])), at+8
			case value.Floats:
				v.Floats[rows], at = math.Float64frombits(order.Uint64(data[at:])), at+8
			case value.Wides:
				v.Wides[rows], at = value.Int128{Lo: order.Uint64(data[at:]), Hi: int64(order.Uint64(data[at+8:]))}, at+16
			default:
				s, start := &v.Strings, at+4
				at = start + int(order.Uint32(data[at:]))
				s.Starts[rows] = uint32(len(s.Data))
				s.Data = append(s.Data, data[start:at]...)
				s.Ends[rows] = uint32(len(s.Data))
			}
		}
	}
	p.resize(vectors, rows)
	return rows, data[at:]
}

func (p packing) resize(vectors []column.Vector, rows int) {
	for i, field := range p {
		v := &vectors[i]
		if field.nullable {
			setLength(&v.Nulls, rows)
		}
		switch field.layout {
		case value.Ints:
			setLength(&v.Ints, rows)
		case value.Floats:
			setLength(&v.Floats, rows)
		case value.Wides:
			setLength(&v.Wides, rows)
		default:
			setLength(&v.Strings.Starts, rows)
			setLength(&v.Strings.Ends, rows)
		}
	}
}

func setLength[T any](values *[]T, n int) { *values = slices.Grow((*values)[:0], n)[:n] }

// levelAt returns the folder that a row of a field names.
func levelAt(field table.Field, v *column.Vector, row int) hive.Level {
	if v.Nulls != nil && v.Nulls[row] {
		return hive.Level{Key: field.Name, Null: true}
	}
	return hive.Level{Key: field.Name, Text: string(v.AppendText(nil, row, field.Type))}
}

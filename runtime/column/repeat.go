package column

// A Repeater makes vectors whose rows are those of another, each any number of times.
type Repeater struct {
	nulls []bool
	codes Codes
}

// Repeat returns a vector whose row i is v's rows[i]. It shares their memory, and is
// valid until the next call.
func (r *Repeater) Repeat(v Vector, rows []uint16) Vector {
	v.Nulls = valuesAt(&r.nulls, v.Nulls, rows)
	if v.Encoding == Plain {
		v.Encoding, v.DictionaryID, v.Codes = Dictionary, NewDictionaryID(), Codes{U16: rows}
		return v
	}
	v.Codes = Codes{valuesAt(&r.codes.U8, v.Codes.U8, rows), valuesAt(&r.codes.U16, v.Codes.U16, rows), valuesAt(&r.codes.U32, v.Codes.U32, rows)}
	return v
}

func valuesAt[T any](space *[]T, values []T, rows []uint16) []T {
	if len(values) == 0 {
		return nil
	}
	*space = (*space)[:0]
	out := Extend(space, len(rows))
	for i, row := range rows {
		out[i] = values[row]
	}
	return out
}

// Slice returns some of v's rows.
func (v Vector) Slice(from, to int) Vector {
	v.Nulls, v.Codes = sliceOf(v.Nulls, from, to), Codes{sliceOf(v.Codes.U8, from, to), sliceOf(v.Codes.U16, from, to), sliceOf(v.Codes.U32, from, to)}
	if v.Encoding == Plain {
		v.Ints, v.Floats, v.Wides = sliceOf(v.Ints, from, to), sliceOf(v.Floats, from, to), sliceOf(v.Wides, from, to)
		v.Strings.Starts, v.Strings.Ends = sliceOf(v.Strings.Starts, from, to), sliceOf(v.Strings.Ends, from, to)
	}
	return v
}

func sliceOf[T any](values []T, from, to int) []T {
	if len(values) == 0 {
		return nil
	}
	return values[from:to]
}

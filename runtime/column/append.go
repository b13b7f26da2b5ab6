package column

import (
	"slices"

	"github.com/rddc/rddc/runtime/value"
)

// AppendText appends the text of a row of a plain vector of type t, which is not NULL.
func (v *Vector) AppendText(text []byte, row int, t value.Type) []byte {
	switch t.Layout() {
	case value.Ints:
		return value.AppendInt(text, v.Ints[row], t)
	case value.Floats:
		return value.AppendFloat(text, v.Floats[row], t.Bits())
	case value.Wides:
		return value.AppendWide(text, v.Wides[row], t)
	}
	return value.AppendString(text, v.Strings.At(row), t)
}

// Extend adds n arbitrary values to a field of a plain vector, and returns them.
func Extend[T any](values *[]T, n int) []T {
	start := len(*values)
	*values = slices.Grow(*values, n)[:start+n]
	return (*values)[start:][:n]
}

package texttest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// CheckParts requires that a source gives for each part what table.WithParts takes out of
// the whole field. It reads the part with the first field, and a list's scalars together too.
func CheckParts(t *testing.T, source table.Source, fields []table.Field) {
	check := func(numbers ...int) {
		want, err := PartRows(table.WithParts(source, fields), fields, numbers...)
		require.NoError(t, err)
		got, err := PartRows(source, fields, numbers...)
		require.NoError(t, err)
		require.Equal(t, want, got, table.PartOf(fields, numbers[len(numbers)-1]).Name)
	}
	var scalarsIn func(number int) []int
	scalarsIn = func(number int) (scalars []int) {
		p := table.PartOf(fields, number)
		if len(p.Path) > 0 && (!p.Repeats() || !p.Type.IsNested()) {
			check(0, number)
		}
		switch {
		case p.Type.Kind == value.Struct:
			for i := range p.Type.Fields() {
				scalars = append(scalars, scalarsIn(table.PartIn(fields, number, i))...)
			}
		case p.Type.Kind == value.List && !p.Repeats():
			if inList := scalarsIn(table.PartIn(fields, number, table.Elements)); inList != nil {
				check(inList...)
			}
		case !p.Type.IsNested():
			return []int{number}
		}
		return scalars
	}
	for field := range fields {
		scalarsIn(field)
	}
}

// PartRows returns the stored values of some parts, a row at a time.
func PartRows(source table.Source, fields []table.Field, numbers ...int) (rows []string, err error) {
	for partition := 0; partition < source.Partitions() && err == nil; partition++ {
		err = table.Windows(source, partition, numbers, func(c *column.Cursor) bool {
			window := slices.Repeat([]string{""}, c.Len())
			for i, number := range numbers {
				layout := table.PartOf(fields, number).Type.Layout()
				for row, text := range fetchTexts(c, i, layout) {
					if c.Nulls(i)[row] {
						text = Null
					}
					window[row] += text + "|"
				}
			}
			rows = append(rows, window...)
			return true
		})
	}
	return rows, err
}

func fetchTexts(c *column.Cursor, i int, layout value.Layout) (texts []string) {
	switch layout {
	case value.Ints:
		return sprintEach(c.Ints(i)[:c.Len()])
	case value.Floats:
		return sprintEach(c.Floats(i)[:c.Len()])
	case value.Wides:
		return sprintEach(c.Wides(i)[:c.Len()])
	}
	for _, at := range c.StringIndex(i)[:c.Len()] {
		texts = append(texts, fmt.Sprint(c.Strings(i).At(int(at))))
	}
	return texts
}

func sprintEach[T any](values []T) (texts []string) {
	for _, v := range values {
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}

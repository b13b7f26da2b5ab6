package table

import (
	"slices"

	"github.com/rddc/rddc/runtime/value"
)

// A Part is a field of a table, or a value inside one. A scan names it by a number: those
// of the fields come first, and then those of all that is inside them, in preorder.
//
// A scan that reads parts of a list's elements gives a row for each element, and repeats
// the values of its other parts. It may so go through only one list.
type Part struct {
	Field       // named by its path
	Root  int   // the field that it is or lies in
	Path  []int // from there: the index of a struct's field, or Elements
}

// Elements is the step from a list to each of its elements.
const Elements = -1

// Repeats reports whether the part lies in the elements of a list.
func (p Part) Repeats() bool { return slices.Contains(p.Path, Elements) }

// A PartFormat reads a part for less than its whole field. Only its tables are asked for parts.
type PartFormat interface {
	Format
	ReadsParts()
}

// inside returns the parts that are one step into a value of type t.
func inside(t value.Type) []value.Field {
	switch t.Kind {
	case value.Struct:
		return t.Fields()
	case value.List:
		return []value.Field{{Type: t.Elem()}}
	}
	return nil
}

// countInside counts the parts at any depth inside a value of type t.
func countInside(t value.Type) (n int) {
	for _, f := range inside(t) {
		n += 1 + countInside(f.Type)
	}
	return n
}

// PartOf returns the part that has a number.
func PartOf(fields []Field, number int) Part {
	if number < len(fields) {
		return Part{Field: fields[number], Root: number}
	}
	var p Part
	ahead := number - len(fields)
	for ; ahead >= countInside(fields[p.Root].Type); p.Root++ {
		ahead -= countInside(fields[p.Root].Type)
	}
	for p.Name, p.Type = fields[p.Root].Name, fields[p.Root].Type; ahead >= 0; ahead-- {
		step, inner := 0, inside(p.Type)
		for ; ahead > countInside(inner[step].Type); step++ {
			ahead -= 1 + countInside(inner[step].Type)
		}
		if p.Type.Kind == value.List {
			p.Name, p.Path = p.Name+"[]", append(p.Path, Elements)
		} else {
			p.Name, p.Path = p.Name+"."+inner[step].Name, append(p.Path, step)
		}
		p.Type = inner[step].Type
	}
	return p
}

// PartIn returns the number of the part that is one step into another.
func PartIn(fields []Field, outer, step int) int {
	number := outer + 1
	if outer < len(fields) {
		number = len(fields)
		for _, f := range fields[:outer] {
			number += countInside(f.Type)
		}
	}
	for _, f := range inside(PartOf(fields, outer).Type)[:max(step, 0)] {
		number += 1 + countInside(f.Type)
	}
	return number
}

package parquet

import (
	"errors"
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go/format"
)

// An element is a node of a file's schema, which is a tree listed in preorder.
type element struct {
	name       string
	children   int
	isLeaf     bool
	physical   format.Type
	length     int // of a FIXED_LEN_BYTE_ARRAY
	repetition format.FieldRepetitionType
	annotation annotation
}

func decodeElement(d *thriftDecoder) element {
	var (
		e                element
		named            bool
		logical, legacy  annotation
		precision, scale int64
	)
	for id := range d.fields() {
		switch id {
		case 1:
			e.physical, e.isLeaf = format.Type(d.count()), true
		case 2:
			e.length = int(int32(d.int64()))
		case 3:
			e.repetition = format.FieldRepetitionType(d.count())
		case 4:
			e.name, named = string(d.bytes()), true
		case 5:
			e.children = d.count()
		case 6:
			legacy = convertedType(d.count())
		case 7:
			scale = d.int64()
		case 8:
			precision = d.int64()
		case 10:
			logical = decodeLogicalType(d)
		}
	}
	if !named || e.repetition > format.Repeated {
		d.fail(errors.New("a column has no name or no valid repetition"))
	}
	e.isLeaf = e.isLeaf && e.children == 0
	legacy.precision, legacy.scale = precision, scale
	// An interval has no logical type, and some writers put that of NULL in its place.
	if e.annotation = logical; logical.meaning == unannotated || legacy.meaning == isInterval {
		e.annotation = legacy
	}
	return e
}

// A schema is the top-level columns of a file.
type schema struct {
	columns       []fileColumn
	leaves        int
	exact, folded map[string]int // positions by name; ambiguous if several share it
}

const ambiguous = -1

// A fileColumn is a top-level column of a file.
type fileColumn struct {
	name     string
	position int
	leaf     int // its chunk in each row group
	optional bool
	nested   bool
	columnType

	// How its statistics were made.
	order          order
	carefulWithNaN bool
}

func newSchema(elements []element) (*schema, error) {
	if len(elements) == 0 {
		return nil, errors.New("it has no schema")
	}
	s := &schema{exact: map[string]int{}, folded: map[string]int{}}
	for rest := elements[1:]; len(rest) > 0; {
		top := &rest[0]
		c := fileColumn{
			name:       top.name,
			position:   len(s.columns),
			leaf:       s.leaves,
			optional:   top.repetition == format.Optional,
			nested:     !top.isLeaf || top.repetition == format.Repeated,
			columnType: typeOf(top),
		}
		for open := 1; open > 0; rest = rest[1:] {
			if open > len(rest) {
				return nil, fmt.Errorf("the schema ends inside column %q", c.name)
			}
			open += rest[0].children - 1
			if rest[0].isLeaf {
				s.leaves++
			}
		}
		s.columns = append(s.columns, c)
		index(s.exact, c.name, c.position)
		index(s.folded, strings.ToLower(c.name), c.position)
	}
	if len(s.columns) != elements[0].children {
		return nil, fmt.Errorf("the schema has %d columns of %d", len(s.columns), elements[0].children)
	}
	return s, nil
}

func index(positions map[string]int, name string, position int) {
	if _, taken := positions[name]; taken {
		position = ambiguous
	}
	positions[name] = position
}

// find returns the column of this name, or else the one that differs only in case.
func (s *schema) find(name string) (*fileColumn, error) {
	position, ok := s.exact[name]
	if !ok {
		position, ok = s.folded[strings.ToLower(name)]
	}
	switch {
	case !ok:
		return nil, fmt.Errorf("no column %q", name)
	case position == ambiguous:
		return nil, fmt.Errorf("more than one column %q", name)
	}
	return &s.columns[position], nil
}

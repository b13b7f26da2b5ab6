package parquet

import (
	"errors"
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/value"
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
	leaves        []leafElement
	exact, folded map[string]int // positions by name; ambiguous if several share it
}

const ambiguous = -1

// A leafElement is what each row group's chunk for a leaf must agree with.
type leafElement struct {
	column   int // the top-level one that it is in
	physical format.Type
}

// A fileColumn is a top-level column of a file, or a part of a nested one.
type fileColumn struct {
	name     string
	position int // among the top-level ones
	optional bool
	levels   // where it is not NULL
	columnType

	nesting  value.Kind   // List, Struct or Map; Unknown for a leaf
	children []fileColumn // a list's element, a struct's fields, or a map's entry
	leaf     int          // its chunk in each row group, if it is a leaf

	// How its statistics were made.
	order          order
	carefulWithNaN bool
	neverNaN       bool // where there are ends
}

func newSchema(elements []element) (*schema, error) {
	if len(elements) == 0 {
		return nil, errors.New("it has no schema")
	}
	s := &schema{exact: map[string]int{}, folded: map[string]int{}}
	for rest := elements[1:]; len(rest) > 0; {
		size, depth := measureTree(rest)
		if size == 0 {
			return nil, fmt.Errorf("the schema ends inside column %q", rest[0].name)
		}
		c := fileColumn{name: rest[0].name, nesting: value.Struct, columnType: columnType{unsupported: tooDeep}}
		if depth <= maxElementDepth {
			c = (&treeReader{rest: rest, leaf: len(s.leaves)}).field(levels{})
		}
		c.position = len(s.columns)
		for _, e := range rest[:size] {
			if e.isLeaf {
				s.leaves = append(s.leaves, leafElement{c.position, e.physical})
			}
		}
		s.columns, rest = append(s.columns, c), rest[size:]
		index(s.exact, c.name, c.position)
		index(s.folded, strings.ToLower(c.name), c.position)
	}
	if len(s.columns) != elements[0].children {
		return nil, fmt.Errorf("the schema has %d columns of %d", len(s.columns), elements[0].children)
	}
	return s, nil
}

// measureTree returns the size and depth of the tree that starts the elements, or zeros
// if they end inside it.
func measureTree(elements []element) (size, depth int) {
	awaited := append(make([]int, 0, 8), 1) // the children still to come, at each depth
	for i := range elements {
		awaited[len(awaited)-1]--
		depth, awaited = max(depth, len(awaited)), append(awaited, elements[i].children)
		for awaited[len(awaited)-1] == 0 {
			if awaited = awaited[:len(awaited)-1]; len(awaited) == 0 {
				return i + 1, depth
			}
		}
	}
	return 0, 0
}

func index(positions map[string]int, name string, position int) {
	if _, taken := positions[name]; taken {
		position = ambiguous
	}
	positions[name] = position
}

var errNoColumn = errors.New("no column")

// find returns the column of this name, or else the one that differs only in case.
func (s *schema) find(name string) (*fileColumn, error) {
	position, ok := s.exact[name]
	if !ok {
		position, ok = s.folded[strings.ToLower(name)]
	}
	switch {
	case !ok:
		return nil, fmt.Errorf("%w %q", errNoColumn, name)
	case position == ambiguous:
		return nil, fmt.Errorf("more than one column %q", name)
	}
	return &s.columns[position], nil
}

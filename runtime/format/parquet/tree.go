package parquet

import (
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/value"
)

// maxElementDepth lets through any type that is not too deep, and keeps levels within a byte.
const maxElementDepth = 3 * value.MaxDepth

const tooDeep = "nested more than 64 deep"

// levels count the optional or repeated elements on a path, and the repeated ones alone.
type levels struct{ definition, repetition uint8 }

// A treeReader turns the elements of one top-level column, which are known to be a whole
// tree of no more than maxElementDepth, into nested columns.
type treeReader struct {
	rest []element
	leaf int // the next
}

func (r *treeReader) next() *element {
	e := &r.rest[0]
	r.rest = r.rest[1:]
	return e
}

// field reads an element with its repetition. A bare repeated one is a list that is never NULL.
func (r *treeReader) field(parent levels) fileColumn {
	switch e := r.next(); e.repetition {
	case format.Repeated:
		return listOf(e.name, parent, r.value(e, parent.repeated()))
	case format.Optional:
		c := r.value(e, levels{parent.definition + 1, parent.repetition})
		c.optional = true
		return c
	default:
		return r.value(e, parent)
	}
}

func (l levels) repeated() levels { return levels{l.definition + 1, l.repetition + 1} }

// value reads what an element holds, leaving aside its repetition.
func (r *treeReader) value(e *element, at levels) fileColumn {
	if e.isLeaf {
		r.leaf++
		return fileColumn{name: e.name, levels: at, leaf: r.leaf - 1, columnType: typeOf(e)}
	}
	if e.children == 1 && r.rest[0].repetition == format.Repeated {
		switch inner := &r.rest[0]; {
		case e.annotation.meaning == isMap && inner.children == 2:
			return mapOf(e.name, at, r.structOf(r.next(), at.repeated()))
		case e.annotation.meaning == isMap && inner.children == 1: // with no values, it is a list of keys
			r.next()
			return listOf(e.name, at, r.field(at.repeated()))
		case e.annotation.meaning == isList:
			return listOf(e.name, at, r.listElement(e, at.repeated()))
		}
	}
	c := r.structOf(e, at)
	if e.annotation.meaning == isVariant {
		c.columnType, c.nesting = columnType{unsupported: string(isVariant)}, value.Unknown
	}
	return c
}

// listElement follows the format's rules for older files, in which the repeated element
// may itself be the list's element.
func (r *treeReader) listElement(list *element, at levels) fileColumn {
	e := r.next()
	if e.children != 1 || r.rest[0].repetition == format.Repeated && e.name != "list" || e.name == "array" || e.name == list.name+"_tuple" {
		return r.value(e, at)
	}
	return r.field(at)
}

func (r *treeReader) structOf(e *element, at levels) fileColumn {
	c := fileColumn{name: e.name, levels: at, nesting: value.Struct, children: make([]fileColumn, e.children)}
	fields, names := make([]value.Field, e.children), map[string]bool{"": true}
	for i := range c.children {
		child := r.field(at)
		c.children[i], fields[i] = child, value.Field{Name: child.name, Type: child.typ}
		if name := strings.ToLower(child.name); names[name] {
			c.unsupported = "STRUCT with an empty or repeated name"
		} else if names[name] = true; child.unsupported != "" {
			c.unsupported = child.unsupported
		}
	}
	if e.children == 0 {
		c.unsupported = "STRUCT with no fields"
	}
	return c.withType(value.StructOf(fields...))
}

func listOf(name string, at levels, element fileColumn) fileColumn {
	c := fileColumn{name: name, levels: at, nesting: value.List, children: []fileColumn{element}}
	c.unsupported = element.unsupported
	return c.withType(value.ListOf(element.typ))
}

// mapOf takes the key and the value by their places, whatever their names.
func mapOf(name string, at levels, entry fileColumn) fileColumn {
	key, val := &entry.children[0], &entry.children[1]
	key.name, val.name = "key", "value"
	c := fileColumn{name: name, levels: at, nesting: value.Map, children: []fileColumn{entry}}
	c.unsupported = entry.unsupported
	return c.withType(value.MapOf(key.typ, val.typ))
}

func (c fileColumn) withType(t value.Type) fileColumn {
	if c.unsupported == "" && t.Depth() > value.MaxDepth {
		c.unsupported = tooDeep
	}
	if c.unsupported == "" {
		c.typ = t
	}
	return c
}

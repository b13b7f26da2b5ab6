package cell

import (
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/jsonvalue"
	"github.com/rddc/rddc/runtime/value"
)

// buildStrings converts the cells of a BLOB, a JSON or a nested type.
func (b *Builder) buildStrings(p *Parser, v *column.Vector) int {
	out := &b.strings
	out.Starts, out.Ends, out.Data = resize(out.Starts, b.Len()), resize(out.Ends, b.Len()), out.Data[:0]
	for i, null := range b.Nulls {
		if out.Starts[i] = uint32(len(out.Data)); !null {
			s, err := p.parseString(b.At(i))
			if err != nil && b.refuse(i) {
				return i
			}
			out.Data = append(out.Data, s...)
		}
		out.Ends[i] = uint32(len(out.Data))
	}
	v.Strings = *out
	return -1
}

// TakesJSON reports whether, in a file of JSON, a cell of type t is a whole JSON value, where
// others are a string's content.
func TakesJSON(t value.Type) bool { return t.IsNested() || t.Kind == value.JSON }

// parseString returns a value of the Strings layout, valid until the next call.
func (p *Parser) parseString(text string) (string, error) {
	if !p.Within.JSON || !TakesJSON(p.Type) {
		return value.ParseLayoutString(text, p.Type)
	}
	if p.nested == nil {
		p.nested = &nestedParser{Conventions: p.Within.Nested(), exact: p.Exact, root: newPlainPart(p.Type)}
		p.nested.decoder = jsonvalue.Decoder{AnyCase: true, NoOtherKeys: p.Exact, Scalar: p.nested.scalar}
	}
	n := p.nested
	n.builder.Reset(n.builder.Bytes[:0])
	n.text = append(append(append(n.text[:0], text...), '\n'), make([]byte, 64)...)
	if _, err := n.read(n.root, 0); err != nil {
		return "", err
	}
	if p.Type.IsNested() {
		return view(n.builder.Bytes), nil
	}
	return value.Item(view(n.builder.Bytes)).Text(), nil
}

// A nestedParser reads the scalars inside a JSON value as it would read them in a column.
type nestedParser struct {
	Conventions
	exact   bool
	root    *plainPart
	scalars []*Parser

	decoder jsonvalue.Decoder
	builder value.Builder
	text    []byte
}

func (n *nestedParser) scalar(b *value.Builder, text string, t value.Type) error {
	at := slices.IndexFunc(n.scalars, func(p *Parser) bool { return p.Type == t })
	if at < 0 {
		at, n.scalars = len(n.scalars), append(n.scalars, &Parser{Type: t, Exact: n.exact, Spelling: n.Spellings(t)[0]})
	}
	p := n.scalars[at]
	switch t.Layout() {
	case value.Ints:
		i, err := p.parseInt(text)
		b.Int(i)
		return err
	case value.Floats:
		f, err := p.parseFloat(text)
		b.Float(f)
		return err
	}
	return b.Parse(text, t)
}

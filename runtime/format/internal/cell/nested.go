package cell

import (
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/jsonvalue"
	"github.com/rddc/rddc/runtime/value"
)

// buildStrings converts the cells of a BLOB, a JSON or a nested type.
func (b *Builder) buildStrings(p *Parser, v *column.Vector) int {
	out, parse := &b.strings, p.parseString
	if b.JSON {
		parse = p.parseJSON
	}
	out.Starts, out.Ends, out.Data = resize(out.Starts, b.Len()), resize(out.Ends, b.Len()), out.Data[:0]
	for i, null := range b.Nulls {
		if out.Starts[i] = uint32(len(out.Data)); !null {
			var err error
			if p.Within.JSON && p.Type.IsNested() {
				out.Data, err = p.nestedParser().append(out.Data, b.Data[:cap(b.Data)], int(b.Starts[i]))
			} else {
				var s string
				s, err = parse(b.At(i))
				out.Data = append(out.Data, s...)
			}
			if err != nil && b.refuse(i) {
				return i
			}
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
	return p.parseJSON(text)
}

// parseJSON is parseString for a whole JSON value.
func (p *Parser) parseJSON(text string) (string, error) {
	n := p.nestedParser()
	p.scratch = jsontoken.Pad(p.scratch, text)
	var err error
	if n.value, err = n.append(n.value[:0], p.scratch, 0); err != nil || p.Type.IsNested() {
		return view(n.value), err
	}
	return value.Item(view(n.value)).Text(), nil
}

func (p *Parser) nestedParser() *nestedParser {
	if p.nested == nil {
		p.nested = newNestedParser(p)
	}
	return p.nested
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
	value   []byte // for parseString
}

func newNestedParser(p *Parser) *nestedParser {
	n := &nestedParser{Conventions: p.Within.Nested(), exact: p.Exact, root: newPlainPart(p.Type)}
	n.decoder = jsonvalue.Decoder{AnyCase: true, NoOtherKeys: p.Exact, Scalar: n.scalar}
	return n
}

// append encodes the value at a position of a checked and padded text. If it fails it adds nothing.
func (n *nestedParser) append(out, text []byte, at int) ([]byte, error) {
	n.text = text
	n.builder.Reset(out)
	if _, err := n.read(n.root, at); err != nil {
		return out, err
	}
	return n.builder.Bytes, nil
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

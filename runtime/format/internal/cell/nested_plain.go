package cell

import (
	"strings"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/value"
)

// A plainPart reads one part of a nested value in one pass, if it is in its plainest
// spelling: an object's keys are those of the fields, in their order. The rest is left to
// the Decoder, which defines the meaning.
type plainPart struct {
	t       value.Type
	key     string       // with its quotes, if it is a field
	largest int64        // if it is an integer, and else negative
	parts   []*plainPart // its fields, or its element
}

func newPlainPart(t value.Type) *plainPart {
	p := &plainPart{t: t, largest: -1}
	switch {
	case t.IsInteger():
		p.largest = largest(t)
	case t.Kind == value.List:
		p.parts = []*plainPart{newPlainPart(t.Elem())}
	case t.Kind == value.Struct && !t.IsTuple():
		for _, field := range t.Fields() {
			part := newPlainPart(field.Type)
			part.key, p.parts = string(value.AppendJSONString(nil, field.Name)), append(p.parts, part)
		}
	}
	return p
}

// read adds the value at a position of the checked text, and returns its end.
func (n *nestedParser) read(p *plainPart, at int) (int, error) {
	text := n.text
	switch first, kind := text[at], p.t.Kind; {
	case kind == value.Varchar && first == '"':
		if end, how := jsontoken.SkipString(text, at); how == jsontoken.Quoted {
			n.builder.Text(view(text[at+1 : end-1]))
			return end, nil
		}
	case kind == value.Boolean && min(first^'t', first^'f') == 0:
		n.builder.Int(int64(jsontoken.Truth(first)))
		return at + len("false") - jsontoken.Truth(first), nil
	case first-'0' <= 9 || first == '-' && text[at+1] != 'I':
		if end := jsontoken.SkipNumber(text, at); n.readNumber(p, text[at:end]) {
			return end, nil
		}
	case p.parts != nil && (first == '[' && kind == value.List || first == '{' && kind == value.Struct):
		mark := n.builder.Mark()
		if end, err := n.readParts(p, at); end > 0 || err != nil {
			return end, err
		}
		n.builder.Undo(mark)
	}
	v := jsontoken.ValueAt(text, at)
	return v.End, n.decoder.Decode(&n.builder, text, v, p.t)
}

// readParts returns 0 if the array or object is not plain.
func (n *nestedParser) readParts(p *plainPart, at int) (_ int, err error) {
	text := n.text
	n.builder.Open()
	at = jsontoken.SkipSpace(text, at+1)
	for i := 0; p.t.Kind == value.List && text[at] != ']' || p.t.Kind == value.Struct && i < len(p.parts); i++ {
		part := p.parts[min(i, len(p.parts)-1)]
		if part.key != "" {
			if !strings.HasPrefix(view(text[at:]), part.key) {
				n.builder.Null()
				continue
			}
			at = jsontoken.SkipSpace(text, jsontoken.SkipSpace(text, at+len(part.key))+len(":"))
		}
		if at, err = n.read(part, at); err != nil {
			return 0, err
		}
		if at = jsontoken.SkipSpace(text, at); text[at] == ',' {
			at = jsontoken.SkipSpace(text, at+1)
		}
	}
	if text[at]|0x20 != '}' {
		return 0, nil
	}
	n.builder.Close()
	return at + 1, nil
}

func (n *nestedParser) readNumber(p *plainPart, token []byte) bool {
	if p.t.Kind == value.Double {
		f, ok := plainDouble(token, '.')
		if ok {
			n.builder.Float(f)
		}
		return ok
	}
	digits, scale := longNumber(token, '.'^'0')
	ok := scale == 0 && max(digits, -digits) <= p.largest
	if ok {
		n.builder.Int(digits)
	}
	return ok
}

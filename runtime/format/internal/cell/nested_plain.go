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
	t     value.Type
	key   string       // with its quotes, if it is a field
	parts []*plainPart // its fields, or its element
}

func newPlainPart(t value.Type) *plainPart {
	p := &plainPart{t: t}
	switch {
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
	if opener := n.text[at]; p.parts != nil && (opener == '[') == (p.t.Kind == value.List) && opener|0x20 == '{' {
		mark := n.builder.Mark()
		if end, err := n.readParts(p, at); end > 0 || err != nil {
			return end, err
		}
		n.builder.Undo(mark)
	}
	end, kind := jsontoken.SkipValue(n.text, at, 0)
	switch token := n.text[at:end]; {
	case kind == jsontoken.Quoted && p.t.Kind == value.Varchar:
		n.builder.Text(view(token[1 : len(token)-1]))
	case kind != jsontoken.Bare || !n.readBare(&p.t, token):
		return end, n.decoder.Decode(&n.builder, n.text, jsontoken.Value{Start: at, End: end, Kind: kind}, p.t)
	}
	return end, nil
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

func (n *nestedParser) readBare(t *value.Type, token []byte) bool {
	if t.Kind == value.Boolean && (token[0] == 't' || token[0] == 'f') {
		n.builder.Int(int64(len("false") - len(token)))
		return true
	}
	digits, scale := longNumber(token, '.'^'0')
	switch size := max(digits, -digits); {
	case t.IsInteger() && scale == 0 && size <= largest(*t):
		n.builder.Int(digits)
	case t.Kind == value.Double && scale != notPlain && size <= 1<<53:
		n.builder.Float(float64(digits) / float64(value.Pow10(int(scale))))
	default:
		return false
	}
	return true
}

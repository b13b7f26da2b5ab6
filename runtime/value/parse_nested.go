package value

import (
	"slices"
	"strings"
)

// ParseNested reads a list, a struct or a map of type t as CAST does, and adds it to b:
// [1, 2], {a: 1, 'b': x}, (1, x) or {k=v}. If lenient, as for TRY_CAST, a part that is not
// of its type becomes NULL. After an error, b is as it was.
func ParseNested(b *Builder, s string, t Type, lenient bool) error {
	mark := b.Mark()
	err := nestedParser{b, lenient}.nested(trimmed(s).rest, t)
	if err != nil {
		b.Undo(mark)
	}
	return err
}

type nestedParser struct {
	*Builder
	lenient bool
}

func (p nestedParser) nested(s string, t Type) (err error) {
	if len(s) < 2 {
		return ErrSyntax
	}
	brackets := s[:1] + s[len(s)-1:]
	parts, ok := splitParts(s[1 : len(s)-1])
	p.Open()
	switch {
	case !ok:
		err = ErrSyntax
	case brackets == "[]" && t.Kind == List:
		for i := 0; i < len(parts) && err == nil; i++ {
			err = p.part(parts[i], t.Elem())
		}
	case brackets == "{}" && t.Kind == Map:
		err = p.entries(parts, t)
	case brackets == "{}" && t.Kind == Struct:
		if parts, err = inFieldOrder(parts, t); err == nil {
			err = p.fields(parts, t)
		}
	case brackets == "()" && t.Kind == Struct:
		if len(parts) == 2 && parts[1] == "" && len(t.Fields()) == 1 {
			parts = parts[:1]
		}
		err = p.fields(parts, t)
	default:
		err = ErrSyntax
	}
	if err != nil {
		return err
	}
	if n := p.Close(); t.Kind == Map && !n.HasProperKeys() {
		return ErrSyntax
	}
	return nil
}

func (p nestedParser) fields(parts []string, t Type) error {
	if len(parts) > len(t.Fields()) {
		return ErrSyntax
	}
	for i, f := range t.Fields() {
		if i >= len(parts) {
			p.Null()
		} else if err := p.part(parts[i], f.Type); err != nil {
			return err
		}
	}
	return nil
}

func inFieldOrder(members []string, t Type) ([]string, error) {
	parts := slices.Repeat([]string{"NULL"}, len(t.Fields()))
	for _, member := range members {
		name, part, found, _ := cutPart(member, ':')
		i := t.FieldNamed(unquote(name))
		if !found || i < 0 {
			return nil, ErrSyntax
		}
		parts[i] = trimmed(part).rest
	}
	return parts, nil
}

func (p nestedParser) entries(entries []string, t Type) error {
	for _, entry := range entries {
		key, part, found, _ := cutPart(entry, '=')
		if !found {
			return ErrSyntax
		}
		p.Open()
		if err := p.fields([]string{key, trimmed(part).rest}, t.Elem()); err != nil {
			return err
		}
		p.Close()
	}
	return nil
}

func (p nestedParser) part(s string, t Type) (err error) {
	switch {
	case isWord(s, "null"):
		p.Null()
	case t.IsNested():
		err = ParseNested(p.Builder, unquote(s), t, p.lenient)
	default:
		err = p.Parse(unquote(s), t)
	}
	if err != nil && p.lenient {
		p.Null()
		return nil
	}
	return err
}

// Parse reads s as CAST does and adds it, or else adds nothing.
func (b *Builder) Parse(s string, t Type) error {
	switch {
	case t.IsNested():
		return ParseNested(b, s, t, false)
	case t.Kind == Varchar:
		b.Text(s)
	case t.Layout() == Ints:
		n, err := ParseLayoutInt(s, t)
		if err != nil {
			return err
		}
		b.Int(n)
	default:
		v, err := Parse(s, t)
		if err != nil {
			return err
		}
		b.Value(v, t)
	}
	return nil
}

// HasProperKeys reports whether the keys of a map are all different, and none is NULL.
func (n Nested) HasProperKeys() bool {
	keys := make([]Item, 0, 16)
	for _, entry := range n.All() {
		if entry.IsNull() {
			return false
		}
		keys = append(keys, entry.Nested().At(0).Canonical())
	}
	slices.Sort(keys)
	return !slices.Contains(keys, NullItem) && len(slices.Compact(keys)) == n.Len()
}

// splitParts splits at the commas that are outside quotes and brackets.
func splitParts(s string) (parts []string, ok bool) {
	for more := trimmed(s).rest != ""; more; {
		var part string
		if part, s, more, ok = cutPart(s, ','); !ok {
			return nil, false
		}
		parts = append(parts, part)
	}
	return parts, true
}

// cutPart is like strings.Cut for a separator that is outside quotes and brackets. It
// trims the part, and ok says whether all that opens in it closes.
func cutPart(s string, separator byte) (part, rest string, found, ok bool) {
	depth, quote := 0, byte(0)
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && (quote != 0 || escapesQuote(s[i:])):
			i++
		case c == quote && quote != 0:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '[' || c == '{' || c == '(':
			depth++
		case (c == ']' || c == '}' || c == ')') && depth > 0:
			depth--
		case c == separator && depth == 0:
			return trimmed(s[:i]).rest, s[i+1:], true, true
		}
	}
	return trimmed(s).rest, "", false, depth == 0 && quote == 0
}

func escapesQuote(s string) bool { return strings.HasPrefix(s, `\'`) || strings.HasPrefix(s, `\"`) }

// unquote removes the quotes and escapes that are outside brackets.
func unquote(s string) string {
	if !strings.ContainsAny(s, `'"`) || strings.ContainsAny(s[:1], "[{(") {
		return s
	}
	text, quote := make([]byte, 0, len(s)), byte(0)
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s) && (quote != 0 || escapesQuote(s[i:])):
			i++
			text = append(text, s[i])
		case c == quote && quote != 0:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		default:
			text = append(text, c)
		}
	}
	return viewOf(text)
}

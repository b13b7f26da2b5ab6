package value

import "strings"

// ParseType undoes [Type.String]. It reads no other spelling.
func ParseType(s string) (Type, error) {
	in := scanner{s}
	if t, ok := in.takeType(0); ok && t.String() == s {
		return t, nil
	}
	return Type{}, ErrSyntax
}

// MustType is [ParseType] for generated code.
func MustType(s string) Type {
	if known, ok := shapes.Load(s); ok {
		return Type{Kind: known.(*shape).kind, shape: known.(*shape)}
	}
	t, err := ParseType(s)
	if err != nil {
		panic("value: no type " + s)
	}
	return t
}

// takeType is lax: ParseType checks what it gives by spelling it again.
func (in *scanner) takeType(depth int) (t Type, ok bool) {
	switch {
	case depth > MaxDepth:
	case in.takeWord("DECIMAL("):
		precision, _ := in.takeInt(1, 2)
		in.take(',')
		scale, _ := in.takeInt(1, 2)
		t, ok = DecimalOf(int(precision), int(scale)), in.take(')') && max(scale, 1) <= precision && precision <= MaxDigits
	case in.takeWord("STRUCT("):
		t, ok = in.takeFields(depth, true)
	case in.takeWord("TUPLE("):
		t, ok = in.takeFields(depth, false)
	case in.takeWord("MAP("):
		if t, ok = in.takeFields(depth, false); ok && len(t.Fields()) == 2 {
			t = MapOf(t.ItemType(0), t.ItemType(1))
		}
	default:
		name := in.takeWhile(func(c byte) bool { return inName(c) || c == ' ' })
		for kind := range List {
			if kindNames[kind] == name {
				t.Kind, ok = kind, true
			}
		}
	}
	for ok && in.takeWord("[]") {
		t, ok = ListOf(t), t.Depth() < MaxDepth
	}
	return t, ok
}

func (in *scanner) takeFields(depth int, named bool) (Type, bool) {
	var fields []Field
	for !in.take(')') {
		var name string
		if in.takeWord(", "); named {
			name = in.takeName()
		}
		t, ok := in.takeType(depth + 1)
		if !ok {
			return t, false
		}
		fields = append(fields, Field{name, t})
	}
	t := StructOf(fields...)
	return t, t.Depth() <= MaxDepth
}

// takeName reads what quoteName gave, and a space.
func (in *scanner) takeName() string {
	name := in.takeWhile(inName)
	var pieces []string
	for in.take('"') {
		pieces = append(pieces, in.takeWhile(func(c byte) bool { return c != '"' }))
		in.take('"')
	}
	in.take(' ')
	return name + strings.Join(pieces, `"`)
}

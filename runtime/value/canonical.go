package value

import "math"

// HasTwins reports whether t is a nested type of which equal values may differ in their
// bytes, as 0.0 does from -0.0 and 1 month from 30 days. Such values are compared,
// hashed and sorted in their canonical form.
func (t Type) HasTwins() bool {
	return t.IsNested() && t.Contains(func(part Type) bool { return part.IsFloat() || part.Kind == Interval })
}

// Canonical returns a nested value in the form that all values equal to it share. That
// is nearly always the value itself.
func Canonical(nested string) string {
	if isCanonical(Nested(nested)) {
		return nested
	}
	var b Builder
	return string(b.canonical(Nested(nested)))
}

// Canonical is like the function of that name.
func (it Item) Canonical() Item {
	if it[0]-nestedMark > spanMark-nestedMark { // a text, an integer or NULL, which is decided inline
		return it
	}
	return it.canonical()
}

func (it Item) canonical() Item {
	if it.isCanonical() {
		return it
	}
	var b Builder
	b.Open()
	b.canonicalItem(it)
	return b.Close().At(0)
}

func isCanonical(n Nested) bool {
	for _, it := range n.All() {
		if !it.isCanonical() {
			return false
		}
	}
	return true
}

func (it Item) isCanonical() bool {
	switch it[0] {
	case nestedMark:
		return isCanonical(it.Nested())
	case floatMark:
		return math.Float64bits(it.Float()) != signBit
	case spanMark:
		return it.word(17) == 0
	}
	return true
}

func (b *Builder) canonical(n Nested) Nested {
	b.Open()
	for _, it := range n.All() {
		b.canonicalItem(it)
	}
	return b.Close()
}

func (b *Builder) canonicalItem(it Item) {
	switch {
	case it[0] == nestedMark:
		b.canonical(it.Nested())
	case it.isCanonical():
		b.Item(it)
	case it[0] == floatMark:
		b.Float(0)
	default: // an interval, which keeps its normal length alone
		b.added(append(append(b.Bytes, it[:17]...), make([]byte, 8)...))
	}
}

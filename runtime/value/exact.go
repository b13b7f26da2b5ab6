package value

import "strings"

// ParseExact is Parse for a value that must not change on the way: it refuses
// digits that the type would round off, and a time of day in a date.
func ParseExact(s string, t Type) (any, error) {
	switch {
	case t.IsInteger(), t.IsUnsigned(), t.Kind == Decimal:
		_, fraction, _ := strings.Cut(strings.TrimSpace(s), ".")
		if strings.ContainsAny(s, "eE") || len(strings.TrimRight(fraction, "0")) > int(t.Scale) {
			return nil, ErrRange
		}
	case t.Kind == Date:
		if m, err := ParseTimestamp(s); err == nil {
			if _, clock := m.Split(); clock != 0 {
				return nil, ErrRange
			}
		}
	}
	return Parse(s, t)
}

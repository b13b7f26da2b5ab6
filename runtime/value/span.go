package value

// spanOf returns the interval with the given fields, and whether they fit one.
func spanOf(months, days, micros Int128) (Span, bool) {
	s := Span{Months: int32(months.Lo), Days: int32(days.Lo), Micros: int64(micros.Lo)}
	return s, Widen(int64(s.Months)) == months && Widen(int64(s.Days)) == days && Widen(s.Micros) == micros
}

// Plus returns s + n*t field by field, and whether every field fits.
func (s Span) Plus(n int64, t Span) (sum Span, ok bool) {
	field := func(a, b int64) Int128 {
		sum, _ := Widen(a).Add(Product(n, b))
		return sum
	}
	return spanOf(field(int64(s.Months), int64(t.Months)), field(int64(s.Days), int64(t.Days)), field(s.Micros, t.Micros))
}

// Normal returns the number by which intervals compare, hash and sort: the
// length of s in microseconds. So 1 month equals 30 days.
func (s Span) Normal() Int128 {
	length, _ := Product(int64(s.Months)*DaysPerMonth+int64(s.Days), MicrosPerDay).Add(Widen(s.Micros))
	return length
}

// Bits packs s into two words, as columns store it.
func (s Span) Bits() Int128 {
	return Int128{Lo: uint64(uint32(s.Months))<<32 | uint64(uint32(s.Days)), Hi: s.Micros}
}

// SpanFromBits undoes [Span.Bits].
func SpanFromBits(b Int128) Span {
	return Span{Months: int32(b.Lo >> 32), Days: int32(b.Lo), Micros: b.Hi}
}

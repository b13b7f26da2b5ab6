package value

// IsUnsigned reports whether t is one of the unsigned integer types.
func (t Type) IsUnsigned() bool { return UTinyInt <= t.Kind && t.Kind <= UBigInt }

// Bits returns the width of the integer or float type t.
func (t Type) Bits() int {
	switch {
	case t.Kind <= BigInt:
		return 8 << (t.Kind - TinyInt)
	case t.Kind <= Double:
		return 32 << (t.Kind - Float)
	}
	return 8 << (t.Kind - UTinyInt)
}

// Holds reports whether n is a value of the signed or unsigned integer type t.
func (t Type) Holds(n int64) bool {
	if t.Kind > BigInt {
		return n >= 0 && n>>t.Bits() == 0
	}
	spare := uint(64-8<<(t.Kind-TinyInt)) & 63
	return n<<spare>>spare == n
}

package value

// Bits returns the width of the integer type t.
func (t Type) Bits() int { return 8 << (t.Kind - TinyInt) }

// Holds reports whether n is a value of the integer type t.
func (t Type) Holds(n int64) bool {
	spare := uint(64-t.Bits()) & 63
	return n<<spare>>spare == n
}

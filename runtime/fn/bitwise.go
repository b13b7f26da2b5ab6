package fn

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/value"
)

// These serve every integer type: narrower operands are widened on the way in,
// and the result is narrowed on the way out.

// BitAnd returns a & b.
func BitAnd(a, b int64) int64 { return a & b }

// BitOr returns a | b.
func BitOr(a, b int64) int64 { return a | b }

// BitXor returns a ^ b.
func BitXor(a, b int64) int64 { return a ^ b }

// BitNot returns a with each bit flipped.
func BitNot(a int64) int64 { return ^a }

// ShiftLeft returns a << n. It fails if either is negative or the result does not fit t.
func ShiftLeft(a, n int64, t value.Type) int64 {
	switch {
	case a < 0 || n < 0:
		panic(errorf("cannot shift left with a negative operand: %d << %d", a, n))
	case a != 0 && n >= int64(t.Bits()-bits.Len64(uint64(a))):
		panic(overflowf(t, "%d << %d", a, n))
	}
	return a << n
}

// ShiftRight returns a >> n, or 0 if n is not the position of one of t's bits.
func ShiftRight(a, n int64, t value.Type) int64 {
	if n < 0 || n >= int64(t.Bits()) {
		return 0
	}
	return a >> n
}

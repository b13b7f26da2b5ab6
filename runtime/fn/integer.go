package fn

import (
	"fmt"
	"math/bits"

	"github.com/rddc/rddc/runtime/value"
)

type signed interface{ int8 | int16 | int32 | int64 }

func typeOf[T signed]() value.Type {
	switch any(T(0)).(type) {
	case int8:
		return tinyInt
	case int16:
		return smallInt
	case int32:
		return integer
	}
	return bigInt
}

// badInts is an operation on two integers that has no answer.
type badInts[T signed] struct {
	a  T
	op string
	b  T
}

func (badInts[T]) fromQuery() {}

func (e badInts[T]) Error() string {
	if e.b == 0 {
		return fmt.Sprintf("division by zero: %d %s 0", e.a, e.op)
	}
	return overflowf(typeOf[T](), "%d %s %d", e.a, e.op, e.b).Error()
}

// badInt is an operation on one integer whose answer does not fit.
type badInt[T signed] struct {
	op string
	a  T
}

func (badInt[T]) fromQuery() {}

func (e badInt[T]) Error() string { return overflowf(typeOf[T](), "%s(%d)", e.op, e.a).Error() }

func add[T signed](a, b T) T {
	sum := a + b
	if (sum^a)&(sum^b) < 0 {
		panic(badInts[T]{a, "+", b})
	}
	return sum
}

func sub[T signed](a, b T) T {
	difference := a - b
	if (a^b)&(difference^a) < 0 {
		panic(badInts[T]{a, "-", b})
	}
	return difference
}

func mul[T int8 | int16 | int32](a, b T) T {
	product := int64(a) * int64(b)
	if int64(T(product)) != product {
		panic(badInts[T]{a, "*", b})
	}
	return T(product)
}

// In the four that follow, only the least value is negative both as a and as -a.

func div[T signed](a, b T) T {
	if b == 0 || b == -1 && a&-a < 0 {
		panic(badInts[T]{a, "//", b})
	}
	return a / b
}

func mod[T signed](a, b T) T {
	if b == 0 || b == -1 && a&-a < 0 {
		panic(badInts[T]{a, "%", b})
	}
	return a % b
}

func neg[T signed](a T) T {
	if a&-a < 0 {
		panic(badInt[T]{"-", a})
	}
	return -a
}

func abs[T signed](a T) T {
	if a&-a < 0 {
		panic(badInt[T]{"abs", a})
	}
	return max(a, -a)
}

// AddInt8 returns a + b, and fails on overflow.
func AddInt8(a, b int8) int8 { return add(a, b) }

// AddInt16 returns a + b, and fails on overflow.
func AddInt16(a, b int16) int16 { return add(a, b) }

// AddInt32 returns a + b, and fails on overflow.
func AddInt32(a, b int32) int32 { return add(a, b) }

// AddInt64 returns a + b, and fails on overflow.
func AddInt64(a, b int64) int64 { return add(a, b) }

// SubInt8 returns a - b, and fails on overflow.
func SubInt8(a, b int8) int8 { return sub(a, b) }

// SubInt16 returns a - b, and fails on overflow.
func SubInt16(a, b int16) int16 { return sub(a, b) }

// SubInt32 returns a - b, and fails on overflow.
func SubInt32(a, b int32) int32 { return sub(a, b) }

// SubInt64 returns a - b, and fails on overflow.
func SubInt64(a, b int64) int64 { return sub(a, b) }

// MulInt8 returns a * b, and fails on overflow.
func MulInt8(a, b int8) int8 { return mul(a, b) }

// MulInt16 returns a * b, and fails on overflow.
func MulInt16(a, b int16) int16 { return mul(a, b) }

// MulInt32 returns a * b, and fails on overflow.
func MulInt32(a, b int32) int32 { return mul(a, b) }

// MulInt64 returns a * b, and fails on overflow.
func MulInt64(a, b int64) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if int64(hi)-a>>63&b-b>>63&a != int64(lo)>>63 {
		panic(badInts[int64]{a, "*", b})
	}
	return int64(lo)
}

// DivInt8 returns a / b, truncated, and fails on overflow or a zero b.
func DivInt8(a, b int8) int8 { return div(a, b) }

// DivInt16 returns a / b, truncated, and fails on overflow or a zero b.
func DivInt16(a, b int16) int16 { return div(a, b) }

// DivInt32 returns a / b, truncated, and fails on overflow or a zero b.
func DivInt32(a, b int32) int32 { return div(a, b) }

// DivInt64 returns a / b, truncated, and fails on overflow or a zero b.
func DivInt64(a, b int64) int64 { return div(a, b) }

// ModInt8 returns a % b, and fails where division does.
func ModInt8(a, b int8) int8 { return mod(a, b) }

// ModInt16 returns a % b, and fails where division does.
func ModInt16(a, b int16) int16 { return mod(a, b) }

// ModInt32 returns a % b, and fails where division does.
func ModInt32(a, b int32) int32 { return mod(a, b) }

// ModInt64 returns a % b, and fails where division does.
func ModInt64(a, b int64) int64 { return mod(a, b) }

// NegInt8 returns -a, and fails on overflow.
func NegInt8(a int8) int8 { return neg(a) }

// NegInt16 returns -a, and fails on overflow.
func NegInt16(a int16) int16 { return neg(a) }

// NegInt32 returns -a, and fails on overflow.
func NegInt32(a int32) int32 { return neg(a) }

// NegInt64 returns -a, and fails on overflow.
func NegInt64(a int64) int64 { return neg(a) }

// AbsInt8 returns the magnitude of a, and fails on overflow.
func AbsInt8(a int8) int8 { return abs(a) }

// AbsInt16 returns the magnitude of a, and fails on overflow.
func AbsInt16(a int16) int16 { return abs(a) }

// AbsInt32 returns the magnitude of a, and fails on overflow.
func AbsInt32(a int32) int32 { return abs(a) }

// AbsInt64 returns the magnitude of a, and fails on overflow.
func AbsInt64(a int64) int64 { return abs(a) }

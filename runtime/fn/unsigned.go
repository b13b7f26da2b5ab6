package fn

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/value"
)

// Unsigned applies an operator to two values of the unsigned type t, held as UBIGINTs.
// It fails if the result does not fit t.
func Unsigned(x, y value.Int128, operator string, t value.Type) value.Int128 {
	a, b := x.Lo, y.Lo
	var result, excess uint64
	switch operator {
	case "+":
		result, excess = bits.Add64(a, b, 0)
	case "-":
		result, excess = bits.Sub64(a, b, 0)
	case "*":
		excess, result = bits.Mul64(a, b)
	case "//", "%":
		if b == 0 {
			Failf("division by zero: %d %s 0", a, operator)
		}
		if result = a % b; operator == "//" {
			result = a / b
		}
	case "&":
		result = a & b
	case "|":
		result = a | b
	case "xor":
		result = a ^ b
	case ">>":
		result = a >> b
	case "<<":
		result = a << b
		excess = a ^ result>>b
	}
	if excess|result>>t.Bits() != 0 {
		panic(overflowf(t, "%d %s %d", a, operator, b))
	}
	return value.Int128{Lo: result}
}

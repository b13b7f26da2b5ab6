package ir

import "github.com/rddc/rddc/runtime/fn"

var unsignedTypes = []Type{UTinyInt, USmallInt, UInteger, UBigInt}

var unsignedFunctions = []*function{
	define("+ - * // % mod & | xor << >>", "As for signed integers. A result below zero is an overflow.",
		forTypes(unsignedTypes, func(t Type) overload { return rule(unsignedOperator, t, t, t) })...),
	define("//", "Divides, truncating.", rule(wholeQuotient, BigInt, UBigInt, BigInt), rule(wholeQuotient, BigInt, BigInt, UBigInt)),
	define("abs", "The number itself.", unchanged(unsignedTypes...)...),
}

func unsignedOperator(s site) (Expr, error) {
	t := s.args[0].Type()
	if s.name = s.written; s.name == "mod" {
		s.name = "%"
	}
	return fromUBigInt(s.aligned(UBigInt).call(Func{Impl: fn.Unsigned}, UBigInt, s.name, t), t), nil
}

// wholeQuotient divides where DuckDB has a HUGEINT. With a constant that is not negative, it needs no sign.
func wholeQuotient(s site) (Expr, error) {
	for _, arg := range s.args {
		if c, ok := convert(arg, UBigInt).(*Const); ok && arg.Type() == BigInt && c.Value != nil {
			return unsignedOperator(s.aligned(UBigInt))
		}
	}
	return s.resolve("//", s.aligned(BigInt).args...)
}

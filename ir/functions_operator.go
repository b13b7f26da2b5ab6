package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
)

var operators = []*function{
	define("+", "Adds; overflow is an error. An INTEGER added to a DATE counts days. Alone, gives its operand.", slices.Concat([]overload{
		checked(fn.AddInt8), checked(fn.AddInt16), checked(fn.AddInt32), checked(fn.AddInt64),
		infix("+", fn.AddFloat32), infix("+", fn.AddFloat64),
		decimalSum(fn.AddDecimal, fn.AddWide, fn.AddWideChecked),
		checked(fn.AddDays), checked(fn.AddDays).swapped(),
		checked(fn.AddInterval), checked(fn.AddInterval).swapped(),
		checked(fn.AddInterval).from(Date), checked(fn.AddInterval).from(Date).swapped(),
		checked(fn.AddIntervals),
	}, unchanged(TinyInt, SmallInt, Integer, BigInt, Float, Double, anyDecimal))...),
	define("-", "Subtracts or negates; overflow is an error. The difference of two DATEs counts days.",
		checked(fn.SubInt8), checked(fn.SubInt16), checked(fn.SubInt32), checked(fn.SubInt64),
		infix("-", fn.SubFloat32), infix("-", fn.SubFloat64),
		decimalSum(fn.SubDecimal, fn.SubWide, fn.SubWideChecked),
		checked(fn.SubDays), total(fn.SubDates), checked(fn.SubTimestamps),
		checked(fn.SubInterval), checked(fn.SubInterval).from(Date), checked(fn.SubIntervals),
		checked(fn.NegInt8), checked(fn.NegInt16), checked(fn.NegInt32), checked(fn.NegInt64),
		total(fn.NegFloat32), total(fn.NegFloat64), decimalUnary(fn.NegDecimal, fn.NegWide), checked(fn.NegInterval)),
	define("*", "Multiplies; overflow is an error. A product of DECIMALs of up to 18 digits has at most 18, unless its scale is 18 or more.",
		checked(fn.MulInt8), checked(fn.MulInt16), checked(fn.MulInt32), checked(fn.MulInt64),
		infix("*", fn.MulFloat32), infix("*", fn.MulFloat64),
		rule(decimalProduct, anyDecimal, anyDecimal, anyDecimal),
		checked(fn.MulInterval), checked(fn.MulInterval).swapped(),
		checked(fn.ScaleInterval), checked(fn.ScaleInterval).swapped()),
	define("/", "Divides in floating point, integers and DECIMALs too. A number over zero is infinite or NaN.",
		infix("/", fn.QuoFloat32), infix("/", fn.QuoFloat64), checked(fn.DivInterval)),
	define("//", "Divides, truncating if both operands are integers; also spelt DIV. A zero divisor is an error.",
		checked(fn.DivInt8), checked(fn.DivInt16), checked(fn.DivInt32), checked(fn.DivInt64),
		checked(fn.DivFloat32), checked(fn.DivFloat64)),
	define("% mod", "The remainder, with the sign of the dividend. A zero divisor is an error, or gives NaN for floats.",
		checked(fn.ModInt8), checked(fn.ModInt16), checked(fn.ModInt32), checked(fn.ModInt64),
		total(fn.ModFloat32), total(fn.ModFloat64), rule(decimalRemainder, anyDecimal, anyDecimal, anyDecimal)),
	define("&", "Bitwise and.", bitwise(2, Func{Impl: fn.BitAnd, Infix: "&", Total: true})...),
	define("|", "Bitwise or.", bitwise(2, Func{Impl: fn.BitOr, Infix: "|", Total: true})...),
	define("xor", "Bitwise exclusive or.", bitwise(2, Func{Impl: fn.BitXor, Infix: "^", Total: true})...),
	define("~", "Flips each bit. Between texts, `regexp_matches`.", append(bitwise(1, Func{Impl: fn.BitNot, Total: true}), matching)...),
	define("<<", "Shifts left. Overflow and negative operands are errors.", shift(Func{Impl: fn.ShiftLeft})...),
	define(">>", "Shifts right, keeping the sign. A count that is negative or past the type's width gives 0.", shift(Func{Impl: fn.ShiftRight, Total: true})...),
	define("||", "Joins its operands as text; NULL if either is.", rule(concatenate, Varchar, anyType, anyType)),
	define("like", "`text LIKE pattern [ESCAPE character]`. In the pattern, `%` is any text and `_` any one character.",
		like(fn.Like, fn.CompileLike)),
	define("ilike", "LIKE without regard to case.", like(fn.ILike, fn.CompileILike)),
}

var integerTypes = []Type{TinyInt, SmallInt, Integer, BigInt}

// forTypes returns an overload for each type.
func forTypes(types []Type, of func(Type) overload) []overload {
	overloads := make([]overload, len(types))
	for i, t := range types {
		overloads[i] = of(t)
	}
	return overloads
}

// unchanged returns overloads that give their one argument back.
func unchanged(types ...Type) []overload {
	return forTypes(types, func(t Type) overload {
		return rule(func(s site) (Expr, error) { return s.args[0], nil }, t, t)
	})
}

// inRoomy is the overload in which f, a function of BIGINTs or DOUBLEs whose
// result is known to fit, serves so many arguments of a smaller type t. Further
// parameters keep their types.
func inRoomy(t Type, count int, f Func, further []Type, static ...any) overload {
	bind := func(s site) (Expr, error) {
		args := slices.Clone(s.args)
		for i := range count {
			args[i] = convert(args[i], roomy(t))
		}
		return narrowed(s.with(args...).call(f, roomy(t), static...), t), nil
	}
	return rule(bind, t, append(slices.Repeat([]Type{t}, count), further...)...)
}

func bitwise(operands int, f Func) []overload {
	return forTypes(integerTypes, func(t Type) overload { return inRoomy(t, operands, f, nil) })
}

func shift(f Func) []overload {
	return forTypes(integerTypes, func(t Type) overload { return inRoomy(t, 2, f, nil, t) })
}

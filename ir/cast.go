package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// NewCast returns CAST(x AS to). It gives an undecided Param that type, and
// converts a constant at once. A string literal that does not convert is an
// error now; any other constant fails when the query runs, if it gets that far.
func NewCast(x Expr, to Type) (Expr, error) {
	from := x.Type()
	switch {
	case isUndecided(x):
		x.(*Param).T = to
		return x, nil
	case from == Unknown:
		return Null(to), nil
	case from == to:
		return settled(x), nil
	case !castable(from, to):
		return nil, typeErrorf("cannot cast %s to %s", from, to)
	case isTextLiteral(x):
		c, err := evaluate((&Cast{X: x, T: to}).Expand())
		if err != nil {
			return nil, typeErrorf("%v", err)
		}
		return c, nil
	}
	return convert(x, to), nil
}

// convert is NewCast for types that are known to have a cast.
func convert(x Expr, to Type) Expr {
	if x.Type() == to {
		return x
	}
	if x.Type() == JSON && to != Varchar { // a null in it gives NULL, as no Cast may
		return expandCast(x, to)
	}
	if to.IsNested() {
		return atOnce(&Cast{X: x, T: to})
	}
	return Fold(&Cast{X: x, T: to})
}

func castable(from, to Type) bool {
	if to != Varchar && from != Varchar && (!isBasic(from) || !isBasic(to)) {
		return castableOther(from, to)
	}
	number := func(t Type) bool { return t.IsNumeric() || t == Boolean }
	moment := func(t Type) bool { return t == Date || t == Timestamp }
	return from == to || from == Unknown || to != Unknown && (from == Varchar || to == Varchar || number(from) && number(to) || moment(from) && moment(to))
}

// Total reports whether the cast itself never fails.
func (c *Cast) Total() bool {
	for e := c.Expand(); e != c.X; {
		call, ok := e.(*Call)
		if !ok {
			break
		}
		if !call.Func.Total {
			return false
		}
		e = call.Args[0]
	}
	return true
}

// Expand returns the Call, or the few nested Calls around X, that do the cast.
func (c *Cast) Expand() Expr { return expandCast(c.X, c.T) }

func expandCast(x Expr, to Type) Expr {
	switch from := x.Type(); {
	case from == to:
		return x
	case from == Unknown:
		return Null(to)
	case !isBasic(from) || !isBasic(to):
		return expandOtherCast(x, to)
	case from == Varchar:
		return castFromText(x, to)
	case to == Varchar:
		return castToText(x)
	case from == Date:
		return checkedStep(fn.DateToTimestamp, x, to)
	case from == Timestamp:
		return step(fn.TimestampToDate, x, to)
	case from.IsFloat():
		return castFromFloat(x, to)
	case to.IsFloat():
		return castToFloat(x, to)
	case to == Boolean && isWide(from):
		return step(fn.WideToBool, x, to)
	case to == Boolean:
		return step(fn.Int64ToBool, inOneWord(x), to)
	case to.IsInteger():
		return castToInteger(x, to)
	}
	return castToDecimal(x, to)
}

// step returns one Call of a cast's expansion, of a function that never fails.
func step(impl any, x Expr, to Type, static ...any) Expr {
	return site{name: "cast", args: []Expr{x}}.call(Func{Impl: impl, Total: true}, to, static...)
}

// checkedStep is like step for a function that may fail.
func checkedStep(impl any, x Expr, to Type, static ...any) Expr {
	return site{name: "cast", args: []Expr{x}}.call(Func{Impl: impl}, to, static...)
}

// These hold a Go function for each kind that has one.
var (
	toInt64 = map[Type]any{
		Boolean: fn.BoolToInt64, TinyInt: fn.Int8ToInt64, SmallInt: fn.Int16ToInt64, Integer: fn.Int32ToInt64,
	}
	fromInt64   = map[Type]any{TinyInt: fn.Int64ToInt8, SmallInt: fn.Int64ToInt16, Integer: fn.Int64ToInt32}
	knownToFit  = map[Type]any{TinyInt: fn.AsInt8, SmallInt: fn.AsInt16, Integer: fn.AsInt32, Float: fn.AsFloat32}
	plainToText = map[Type]any{
		Boolean: fn.BoolToText, Float: fn.Float32ToText, Double: fn.Float64ToText,
		Date: fn.DateToText, Timestamp: fn.TimestampToText, Interval: fn.IntervalToText,
	}
	plainFromText = map[Type]any{
		Boolean: fn.TextToBool, Date: fn.TextToDate, Timestamp: fn.TextToTimestamp, Interval: fn.TextToInterval,
	}
)

// inOneWord returns a Boolean, integer or narrow decimal as a Go int64.
func inOneWord(x Expr) Expr {
	if impl, ok := toInt64[x.Type()]; ok {
		return step(impl, x, BigInt)
	}
	return x
}

// inTwoWords returns a Boolean, integer or decimal as a Go Int128.
func inTwoWords(x Expr) Expr {
	if isWide(x.Type()) {
		return x
	}
	return step(fn.Widen, inOneWord(x), widest(scaleOf(x)))
}

// narrowed returns x, which is known to fit, in the smaller Go type of t.
func narrowed(x Expr, t Type) Expr {
	if impl, ok := knownToFit[t]; ok {
		return step(impl, x, t)
	}
	if isWide(x.Type()) && !isWide(t) {
		return step(fn.AsInt64, x, t)
	}
	return x
}

// roomy returns the type in which a result of type t is made before it is narrowed.
func roomy(t Type) Type {
	switch {
	case t.IsInteger():
		return BigInt
	case t.IsFloat():
		return Double
	case isWide(t):
		return t
	}
	return widest(int(t.Scale))
}

func castFromText(x Expr, to Type) Expr {
	impl, plain := plainFromText[to]
	switch {
	case plain:
		return checkedStep(impl, x, to)
	case to.IsFloat():
		return narrowed(checkedStep(fn.TextToFloat, x, Double, to), to)
	case to.IsInteger():
		return narrowed(checkedStep(fn.TextToInt, x, BigInt, to), to)
	case isWide(to):
		return checkedStep(fn.TextToWide, x, to, to)
	}
	return checkedStep(fn.TextToInt, x, to, to)
}

func castToText(x Expr) Expr {
	from := x.Type()
	if impl, plain := plainToText[from]; plain {
		return step(impl, x, Varchar)
	}
	if from.IsInteger() {
		return step(fn.IntToText, inOneWord(x), Varchar)
	}
	return step(fn.DecimalToText, inTwoWords(x), Varchar, from)
}

func castFromFloat(x Expr, to Type) Expr {
	if x.Type() == Float {
		x = step(fn.Float32ToFloat64, x, Double)
	}
	switch {
	case to == Double:
		return x
	case to == Float:
		return checkedStep(fn.Float64ToFloat32, x, to)
	case to == Boolean:
		return step(fn.Float64ToBool, x, to)
	case to.IsInteger():
		return narrowed(checkedStep(fn.Float64ToInt, x, BigInt, to), to)
	}
	return narrowed(checkedStep(fn.Float64ToDecimal, x, roomy(to), to), to)
}

func castToFloat(x Expr, to Type) Expr {
	switch from := x.Type(); {
	case from.Kind == value.Decimal:
		return narrowed(step(byWidth(from, fn.DecimalToFloat64, fn.WideToFloat64), x, Double, scaleOf(x)), to)
	case to == Float:
		return step(fn.Int64ToFloat32, inOneWord(x), to)
	}
	return step(fn.Int64ToFloat64, inOneWord(x), to)
}

func castToInteger(x Expr, to Type) Expr {
	from := x.Type()
	if isWide(from) {
		return narrowed(checkedStep(fn.WideToInt, x, BigInt, scaleOf(x), to), to)
	}
	fits := from.Kind < to.Kind // of Booleans and integers
	if from.Kind == value.Decimal {
		x = step(fn.RoundDecimal, x, BigInt, value.Pow10(scaleOf(x)))
		fits = wholeDigits(from) < wholeDigits(to)
	}
	if fits {
		return narrowed(inOneWord(x), to)
	}
	return checkedStep(fromInt64[to], inOneWord(x), to)
}

func castToDecimal(x Expr, to Type) Expr {
	from, scale := x.Type(), scaleOf(x)
	added := int(to.Scale) - scale
	exact := added >= 0 && wholeDigits(from) <= wholeDigits(to)
	fits := exact || wholeDigits(from) < wholeDigits(to) // with room to round up
	rescale := checkedStep
	if fits {
		rescale = step
	}
	switch oneWord := !isWide(from); {
	case oneWord && !isWide(to) && exact:
		return step(fn.ScaleUp, inOneWord(x), to, value.Pow10(added))
	case oneWord && !isWide(to):
		return rescale(fn.Rescale, inOneWord(x), to, scale, to)
	case oneWord && exact && added == 0:
		return step(fn.Widen, inOneWord(x), to)
	case oneWord && exact && added <= value.MaxNarrowDigits:
		return step(fn.ScaleUpToWide, inOneWord(x), to, value.Pow10(added))
	case exact && added == 0:
		return step(fn.AsWide, x, to)
	}
	return narrowed(rescale(fn.RescaleWide, inTwoWords(x), roomy(to), scale, to), to)
}

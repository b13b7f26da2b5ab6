package codegen

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// This file holds all that generated code does differently for each type.

var (
	boolType   = emit.Name("bool")
	intType    = emit.Name("int")
	int64Type  = emit.Name("int64")
	uint32Type = emit.Name("uint32")
	stringType = emit.Name("string")
	errorType  = emit.Name("error")
)

// kinds gives the name of each kind's constant, and the zero of its Go type.
var kinds = map[value.Kind]struct {
	name string
	zero any
}{
	value.Unknown: {"Unknown", false}, value.Boolean: {"Boolean", false},
	value.TinyInt: {"TinyInt", int8(0)}, value.SmallInt: {"SmallInt", int16(0)},
	value.Integer: {"Integer", int32(0)}, value.BigInt: {"BigInt", int64(0)},
	value.Float: {"Float", float32(0)}, value.Double: {"Double", float64(0)},
	value.Decimal: {"Decimal", int64(0)}, value.Varchar: {"Varchar", ""},
	value.Date: {"Date", value.Days(0)}, value.Timestamp: {"Timestamp", value.Micros(0)},
	value.Interval: {"Interval", value.Span{}}, value.Opaque: {"Opaque", false},
	value.UTinyInt: {"UTinyInt", int64(0)}, value.USmallInt: {"USmallInt", int64(0)},
	value.UInteger: {"UInteger", int64(0)}, value.UBigInt: {"UBigInt", value.Int128{}},
	value.TimestampS: {"TimestampS", value.Micros(0)}, value.TimestampMS: {"TimestampMS", value.Micros(0)},
	value.TimestampNS: {"TimestampNS", value.Nanos(0)}, value.TimestampTZ: {"TimestampTZ", value.Micros(0)},
	value.Time: {"Time", value.Clock(0)}, value.UUID: {"UUID", value.Int128{}},
	value.Blob: {"Blob", ""}, value.JSON: {"JSON", ""},
	value.List: {"List", ""}, value.Struct: {"Struct", ""}, value.Map: {"Map", ""},
}

func isWideDecimal(t ir.Type) bool { return t.Kind == value.Decimal && t.Layout() == value.Wides }

// isString reports whether values of type t are Go strings, which may be borrowed.
func isString(t ir.Type) bool { return t.Layout() == value.Strings }

func zeroOf(t ir.Type) any {
	if isWideDecimal(t) {
		return value.Int128{}
	}
	return kinds[t.Kind].zero
}

func goType(t ir.Type) *emit.Expr { return emit.TypeOf(zeroOf(t)) }

func zero(t ir.Type) *emit.Expr { return constant(zeroOf(t)) }

// sqlType returns the Go expression for a value.Type.
func sqlType(t ir.Type) *emit.Expr {
	if t.Kind == value.Decimal {
		return valuePkg.call("DecimalOf", emit.Int(t.Precision), emit.Int(t.Scale))
	}
	if t.IsNested() {
		return valuePkg.call("MustType", emit.String(t.String()))
	}
	return emit.Literal(valuePkg.name("Type"), emit.Field("Kind", valuePkg.name(kinds[t.Kind].name)))
}

// constant returns the Go expression for a SQL constant or a function's static argument.
func constant(v any) *emit.Expr {
	t := emit.TypeOf(v)
	switch v := v.(type) {
	case bool:
		return emit.Bool(v)
	case string:
		return emit.String(v)
	case ir.Type:
		return sqlType(v)
	case float32:
		return floatConstant(t, float64(v), 32)
	case float64:
		return floatConstant(t, v, 64)
	}
	switch r := reflect.ValueOf(v); {
	case r.CanInt(), r.CanUint():
		return emit.Typed(t, emit.Number(fmt.Sprintf("%d", v)))
	default:
		var fields []*emit.Expr
		for field, part := range r.Fields() {
			fields = appendIf(fields, !part.IsZero(), emit.Field(field.Name, constant(part.Interface())))
		}
		return emit.Literal(t, fields...)
	}
}

func floatConstant(t *emit.Expr, f float64, bits int) *emit.Expr {
	var special *emit.Expr
	switch {
	case math.IsNaN(f):
		special = mathPkg.call("NaN")
	case math.IsInf(f, 0):
		special = mathPkg.call("Inf", emit.Int(int(math.Copysign(1, f))))
	case f == 0 && math.Signbit(f):
		special = mathPkg.call("Copysign", emit.Int(0), emit.Int(-1))
	default:
		// A FLOAT gets a DOUBLE's digits too, since a conversion to float64 leaves its own type out.
		return emit.Typed(t, emit.Number(strconv.FormatFloat(f, 'g', -1, 64)))
	}
	if bits == 32 {
		return t.Call(special)
	}
	return special
}

// convert returns code, which has the Go type of from, in that of to.
func convert(code *emit.Expr, from, to any) *emit.Expr {
	if reflect.TypeOf(from) == reflect.TypeOf(to) {
		return code
	}
	return emit.TypeOf(to).Call(code)
}

// fromStored returns a value of type t, given as its layout stores it.
func fromStored(code *emit.Expr, t ir.Type) *emit.Expr {
	switch {
	case t == ir.Boolean:
		return code.Op("!=", emit.Int(0))
	case t == ir.Interval:
		return valuePkg.call("SpanFromBits", code)
	case t.Layout() == value.Ints:
		return convert(code, int64(0), zeroOf(t))
	case t.IsFloat():
		return convert(code, float64(0), zeroOf(t))
	}
	return code
}

// stored undoes fromStored.
func (v val) stored() *emit.Expr {
	switch {
	case v.t == ir.Boolean || v.t == ir.Unknown:
		return keyPkg.call("Bool", v.code)
	case v.t == ir.Interval:
		return v.code.Method("Bits")
	case v.t.Layout() == value.Ints && !v.code.Constant():
		return convert(v.code, zeroOf(v.t), int64(0))
	case v.t.IsFloat():
		return convert(v.code, zeroOf(v.t), float64(0))
	}
	return v.code
}

// canonical returns a form of v on which Go's == means what SQL's = does.
func (v val) canonical() *emit.Expr {
	switch {
	case v.t.IsFloat():
		return keyPkg.call("Float", v.stored())
	case v.t == ir.Interval:
		return v.code.Method("Normal")
	case v.t.HasTwins():
		return valuePkg.call("Canonical", v.code)
	}
	return v.code
}

// ordered returns a form of v that sorts as SQL does: by < or, if wide, by methods.
func (v val) ordered() *emit.Expr {
	if v.t == ir.Boolean || v.t == ir.Unknown {
		return v.stored()
	}
	return v.canonical()
}

var goOperators = [...]string{ir.Eq: "==", ir.Ne: "!=", ir.Lt: "<", ir.Le: "<=", ir.Gt: ">", ir.Ge: ">="}

// compare returns a op b for values that are not NULL.
func compare(op ir.CompareOp, a, b val) *emit.Expr {
	switch texts := isString(a.t) && !a.code.Constant() && !b.code.Constant(); {
	case a.t.IsFloat() && b.code.Constant() && (op == ir.Gt || op == ir.Ge):
		return emit.Not(compare(op.Negate(), a, b)) // true for NaN
	case a.t.IsFloat() && b.code.Constant():
		return a.code.Op(goOperators[op], b.code)
	case a.t.IsFloat() && op == ir.Gt && !a.code.Constant():
		return keyPkg.call("Above", a.stored(), b.stored())
	case a.t.IsFloat() && op == ir.Lt && !a.code.Constant():
		return compare(ir.Gt, b, a)
	case texts && op == ir.Eq:
		return keyPkg.call("SameText", a.canonical(), b.canonical())
	case texts && op == ir.Ne:
		return emit.Not(compare(ir.Eq, a, b))
	case texts && op == ir.Lt:
		return keyPkg.call("Before", a.canonical(), b.canonical())
	case texts && op == ir.Gt:
		return compare(ir.Lt, b, a)
	case op == ir.Eq || op == ir.Ne:
		return a.canonical().Op(goOperators[op], b.canonical())
	case a.t.Layout() != value.Wides:
		return a.ordered().Op(goOperators[op], b.ordered())
	case op == ir.Lt:
		return a.ordered().Method("Less", b.ordered())
	case op == ir.Gt:
		return compare(ir.Lt, b, a)
	}
	return emit.Not(compare(op.Negate(), a, b))
}

// same returns a IS NOT DISTINCT FROM b.
func same(a, b val) *emit.Expr {
	aNull, bNull := a.isNull(), b.isNull()
	return emit.Or(emit.And(aNull, bNull), emit.And(emit.Not(aNull), emit.Not(bNull), compare(ir.Eq, a, b)))
}

// summary returns v as an int64, through the given functions if it is longer.
func (v val) summary(ofString, ofWide string) *emit.Expr {
	switch v.t.Layout() {
	case value.Strings:
		return keyPkg.call(ofString, v.canonical())
	case value.Wides:
		return keyPkg.call(ofWide, v.canonical())
	case value.Floats:
		return v.canonical()
	}
	return v.stored()
}

// rank returns an int64 that never falls as v rises.
func (v val) rank() *emit.Expr { return v.summary("StringRank", "WideRank") }

// hashOf returns the uint64 hash of some values. It does not look at their flags.
func hashOf(values []val) *emit.Expr {
	hash := emit.Int(0)
	for _, v := range values {
		hash = keyPkg.call("Mix", hash, v.summary("HashString", "HashWide"))
	}
	return hash
}

// zeroIfNull returns v with a fixed value in place of the arbitrary one of a NULL.
func (v val) zeroIfNull(b *emit.Block, name string) val {
	if len(v.nulls) == 0 {
		return v.once(b, name)
	}
	fixed := b.Var(name, goType(v.t))
	b.If(emit.Not(v.isNull()), func(b *emit.Block) { b.Set(fixed, v.code) })
	v.code = fixed
	return v
}

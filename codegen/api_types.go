package codegen

import (
	"fmt"
	"strconv"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// This file holds the Go types that users see for SQL's, and the conversions to and from them.

func nullable(t *emit.Expr) *emit.Expr { return rddPkg.name("Null").Index(t) }

// A userForm is a SQL type as users have it.
type userForm struct {
	ir.Type
	plain bool // the elements of its lists and the values of its maps are never NULL, as in a parameter
}

// part returns the form of a list's elements or a map's values, and their Go type.
func (f *file) part(whole userForm, t ir.Type) (userForm, *emit.Expr) {
	form := userForm{t, whole.plain}
	if whole.plain {
		return form, f.userType(form)
	}
	return form, nullable(f.userType(form))
}

// isGoMap reports whether a Go map can have the keys of the map type t.
func isGoMap(t ir.Type) bool { key := t.Fields()[0].Type; return key == ir.Varchar || !isString(key) }

func (f *file) userType(t userForm) *emit.Expr {
	switch {
	case t.Kind == value.Date, t.IsTimestamp():
		return timePkg.name("Time")
	case t.IsUnsigned():
		return emit.Name("uint" + strconv.Itoa(t.Bits()))
	}
	switch t.Kind {
	case value.Time:
		return timePkg.name("Duration")
	case value.Decimal, value.Interval, value.UUID:
		return rddPkg.name(kinds[t.Kind].name)
	case value.Blob:
		return sliceOf(emit.Name("byte"))
	case value.JSON:
		return jsonPkg.name("RawMessage")
	case value.Struct:
		return emit.Name(f.structs[t.Type].name)
	case value.List:
		_, element := f.part(t, t.Elem())
		return sliceOf(element)
	case value.Map:
		key := f.userType(userForm{t.Fields()[0].Type, t.plain})
		_, element := f.part(t, t.Fields()[1].Type)
		if !isGoMap(t.Type) {
			return sliceOf(rddPkg.name("Pair").Index(key, element))
		}
		return emit.MapOf(key, element)
	}
	return goType(t.Type)
}

// nameStructs declares a name for each struct in t, after the place where t is used. They are
// aliases, so that a value from one query or table can be given to any other.
func (f *file) nameStructs(t ir.Type, place string) {
	switch t.Kind {
	case value.List:
		f.nameStructs(t.Elem(), place)
	case value.Map:
		f.nameStructs(t.Fields()[0].Type, place+"Key")
		f.nameStructs(t.Fields()[1].Type, place)
	case value.Struct:
		s := f.newStruct(place)
		for i, field := range t.Fields() {
			if t.IsTuple() {
				field.Name = fmt.Sprintf("field%d", i+1)
			}
			f.addField(s, field.Name, userForm{Type: field.Type}, true)
		}
		f.StructAlias(fmt.Sprintf("%s is a %.200s.", s.name, t), s.name, s.fields)
		f.structs[t] = s
	}
}

// toUser returns v as userType has it. A string is copied out of the engine's memory.
func (f *file) toUser(v val, task *emit.Expr) *emit.Expr {
	switch t := v.t; {
	case t == ir.Date || t.IsTimestamp():
		return v.code.Method("Time")
	case isWideDecimal(t):
		return emit.Literal(rddPkg.name("Decimal"), emit.Field("Unscaled", v.code), emit.Field("Scale", emit.Int(t.Scale)))
	case t.Kind == value.Decimal:
		return rddPkg.call("NewDecimal", v.code, emit.Int(t.Scale))
	case t == ir.Varchar:
		return v.owned(task)
	case t == ir.UBigInt:
		return v.code.Dot("Lo")
	case t.IsUnsigned():
		return f.userType(userForm{Type: t}).Call(v.code)
	case t == ir.Blob || t == ir.JSON:
		return typedPkg.name("Bytes").Index(f.userType(userForm{Type: t})).Call(v.code)
	case t == ir.Time:
		return typedPkg.call("Duration", v.code)
	case t == ir.UUID:
		return valuePkg.call("UUIDBytes", v.code)
	case t.Kind == value.List:
		return typedPkg.call("List", v.code, f.reader(t.Elem()))
	case t.Kind == value.Map && isGoMap(t):
		return typedPkg.call("Map", v.code, f.reader(t.Fields()[0].Type), f.reader(t.Fields()[1].Type))
	case t.Kind == value.Map:
		return typedPkg.call("Pairs", v.code, f.reader(t.Fields()[0].Type), f.reader(t.Fields()[1].Type))
	case t.Kind == value.Struct:
		var fields []*emit.Expr
		for i, field := range t.Fields() {
			fields = append(fields, emit.Field(f.structs[t].fields[i].Name, typedPkg.call("Field", v.code, emit.Int(i), f.reader(field.Type))))
		}
		return emit.TallLiteral(emit.Name(f.structs[t].name), fields...)
	}
	return v.code
}

var itemMethods = [...]string{value.Ints: "Int", value.Floats: "Float", value.Wides: "Wide", value.Strings: "Text"}

// reader returns a function that gives the user's value for an item that is not NULL.
func (f *file) reader(t ir.Type) *emit.Expr {
	signature := emit.Takes(param("item", valuePkg.name("Item"))).Gives(f.userType(userForm{Type: t}))
	return f.Closure(signature, func(b *emit.Block, args []*emit.Expr) {
		v := val{code: fromStored(args[0].Method(itemMethods[t.Layout()]), t), t: t}
		if t == ir.Unknown {
			v.code = emit.False
		} else if t.Kind == value.Struct {
			v = v.once(b, "fields")
		}
		b.Return(f.toUser(v, nil))
	})
}

// owned returns a string that stays as it is for as long as a user keeps it.
func (v val) owned(task *emit.Expr) *emit.Expr {
	if task == nil {
		return stringsPkg.call("Clone", v.code)
	}
	return task.Method("Keep", v.code)
}

// fromUser undoes toUser. The name is for the error if the value does not fit.
func (f *file) fromUser(code *emit.Expr, form userForm, name string) val {
	switch t, named := form.Type, emit.String(name); {
	case t == ir.Date, t == ir.Timestamp, t == ir.TimestampNS, t == ir.Time, t == ir.JSON:
		code = typedPkg.call(kinds[t.Kind].name, named, code)
	case t.IsTimestamp():
		code = typedPkg.call("TimestampOf", named, code, sqlType(t))
	case isWideDecimal(t):
		code = typedPkg.call("WideDecimal", named, code, emit.Int(t.Precision), emit.Int(t.Scale))
	case t.Kind == value.Decimal:
		code = typedPkg.call("Decimal", named, code, emit.Int(t.Precision), emit.Int(t.Scale))
	case t == ir.UBigInt:
		code = emit.Literal(goType(t), emit.Field("Lo", code))
	case t.IsUnsigned(), t == ir.Blob:
		code = goType(t).Call(code)
	case t == ir.UUID:
		code = valuePkg.call("UUIDOf", code)
	case t.IsNested():
		code = typedPkg.call("Encode", code, f.writer(form, false, name))
	}
	return val{code: code, t: form.Type}
}

// writer returns a function that adds a user's value, or an rdd.Null of one, to a value.Builder.
func (f *file) writer(t userForm, mayBeNull bool, name string) *emit.Expr {
	takes := f.userType(t)
	if mayBeNull {
		takes = nullable(takes)
	}
	return f.Closure(emit.Takes(param("out", pointerTo(valuePkg.name("Builder"))), param("v", takes)), func(b *emit.Block, args []*emit.Expr) {
		f.write(b, args[0], args[1], t, mayBeNull, name)
	})
}

func (f *file) write(b *emit.Block, out, v *emit.Expr, t userForm, mayBeNull bool, name string) {
	part := func(part ir.Type, mayBeNull bool) *emit.Expr {
		return f.writer(userForm{part, t.plain}, mayBeNull, name)
	}
	switch {
	case t.Type == ir.Unknown:
		b.Do(out.Method("Null"))
	case mayBeNull:
		b.IfElse(v.Dot("Valid"), func(b *emit.Block) { f.write(b, out, v.Dot("V"), t, false, name) }, func(b *emit.Block) { b.Do(out.Method("Null")) })
	case t.Kind == value.List:
		b.Do(typedPkg.call("AddList", out, v, part(t.Elem(), !t.plain)))
	case t.Kind == value.Map:
		add := map[bool]string{true: "AddMap", false: "AddPairs"}[isGoMap(t.Type)]
		b.Do(typedPkg.call(add, emit.String(name), out, v, part(t.Fields()[0].Type, false), part(t.Fields()[1].Type, !t.plain)))
	case t.Kind == value.Struct:
		b.Do(out.Method("Open"))
		for i, field := range t.Fields() {
			f.write(b, out, v.Dot(f.structs[t.Type].fields[i].Name), userForm{Type: field.Type}, true, name)
		}
		b.Do(out.Method("Close"))
	case t.Type == ir.Interval:
		b.Do(out.Method("Span", v))
	default:
		b.Do(out.Method(itemMethods[t.Layout()], f.fromUser(v, t, name).stored()))
	}
}

// Package ship copies any Go value, with its functions, to another process of the same
// binary. Code and types go as their places in that binary. Pointers that were equal stay
// so, and cycles are kept. Package travel says how a type asks for anything else.
//
// Equal values give equal bytes, so a hash of them can identify a computation.
package ship

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Each reference begins with one of these.
const (
	none   = iota
	static // a place in the binary
	again  // the number of an earlier reference
	packed // luggage
	fresh  // its contents
	method // the code and the receiver of a method value
)

// A Refusal says what cannot be sent, and how it was reached.
type Refusal struct {
	What  string
	trail []string // from the inside out
}

func (r *Refusal) Error() string {
	text := r.What + " cannot be sent to another process"
	for _, step := range r.trail[:min(len(r.trail), 4)] {
		text += "\n\tit is in " + step
	}
	return text
}

// A failure carries an error out of the recursion.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func refuse(format string, args ...any) { check(&Refusal{What: fmt.Sprintf(format, args...)}) }

func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case failure:
		*err = p.error
	default:
		panic(p)
	}
}

// A plan is what is known of a type.
type plan struct {
	plain  bool   // its bytes are all there is to it
	mask   []byte // of a plain type that has padding: zero there
	fields []field
	rule   rule
}

type field struct {
	reflect.StructField
	stays, unhashed bool
}

var plans sync.Map // by reflect.Type

func planOf(t reflect.Type) *plan {
	if p, ok := plans.Load(t); ok {
		return p.(*plan)
	}
	p := &plan{rule: ruleFor(t), plain: t.Kind() <= reflect.Complex128}
	switch t.Kind() {
	case reflect.Array:
		elem := planOf(t.Elem())
		p.plain, p.mask = elem.plain || t.Len() == 0, slices.Repeat(elem.mask, t.Len())
	case reflect.Struct:
		p.planFields(t)
	}
	if p.rule != nil || !p.plain || !slices.Contains(p.mask, 0) {
		p.plain, p.mask = p.plain && p.rule == nil, nil
	}
	plans.Store(t, p)
	return p
}

func (p *plan) planFields(t reflect.Type) {
	p.plain, p.mask = true, make([]byte, t.Size())
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		tag, inner := f.Tag.Get("travel"), planOf(f.Type)
		p.fields = append(p.fields, field{f, tag == "-", tag == "unhashed"})
		p.plain = p.plain && inner.plain && tag == ""
		for i := range f.Type.Size() {
			if inner.mask == nil || inner.mask[i] != 0 {
				p.mask[f.Offset+i] = 0xFF
			}
		}
	}
}

// IsStandard reports whether the standard library declares a type.
func IsStandard(t reflect.Type) bool {
	first, _, _ := strings.Cut(t.PkgPath(), "/")
	return first != "" && first != "main" && !strings.Contains(first, ".") && !isModule(first)
}

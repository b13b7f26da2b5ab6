package ir

import (
	"fmt"
	"slices"
)

// Code is Go source from a user's package, on its way into generated code. It is
// kept as the user wrote it, except for the names that must change when it moves.
type Code []Fragment

// A Fragment is text, or one of the things that only the generator can spell.
type Fragment struct {
	Text    string
	Package string    // if set, Text is a name in the package with this path
	Local   *Local    // a variable that the code uses
	Decl    *Decl     // a generated declaration
	Line    *Position // the code that follows stood here, which panics should report
}

// Text returns code that is only text.
func Text(format string, args ...any) Code { return Code{{Text: fmt.Sprintf(format, args...)}} }

// Qualified returns the code that names something in another package.
func Qualified(path, name string) Code { return Code{{Package: path, Text: name}} }

// Concat returns the pieces one after another. Each is Code or a string.
func Concat(pieces ...any) (code Code) {
	for _, piece := range pieces {
		if text, ok := piece.(string); ok {
			piece = Code{{Text: text}}
		}
		code = append(code, piece.(Code)...)
	}
	return code
}

// Names reports whether the code is just the given name of another package.
func (c Code) Names(path, name string) bool {
	return slices.Equal(slices.DeleteFunc(slices.Clone(c), func(f Fragment) bool { return f == Fragment{} }), Qualified(path, name))
}

// A Decl is a function that the generator will declare, and name.
type Decl struct {
	Title      string // what to make its name of
	TypeParams Code   // with the brackets, if it is generic
}

// A Local is a variable of a job's driver that a closure uses.
type Local struct {
	Name string

	// A variable that holds a function of the driver's own is defined again, by Value.
	// Any other is a capture: the driver copies it when it calls the transformation,
	// and passes the copy as an argument.
	Value Code
	Arg
	PerTask bool // the copy must be bound to each task: it is a counter or a function

	// The function may change, unseen, what the copy refers to, or the copy itself.
	// Lent is then the variable's name and place, for the error.
	LendsMemory, LendsAddress bool
	Lent                      string
}

// An Arg is one of the values that a driver passes to a kernel, in a flat list.
type Arg struct {
	Index int
	Type  Code
}

// A Closure is a Go expression whose value is a function. Evaluating it does nothing,
// unless it is a kernel's Frozen. The optimiser cannot look into it.
type Closure struct {
	Code   Code
	Locals []*Local // each after those that it uses
}

// A GoFunc is a function of the user's package that SQL can call.
type GoFunc struct {
	Func
	Params []Type
	Result Type
}

// Call casts the arguments, and returns the call.
func (f *GoFunc) Call(args []Expr) (Expr, error) {
	s := site{name: f.Name, args: slices.Clone(args)}
	if _, err := choose(s, []overload{{params: f.Params}}); err != nil {
		return nil, err
	}
	for i := range args {
		var err error
		if s.args[i], err = NewCast(args[i], f.Params[i]); err != nil {
			return nil, err
		}
	}
	return &Call{Func: &f.Func, Args: s.args, T: f.Result}, nil
}

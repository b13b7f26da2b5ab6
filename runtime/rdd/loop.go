package rdd

import (
	"reflect"
	"slices"

	"github.com/rddc/rddc/runtime/internal/rebind"
)

// Loop returns f.Loop() for one task, with the body of f compiled into it if f was
// written in a job. It is how a library runs a user's function on batches.
//
// The library declares a function type with a method Loop that does nothing but return
// a function literal:
//
//	type Scorer[T any] func(T) float64
//
//	func (score Scorer[T]) Loop() func(rows []T, scores []float64) {
//		return func(rows []T, scores []float64) {
//			for i, row := range rows {
//				scores[i] = score(row)
//			}
//		}
//	}
//
// Wherever a job passes a function as a Scorer, the generator builds that loop anew
// around it. For any other function the loop calls it through a pointer.
func Loop[F interface{ Loop() L }, L any](t *Task, f F) L {
	if own := compiledOf(f); own != nil {
		if build, ok := own.Loop.(func(*Task, []any) L); ok {
			return build(t, own.Captures)
		}
	}
	return Bind(t, f).Loop()
}

// LoopWith is [Loop] for a loop that calls two functions. Both are compiled into it if
// the job passed them side by side.
func LoopWith[F interface{ Loop(G) L }, G, L any](t *Task, f F, g G) L {
	if own, partner := compiledOf(f), compiledOf(g); own != nil && partner != nil && own.Partner == partner.ID {
		if build, ok := own.Loop.(func(*Task, []any) L); ok {
			return build(t, slices.Concat(own.Captures, partner.Captures))
		}
	}
	return Bind(t, f).Loop(Bind(t, g))
}

// Compiled is what generated code knows of a function that a job gives to a library.
type Compiled struct {
	ID       string // the same in every process that runs the program
	Captures []any

	// Loop, if the function's type has one, is a func(*Task, []any) L. It takes the
	// captures of the function, and then those of the one whose ID is Partner.
	Loop    any
	Partner string
}

// Compile is for generated code. It is [Kernel] for a function that [Loop] can trace
// back to its compiled form.
func Compile[F any](compiled Compiled, make func(*Task) F) F {
	return rebind.Recipe{Make: make, Note: &compiled}.Func().(F)
}

// compiledOf returns nil unless f came from Compile, and still has the type it had there.
func compiledOf(f any) (compiled *Compiled) {
	if recipe := rebind.Of(f); recipe != nil && reflect.TypeOf(recipe.Make).Out(0) == reflect.TypeOf(f) {
		compiled, _ = recipe.Note.(*Compiled)
	}
	return compiled
}

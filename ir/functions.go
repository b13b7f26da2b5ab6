package ir

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/rddc/rddc/runtime/value"
)

// The function table. To add a function, write it in runtime/fn and give it a
// row in one of these families, then run the tests with UPDATE=1 to bring
// docs/functions.md up to date.
var families = []family{
	{"Operators", "", operators},
	{"Conditions", "", conditionalFunctions},
	{"Failures", "", tryFunctions},
	{"Numbers", "", numberFunctions},
	{"More mathematics", "", mathFunctions},
	{"Text", "", textFunctions},
	{"Similarity of texts", similarityIntro, similarityFunctions},
	{"Formats and encodings", "", formatFunctions},
	{"Hashes", "", hashFunctions},
	{"Regular expressions", regexpIntro, regexpFunctions},
	{"Dates and times", "", dateFunctions},
	{"The current time", nowIntro, nowFunctions},
	{"Dates and times as text", timeTextIntro, timeTextFunctions},
	{"Spark's dates and times", sparkDateIntro, sparkDateFunctions},
	{"Intervals", "", intervalFunctions},
	{"Time zones and units", zoneIntro, zoneFunctions},
	{"Times of day", "", clockFunctions},
	{"Unsigned integers", "", unsignedFunctions},
	{"Blobs", "", blobFunctions},
	{"Lists", listIntro, listFunctions},
	{"Lists and lambdas", lambdaIntro, lambdaFunctions},
	{"Aggregates of a list", listAggregateIntro, listAggregates},
	{"Vectors", vectorIntro, vectorFunctions},
	{"Structs and maps", "", structFunctions},
	{"JSON", jsonIntro, jsonFunctions},
	{"Aggregates", aggregateIntro, aggregateFunctions},
	{"Statistics", statisticsIntro, statisticsFunctions},
	{"Aggregates that gather", gatherIntro, gatherFunctions},
	{"Aggregates that make lists", "", collectFunctions},
}

type family struct {
	title, intro string
	functions    []*function
}

// A function is one row of the table.
type function struct {
	names     []string // its own, then its aliases
	doc       string
	overloads []overload
	aggregate bool
}

// An overload is one way to call a function.
type overload struct {
	params   []Type
	variadic bool // the last parameter may repeat
	anyTime  bool // see lenient
	result   Type // for the reference; bind decides
	bind     binder
}

// A binder makes the expression for a call whose arguments fit an overload.
type binder func(site) (Expr, error)

// A site is a call that is being resolved.
type site struct {
	name    string // the function's own
	written string // that, or the alias that the query used
	args    []Expr

	order   []Ordering // for an aggregate
	addWith AggAdder
}

// Two parameter types stand for many.
var (
	anyType    = Unknown                   // the argument is passed as it is
	anyDecimal = Type{Kind: value.Decimal} // an integer becomes the decimal that just holds it
)

// functions finds a row by any of its names. It is filled in by init, because
// some rows are defined in terms of others.
var functions map[string]*function

// laterRows holds the rows of a name after its first; see rowFor.
var laterRows = map[string][]*function{}

func init() {
	functions = map[string]*function{}
	for _, family := range families {
		for _, f := range family.functions {
			for _, name := range f.names {
				if functions[name] == nil {
					functions[name] = f
				} else {
					laterRows[name] = append(laterRows[name], f)
				}
			}
		}
	}
}

// IsFunction reports whether a scalar function, operator or aggregate has the name.
func IsFunction(name string) bool { return functions[name] != nil }

// IsAggregate reports whether an aggregate has the name.
func IsAggregate(name string) bool { return IsFunction(name) && functions[name].aggregate }

// FunctionNames returns, in order, the names of all functions and aggregates but
// not of the operators.
func FunctionNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(functions)), isSymbol)
}

func isSymbol(name string) bool { return !strings.ContainsAny(name, "abcdefghijklmnopqrstuvwxyz") }

// define makes a row. Spaces set the names apart.
func define(names, doc string, overloads ...overload) *function {
	return &function{names: strings.Fields(names), doc: doc, overloads: overloads}
}

// with returns the same call with other arguments.
func (s site) with(args ...Expr) site {
	s.args = args
	return s
}

// call returns the Call of f, under the site's name, on the site's arguments.
func (s site) call(f Func, t Type, static ...any) *Call {
	f.Name = s.name
	return &Call{Func: intern(f), Args: s.args, Static: static, T: t}
}

var interned sync.Map

// intern returns the one *Func that equals f, so that Funcs compare by pointer
// although rules write them where they use them.
func intern(f Func) *Func {
	type key struct {
		name           string
		impl, prepare  reflect.Value
		total, catches bool
	}
	if row := functions[f.Name]; row != nil {
		f.Doc = row.doc
	}
	impl := reflect.TypeOf(f.Impl)
	f.Buffered, f.Partial = takesBuffer(impl), impl.NumOut() == 2 || f.Catches
	one, _ := interned.LoadOrStore(key{f.Name, reflect.ValueOf(f.Impl), reflect.ValueOf(f.Prepare), f.Total, f.Catches}, &f)
	return one.(*Func)
}

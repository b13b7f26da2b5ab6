package dsl

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/rddc/rddc/ir"
)

// isNamed reports whether t is the named type of a package, or an instance of it.
func isNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path && named.Obj().Name() == name
}

// elementOf returns T for rdd.Dataset[T].
func elementOf(dataset types.Type) types.Type {
	return types.Unalias(dataset).(*types.Named).TypeArgs().At(0)
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// parts returns the types that t is directly made of, as it is written.
func parts(t types.Type) (all []types.Type) {
	variables := func(list iter.Seq[*types.Var]) {
		for v := range list {
			all = append(all, v.Type())
		}
	}
	switch t := types.Unalias(t).(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Struct:
		variables(t.Fields())
	case *types.Signature:
		variables(t.Params().Variables())
		variables(t.Results().Variables())
	}
	return all
}

// find returns the first type within t, definitions included, that passes the test.
// It does not look inside those that are opaque.
func find(t types.Type, test, opaque func(types.Type) bool) types.Type {
	seen := map[types.Type]bool{}
	for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
		switch t := types.Unalias(queue[0]); {
		case seen[t] || opaque(t):
		case test(t):
			return t
		default:
			seen[t], queue = true, append(queue, parts(t)...)
			if named, ok := t.(*types.Named); ok {
				queue = append(queue, named.Underlying())
			}
		}
	}
	return nil
}

func never(types.Type) bool { return false }

func isDriverType(t types.Type) bool {
	return isNamed(t, rddPath, "Dataset") || isNamed(t, rddPath, "Ctx")
}

// belongsToDriver reports whether a value of type t can reach a dataset or a job's
// context. A function of such a type builds lineage; any other may run on rows.
func belongsToDriver(t types.Type) bool {
	return find(t, isDriverType, func(t types.Type) bool { return isNamed(t, rddPath, "Task") || isShared(t) }) != nil
}

func isFunc(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

func isArray(t types.Type) bool {
	_, is := t.Underlying().(*types.Array)
	return is
}

// isShared reports whether rdd.Capture shares values of the type in place of copying.
func isShared(t types.Type) bool {
	for _, name := range []string{"Counter", "NarrowDependency", "ShuffleDependency", "Partitioner"} {
		if isNamed(t, rddPath, name) {
			return true
		}
	}
	return isNamed(t, "time", "Time") || isNamed(t, "time", "Location") || isNamed(t, "regexp", "Regexp") ||
		isNamed(t, "strings", "Replacer") || isNamed(t, "log", "Logger") || isNamed(t, "log/slog", "Logger") ||
		isNamed(t, "context", "Context") || t == types.Universe.Lookup("error").Type()
}

// cannotBeCopied reports whether a value of the type is a resource, or exists to be
// written to, or hides what it holds.
func cannotBeCopied(t types.Type) bool {
	switch t := t.(type) {
	case *types.Chan, *types.Signature, *types.Interface:
		return true
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	case *types.Named:
		pkg := t.Obj().Pkg()
		return pkg != nil && (pkg.Path() == "sync" || pkg.Path() == "sync/atomic" || pkg.Path() == "os" && t.Obj().Name() == "File") ||
			types.IsInterface(t) || isNamed(t, "bytes", "Buffer") || isNamed(t, "strings", "Builder")
	}
	return false
}

func (c *compiler) describe(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.pkg {
			return ""
		}
		return pkg.Name()
	})
}

// typeCode returns t as it can be written outside the function that uses it at node.
func (c *compiler) typeCode(t types.Type, at ast.Node) (code ir.Code) {
	c.requireNameable(t, at)
	// The printer puts a dot after each qualifier, which the split below takes out again.
	const mark = "\x00"
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.pkg {
			return ""
		}
		c.result.Imports[pkg.Path()] = pkg.Name()
		return mark + pkg.Path() + mark
	})
	pieces := strings.Split(text, mark)
	code = ir.Text("%s", pieces[0])
	for i := 1; i < len(pieces); i += 2 {
		after := pieces[i+1][1:]
		rest := strings.TrimLeftFunc(after, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		code = ir.Concat(code, ir.Qualified(pieces[i], strings.TrimSuffix(after, rest)), rest)
	}
	return code
}

func (c *compiler) requireNameable(t types.Type, at ast.Node) {
	if declared, ok := t.(interface{ Obj() *types.TypeName }); ok {
		c.requireVisible(declared.Obj(), at)
	}
	for _, part := range parts(t) {
		c.requireNameable(part, at)
	}
}

func (c *compiler) requireVisible(name *types.TypeName, at ast.Node) {
	_, isParam := name.Type().(*types.TypeParam)
	switch pkg := name.Pkg(); {
	case isParam || pkg == nil:
	case pkg == c.pkg && name.Parent() != pkg.Scope():
		c.failAt(name.Pos(), fmt.Sprintf("the type %s is declared inside a function, where compiled loops cannot see it", name.Name()),
			"declare it at the top level of the package")
	case pkg != c.pkg && !name.Exported():
		c.fail(at, fmt.Sprintf("the type %s.%s is not exported, so compiled loops cannot name it", pkg.Name(), name.Name()),
			"export it, or convert the value to a type that is")
	case !mayImport(c.pkg.Path(), pkg.Path()):
		c.fail(at, fmt.Sprintf("the type %s is internal to %s, so compiled loops cannot name it", name.Name(), pkg.Path()),
			"convert the value to a type that this package can import")
	}
}

func mayImport(from, path string) bool {
	i := strings.LastIndex(path+"/", "/internal/")
	return i < 0 || strings.HasPrefix(from+"/", path[:i+1])
}

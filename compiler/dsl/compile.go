package dsl

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/fused"
)

// A compiler works on a package that has passed the type checker.
type compiler struct {
	*Package
	*facts
	pkg      *types.Package
	queries  map[string]*ir.Query
	changing map[types.Object]bool // the variables of the package that drivers write to

	result   *ir.Dataflow
	twins    map[*types.Func]*ir.Decl
	copied   map[string]bool // the files that code was copied from
	problems diag.List
}

// Compile finds the package's jobs and describes their twins. The api is the Go that
// the package's SQL generates, if it has any, and queries are those of its functions
// that give datasets, by name.
func (p *Package) Compile(api []byte, queries map[string]*ir.Query) (*ir.Dataflow, error) {
	if err := p.load(); err != nil {
		return nil, err
	}
	pkg, info, problems := p.check(api)
	if len(problems) > 0 {
		return nil, problems
	}
	c := &compiler{
		Package: p, facts: newFacts(p.files, info), pkg: pkg, queries: queries,
		result: &ir.Dataflow{Imports: map[string]string{}, Sources: map[string]string{}},
		twins:  map[*types.Func]*ir.Decl{}, copied: map[string]bool{},
	}
	c.changing = c.changedByDrivers()
	for _, file := range p.files {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && c.operator(call) == "NewJob" {
				c.job(call)
			}
		}
	}
	for name := range c.copied {
		c.result.Sources[name] = fused.Digest([]byte(p.texts[name]))
	}
	slices.SortStableFunc(c.problems, func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return c.result, slices.CompactFunc(c.problems, func(a, b *diag.Diagnostic) bool { return *a == *b }).Err()
}

func (c *compiler) fail(at ast.Node, message, hint string) { c.failAt(at.Pos(), message, hint) }

func (c *compiler) failAt(pos token.Pos, message, hint string) {
	c.problems = append(c.problems, c.problem(pos, message, hint))
}

// callee returns the function or method that a call names, or nil.
func (c *compiler) callee(call *ast.CallExpr) *types.Func {
	if f, ok := typeutil.Callee(c.info, call).(*types.Func); ok {
		return f.Origin()
	}
	return nil
}

// operator returns the name of the function or method of package rdd that is called.
func (c *compiler) operator(call *ast.CallExpr) string {
	if f := c.callee(call); f != nil && f.Pkg() != nil && f.Pkg().Path() == rddPath {
		return f.Name()
	}
	return ""
}

func (c *compiler) job(call *ast.CallExpr) {
	spec, _ := c.context(call).(*ast.ValueSpec)
	if spec == nil || len(spec.Names) != len(spec.Values) || c.isLocal(c.info.Defs[spec.Names[0]]) {
		c.fail(call, "a job must be a variable of the package, for its compiled twin to be bound to", "write: var MyJob = rdd.NewJob(…)")
		return
	}
	name := spec.Names[slices.IndexFunc(spec.Values, func(e ast.Expr) bool { return ast.Unparen(e) == call })].Name
	if name == "_" {
		return
	}
	function := ast.Unparen(call.Args[0])
	if signature, ok := c.info.TypeOf(function).Underlying().(*types.Signature); ok && holdsHelper(signature.Params().At(1).Type()) {
		c.fail(function, "a job's parameter holds a function that handles datasets, which would not be compiled", "choose the function inside the job")
	}
	if literal, ok := function.(*ast.FuncLit); ok {
		decl := &ir.Decl{Title: name + " job"}
		d := c.newDriver(name, literal, nil)
		body := d.copy(literal)
		body[0].Text = body[0].Text[len("func"):]
		c.result.Twins = append(c.result.Twins, &ir.Twin{Decl: decl, Origin: *c.origin(call), Code: ir.Concat("func ", ir.Code{{Decl: decl}}, body)})
		c.result.Jobs = append(c.result.Jobs, ir.Job{Name: name, Twin: ir.Code{{Decl: decl}}})
		return
	}
	if f, _ := c.root(function).(*types.Func); f == nil || c.decls[f] == nil {
		c.fail(function, "a job's function must be a literal, or a function of this package", "")
		return
	}
	c.result.Jobs = append(c.result.Jobs, ir.Job{Name: name, Twin: c.newDriver(name, function, nil).copy(function)})
}

// twin returns the declaration that stands for a function in compiled jobs, or nil if
// the function has nothing to do with datasets.
func (c *compiler) twin(f *types.Func) *ir.Decl {
	decl := c.decls[f]
	if known, ok := c.twins[f]; ok || decl == nil || decl.Body == nil || !c.isDriver(decl) {
		return known
	}
	twin := &ir.Twin{Decl: &ir.Decl{Title: f.Name() + " compiled"}, Origin: *c.origin(decl)}
	c.twins[f], c.result.Twins = twin.Decl, append(c.result.Twins, twin)
	d := c.newDriver(f.Name(), decl, slices.Concat(
		slices.Collect(f.Signature().RecvTypeParams().TypeParams()), slices.Collect(f.Signature().TypeParams().TypeParams())))
	d.renamed[decl.Name] = twin.Decl
	twin.Code = d.copy(decl)
	return twin.Decl
}

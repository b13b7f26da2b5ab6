package emit

import (
	"flag"
	"fmt"
	"go/ast"
	exact "go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// compile type-checks a file, and returns its source.
func compile(t require.TestingT, f *File) string {
	source, err := f.Render("p.go")
	require.NoError(t, err)
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, 0)
	require.NoError(t, err)
	_, err = new(types.Config).Check("p", files, []*ast.File{file}, nil)
	require.NoError(t, err, "%s", source)
	return string(source)
}

var hostileText = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
	"", "_", "1", "a", "A", "a2", "func", "int", "nil", "init", "main", "名", "ǅ", "ß", "*/", "/*", "\ufeff", "\xff", "`\"\\",
	"+build ignore", "x\n//go:build ignore", "x\r\npackage q",
}))

func TestAnyTextIsSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := NewFile("p", "// header", nil, []string{"a"}, nil)
		for _, text := range rapid.SliceOf(hostileText).Draw(t, "texts") {
			local, exported := f.Local(text), f.Exported(text)
			require.False(t, token.IsExported(local) || local == "a" || types.Universe.Lookup(local) != nil, local)
			require.True(t, token.IsExported(exported), exported)
			f.Var(text, local, func(*Block) *Expr { return String(text) })
			f.Struct(text, exported, nil)
		}
		source := compile(t, f)
		require.NotRegexp(t, `(?m)^//(go:| ?\+build)`, source)
	})
}

func TestNames(t *testing.T) {
	outer := NewNames()
	assert.Equal(t, []string{"orderKey", "orderKey2", "UserID", "X1st", "type2"},
		[]string{outer.Local("order_key"), outer.Local("ORDER KEY"), outer.Exported("user_id"), outer.Exported("1st"), outer.Local("type")})
	assert.Equal(t, "orderKey3", outer.Inner().Local("order key"))
	assert.Equal(t, "orderKey3", outer.Inner().Local("order key"))
}

func drawArithmetic(t *rapid.T, depth int) (*Expr, exact.Value) {
	op := rapid.SampledFrom([]token.Token{token.INT, token.ADD, token.SUB, token.MUL, token.AND, token.OR, token.NOT}).Draw(t, "op")
	if depth == 0 || op == token.INT {
		n := rapid.Int64Range(-9, 9).Draw(t, "n")
		return Int(n), exact.MakeInt64(n)
	}
	left, x := drawArithmetic(t, depth-1)
	if op == token.NOT {
		return Prefix("-", left), exact.UnaryOp(token.SUB, x, 0)
	}
	right, y := drawArithmetic(t, depth-1)
	return left.Op(op.String(), right), exact.BinaryOp(x, op, y)
}

func TestExpressionsKeepTheirShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, want := drawArithmetic(t, 4)
		text := fmt.Sprintf("%#v", e.code)
		got, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text)
		require.NoError(t, err)
		require.Equal(t, want.String(), got.Value.String(), text)
	})
}

func TestLogicIsFolded(t *testing.T) {
	a, b := Name("a"), Name("b")
	for want, e := range map[string]*Expr{
		"a": And(True, Not(Not(a)), a), "false": And(a, Not(True)), "true": And(), "(a || b) && !(a && b)": And(Or(a, False, b), Not(And(a, b))),
	} {
		assert.Equal(t, want, fmt.Sprintf("%#v", e.code))
	}
}

func TestWhatNothingReadsIsLeftOut(t *testing.T) {
	f, integer := NewFile("p", "// header", nil, nil, nil), Name("int")
	f.Func("", "f", Takes(Param{Name: "n", Type: integer}, Param{Name: "unused", Type: integer}).Gives(integer), func(b *Block, args []*Expr) {
		dead, total := b.Let("dead", b.Let("feeds dead", args[1])), b.Var("total", integer)
		b.Set(dead, dead.Op("+", Int(1)))
		b.Open("copied", Name("copy").Call(Literal(Prefix("[]", Name("byte"))), String("x")))
		b.Range(args[0], func(b *Block, _ *Expr) { b.Set(total, b.Let("next", total.Op("+", Int(2)))) })
		b.If(False, func(*Block) { t.Error("built a branch that cannot run") })
		b.Return(total)
	})
	source := compile(t, f)
	assert.Equal(t, `func f(n int, _ int) int {
	var total int
	copy([]byte{}, "x")
	for range n {
		next := total + 2
		total = next
	}
	return total
}
`, source[strings.Index(source, "func"):])
}

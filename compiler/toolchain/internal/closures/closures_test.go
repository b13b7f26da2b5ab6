package closures

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rewritten(t *testing.T, body string, globals bool) string {
	f, err := Parse("p.go", []byte("package p\n"+body))
	require.NoError(t, err)
	values := map[string]bool{}
	f.Values(values)
	_, text, _ := strings.Cut(string(f.Rewrite(values, globals)), "\n")
	return strings.ReplaceAll(strings.TrimSuffix(text, "\nfunc init() {  }\n"), registry, "c")
}

func TestLiteralsNameTheirVariables(t *testing.T) {
	for source, want := range map[string]string{
		"func f(a, b int) any { return func(b int) int { return a + b + top } }":      "func f(a, b int) any { return c.Of(func(b int) int { _ = a; return a + b + top }, &a) }",
		"func f[T any]() any { return func() {} }":                                    "func f[T any]() any { return c.OfGeneric(func() {}) }",
		"func (s *S[T]) f() any { return func() { s.g() } }":                          "func (s *S[T]) f() any { return c.OfGeneric(func() { _ = s; s.g() }, &s) }",
		"var v = func(a int) any { return func() any { return func() { g(a) } } }":    "var v = func(a int) any { return c.Of(func() any { _ = a; return c.Of(func() { _ = a; g(a) }, &a) }, &a) }",
		"func f(a int) { g(func(t *rdd.Task) any { return func() { h(a, t) } }) }":    "func f(a int) { g(c.Of(func(t *rdd.Task) any { _ = a; return func() { h(a, t) } }, &a)) }",
		"func f(a int) any { g := func() { h(a) }; return func() { g() } }":           "func f(a int) any { g := c.Of(func() { _ = a; h(a) }, &a); return c.Of(func() { _ = g; g() }, &g) }",
		"func f(x any) { switch v := x.(type) { default: g(func() { h(v, n.x) }) } }": "func f(x any) { switch v := x.(type) { default: g(c.Of(func() { _ = v; h(v, n.x) }, &v)) } }",
	} {
		assert.Equal(t, want, rewritten(t, source, false))
	}
}

func TestLiteralsThatAreNotSentStayAsTheyAre(t *testing.T) {
	for _, source := range []string{
		"func f() any { const n = 1; return func() int { return n } }",
		"func f(a int) { defer func() { g(a) }(); h := func() { g(a) }; h() }",
		"func f(a int) iter.Seq[int] { return func(yield func(int) bool) { yield(a) } }",
		"func (f F[T]) Loop() func() { return func() { f() } }",
		"func f(t *exec.Task) { g(func() { t.Poll() }) }",
		`import "slices"; func f(a []int) { slices.SortFunc(a, func(x, y int) int { return len(a) }) }`,
	} {
		assert.Empty(t, rewritten(t, source, false), source)
	}
}

func TestMethodValuesAndVariablesAreDeclared(t *testing.T) {
	source := "var a, _, b = 1, 2, x.m\nfunc (*T) m() {}\nfunc (T) called() { x.called() }\nfunc (G[T]) m() {}"
	assert.Equal(t, source+"\nfunc init() { c.Globals = append(c.Globals, &a, &b); c.Method((*new(*T)).m, *new(*T)) }\n", rewritten(t, source, true))
}

func TestMethodValuesOfInterfacesAreDeclared(t *testing.T) {
	source := "var v = x.m\ntype I interface { m(); called() }\ntype C interface { Number; m() }"
	assert.Equal(t, source+"\nfunc init() { c.MethodOf[I](I(struct{ I }{}).m) }\n", rewritten(t, source, false))
}

package ir

import (
	"fmt"
	"os"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/value"
)

// requireFile checks that a file holds the text or, with UPDATE=1, makes it so.
func requireFile(t *testing.T, name, text string) {
	t.Helper()
	if os.Getenv("UPDATE") == "1" {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	held, err := os.ReadFile(name)
	require.NoError(t, err)
	require.Equal(t, string(held), text, "if the change is right, run with UPDATE=1")
}

func TestCalls(t *testing.T) {
	const name = "testdata/calls.txt"
	held, err := os.ReadFile(name)
	require.NoError(t, err)
	lines := strings.Split(string(held), "\n")
	for i, line := range lines {
		if text, _, _ := strings.Cut(line, " => "); line != "" && line[0] != '#' {
			lines[i] = text + " => " + outcome(text)
		}
	}
	requireFile(t, name, strings.Join(lines, "\n"))
}

const referenceIntro = `# SQL functions

<!-- Made from the function table by: UPDATE=1 go test ./ir -->

A function is NULL if any argument is, unless its row says otherwise. Aggregates pass over NULLs, and
all but ` + "`count`" + ` are NULL over no values. Arguments widen as needed: an integer to a wider one, to DECIMAL
or to a float; a DECIMAL to a float; a DATE to a TIMESTAMP. No function makes a text of more than 1 GiB.
`

func TestReferencePage(t *testing.T) {
	page := referenceIntro
	for _, family := range families {
		page += "\n## " + strings.TrimSpace(family.title+"\n\n"+family.intro) + "\n\n| Name | Meaning | Types |\n|---|---|---|\n"
		for _, f := range family.functions {
			var signatures []string
			for _, o := range f.overloads {
				signatures = append(signatures, o.describeParams()+" → "+describeType(o.result))
			}
			names := strings.ReplaceAll(strings.Join(f.names, "`, `"), "|", `\|`)
			page += fmt.Sprintf("| `%s` | %s | %s |\n", names, f.doc, strings.Join(signatures, "<br>"))
			for _, name := range f.names {
				basic := !slices.ContainsFunc(f.overloads, func(o overload) bool {
					return !isBasic(o.result) || slices.ContainsFunc(o.params, func(t Type) bool { return !isBasic(t) })
				})
				require.False(t, basic && f != functions[name], "two rows for the basic types are named %s", name)
			}
		}
	}
	requireFile(t, "../docs/functions.md", page)
}

func goName(impl any) string {
	return path.Base(runtime.FuncForPC(reflect.ValueOf(impl).Pointer()).Name())
}

// extremes holds the hardest values of each type.
var extremes = map[string][]string{
	"BOOLEAN":        {"true"},
	"TINYINT":        {"-128", "127", "0", "-1"},
	"SMALLINT":       {"-32768", "32767"},
	"INTEGER":        {"-2147483648", "2147483647", "0", "-1"},
	"BIGINT":         {"-9223372036854775808", "9223372036854775807", "0", "-1"},
	"FLOAT":          {"-3.4e38", "nan"},
	"DOUBLE":         {"1.7e308", "-inf", "nan", "0"},
	"DECIMAL(2,2)":   {"-0.99", "0"},
	"DECIMAL(3,1)":   {"99.9"},
	"DECIMAL(18,0)":  {"999999999999999999"},
	"DECIMAL(18,9)":  {"-999999999.999999999"},
	"DECIMAL(19,1)":  {"999999999999999999.9"},
	"DECIMAL(38,0)":  {strings.Repeat("9", 38), "0"},
	"DECIMAL(38,38)": {"-." + strings.Repeat("9", 38)},
	"VARCHAR":        {"", "\x80\xff", "week", "isoyear", "millennium"},
	"DATE":           {"5877642-06-25 (BC)", "5881580-07-10", "2000-02-29"},
	"TIMESTAMP":      {"290309-12-22 (BC)", "294247-01-10 04:00:54.775806"},
	"INTERVAL":       {"-2147483648 months -2147483648 days", "9223372036854775807 us"},
}

func extremeConsts(t *testing.T) (consts []Expr) {
	for name, texts := range extremes {
		for _, text := range texts {
			v, err := value.Parse(text, typeNamed(name))
			require.NoError(t, err)
			consts = append(consts, &Const{T: typeNamed(name), Value: v})
		}
	}
	return consts
}

// checkSound holds e to what generated code and the optimiser rely on: it calls
// only plain functions of package fn, gives a valid value of its type or an
// Error, and does not fail if it claims to be total.
func checkSound(t *testing.T, e Expr, what string) {
	if cast, ok := e.(*Cast); ok {
		require.Equal(t, cast.T, cast.Expand().Type(), what)
		checkSound(t, cast.Expand(), what)
	}
	if call, ok := e.(*Call); ok && strings.Count(goName(call.Func.Impl), ".") != 1 {
		t.Fatalf("%s calls %s", what, goName(call.Func.Impl))
	}
	var c *Const
	if err := attempt(func() { c = runConstant(e) }); err != nil {
		require.False(t, Total(e), "%s is total, but: %v", what, err)
		return
	}
	if c.Value != nil {
		back, err := value.Parse(value.Format(c.Value, c.T), e.Type())
		require.NoError(t, err, what)
		require.Equal(t, reflect.TypeOf(back), reflect.TypeOf(c.Value), what)
	}
}

func TestEveryCastOfExtremeValues(t *testing.T) {
	for _, x := range extremeConsts(t) {
		for name := range extremes {
			if to := typeNamed(name); x.Type() != to && castable(x.Type(), to) {
				checkSound(t, &Cast{X: x, T: to}, fmt.Sprintf("%v::%s", x, to))
			}
		}
	}
}

func TestEveryOverloadOnExtremeValues(t *testing.T) {
	consts := extremeConsts(t)
	var extend func(name string, o overload, args []Expr)
	extend = func(name string, o overload, args []Expr) {
		if len(args) == len(o.params) {
			if e, err := Resolve(name, args); err == nil {
				checkSound(t, e, name+o.describeParams())
			}
			return
		}
		for _, c := range consts {
			if param := o.params[len(args)]; param.Kind == c.Type().Kind || param == anyType && c.Type() == TinyInt {
				extend(name, o, append(slices.Clip(args), c))
			}
		}
	}
	for name, f := range functions {
		for _, o := range f.overloads {
			extend(name, o, nil)
		}
	}
}

func TestRepeatingFormsCannotGrowExponentially(t *testing.T) {
	for _, name := range []string{"greatest", "nullif", "concat_ws"} {
		text := strings.Repeat(name+"(", 60) + "$VARCHAR" + strings.Repeat(", 'a')", 60)
		assert.Contains(t, outcome(text), "too deeply nested")
	}
	assert.Equal(t, "INTEGER [1]", outcome("least("+strings.Repeat("2, ", 200)+"1)"))
}

func TestFold(t *testing.T) {
	for text, want := range map[string]any{
		"+(1, 2)": int32(3), "+($INTEGER, NULL)": nil, "<($DATE, NULL)": nil, "same(NULL, NULL)": true,
		"like('abc', 'a_c', '')": true,
	} {
		assert.True(t, IsConst(Fold(mustRead(t, text)), want), text)
	}
	for _, text := range []string{
		"+($INTEGER, 1)", "+(+(1, 2), 3)", "same($DATE, NULL)", "//(1, 0)", "300::TINYINT",
		"repeat('ab', 513)", "repeat('a', 1000000000)", "coalesce(1, 2)",
	} {
		e := mustRead(t, text)
		assert.Same(t, e, Fold(e), text)
	}
	assert.Same(t, True, Fold(&In{X: Int(2), List: []*Const{Int(1), Int(2)}}))
	assert.Same(t, False, Fold(&In{X: Int(3), List: []*Const{Int(1), Int(2)}}))
}

func TestEqualCallsShareTheirFunc(t *testing.T) {
	const text = "round(*('1.5'::DECIMAL(15,2), '2'::DECIMAL(15,2)), 1)"
	assert.True(t, Equal(mustRead(t, text), mustRead(t, text)))
}

func TestRequiredTexts(t *testing.T) {
	for text, want := range map[string]string{
		"like($VARCHAR, '%special%requests%', '')": "requests special",
		"like($VARCHAR, '%green%', '')":            "green",
		"like($VARCHAR, '_5!%%', '!')":             "5%",
		"like($VARCHAR, '%_%', '')":                "",
		"like($VARCHAR, $VARCHAR, '')":             "",
		"ilike($VARCHAR, '%green%', '')":           "",
		"upper($VARCHAR)":                          "",
	} {
		x, got := RequiredTexts(mustRead(t, text))
		assert.Equal(t, want, strings.Join(got, " "), text)
		assert.Equal(t, want == "", x == nil, text)
	}
}

func TestUnionType(t *testing.T) {
	for _, types := range [][3]string{
		{"INTEGER", "VARCHAR", "VARCHAR"}, {"BOOLEAN", "DOUBLE", "DOUBLE"}, {"NULL", "DATE", "DATE"}, {"NULL", "NULL", "NULL"},
		{"DECIMAL(38,0)", "DECIMAL(38,30)", "DECIMAL(38,0)"}, {"BIGINT", "DECIMAL(2,1)", "DECIMAL(20,1)"},
	} {
		for i := range 2 {
			got, err := UnionType(typeNamed(types[i]), typeNamed(types[1-i]))
			require.NoError(t, err)
			assert.Equal(t, types[2], got.String())
		}
	}
	_, err := UnionType(Date, Integer)
	assert.EqualError(t, err, "cannot mix DATE and INTEGER")
}

func TestCoerce(t *testing.T) {
	for text, to := range map[string]Type{"$DOUBLE": Boolean, "'7'": BigInt, "@n": BigInt, "NULL": Boolean, "$DATE": Timestamp} {
		e, err := Coerce(mustRead(t, text), to)
		require.NoError(t, err)
		assert.Equal(t, to, e.Type())
	}
	for text, to := range map[string]Type{"$DATE": Boolean, "$BIGINT": Integer, "$INTEGER": Varchar} {
		_, err := Coerce(mustRead(t, text), to)
		assert.ErrorContains(t, err, "expected "+to.String())
	}
}

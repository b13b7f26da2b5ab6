package sql

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/ir"
)

// series joins n copies of a pattern, in which # counts from 1 and ? from 0.
func series(n int, pattern, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "?", fmt.Sprint(i)).Replace(pattern)
	}
	return strings.Join(parts, separator)
}

func nest(n int, before, core, after string) string {
	return strings.Repeat(before, n) + core + strings.Repeat(after, n)
}

// large has the scripts that must bind in about linear time, by their size.
var large = map[string]func(scale int) string{
	"joins": func(k int) string { return "SELECT * FROM t t0 " + series(64*k, "JOIN t t# ON t#.a = t?.b", " ") },
	"columns": func(k int) string {
		return "CREATE TABLE w (" + series(500*k, "c# INT", ",") + "); SELECT " + series(500*k, "c# + 1 AS x#", ",") + " FROM w"
	},
	"aggregates": func(k int) string { return "SELECT " + series(500*k, "sum(a + #)", ",") + " FROM t" },
	"in":         func(k int) string { return "SELECT a FROM t WHERE a IN (" + series(10_000*k, "#", ",") + ")" },
	"values":     func(k int) string { return "VALUES " + series(10_000*k, "(#, 'x')", ",") },
	"or":         func(k int) string { return "SELECT a FROM t WHERE " + series(1000*k, "a = #", " OR ") },
	"union":      func(k int) string { return series(2000*k, "SELECT #", " UNION ALL ") },
}

func TestLargeQueriesBindFlat(t *testing.T) {
	plans := map[string]ir.Plan{}
	for name, text := range large {
		plans[name] = mustBind(t, text(1)).Queries[0].Plan
	}
	assert.Len(t, plans["in"].(*ir.Filter).Predicate.(*ir.In).List, 10_000)
	assert.Len(t, plans["or"].(*ir.Filter).Predicate.(*ir.Or).Terms, 1000)
	assert.Len(t, plans["union"].(*ir.Union).Inputs, 2000)
}

func BenchmarkLargeQueries(b *testing.B) {
	for name, text := range large {
		for _, scale := range []int{1, 4} {
			b.Run(fmt.Sprintf("%s/x%d", name, scale), func(b *testing.B) {
				text := text(scale)
				for b.Loop() {
					_, err := bind(text)
					require.NoError(b, err)
				}
			})
		}
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"script":      {strings.Repeat(" ", maxScriptBytes), "longer than 16 MiB"},
		"errors":      {strings.Repeat("x;\n", 2*maxErrors), "too many errors"},
		"parentheses": {"SELECT " + nest(300, "(", "1", ")"), "nest more than 200 deep"},
		"operators":   {"SELECT " + series(2000, "a", "+") + " FROM t", "nests more than 1000 deep"},
		"cases":       {"SELECT " + nest(2000, "CASE WHEN TRUE THEN ", "1", " END"), "nests more than 1000 deep"},
		"excepts":     {series(2000, "SELECT #", " EXCEPT "), "nests more than 1000 deep"},
		"tables":      {"SELECT 1 FROM " + series(1001, "t t#", ","), "more than 1000 tables"},
		"columns":     {"SELECT " + series(10_001, "#", ","), "more than 10000 columns"},
		"between":     {"SELECT " + nest(60, "(", "a = 1", " BETWEEN FALSE AND TRUE)") + " FROM t", "expands to more than"},
		"nullif":      {"SELECT " + nest(60, "nullif(", "a", ", 1)") + " FROM t", "too deeply nested"},
		"subqueries":  {"SELECT " + nest(60, "(SELECT ", "TRUE", " BETWEEN FALSE AND TRUE)"), "expands to more than"},
		"aliases":     {"SELECT a = 1 AS x0, " + series(60, "x? = x? AS x#", ",") + " FROM t", "expands to more than"},
		"views":       {"CREATE VIEW v0 AS SELECT a FROM t;" + series(60, "CREATE VIEW v# AS SELECT x.a FROM v? x, v? y", ";"), "more than 1000 tables"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := bind(c.text)
			assert.ErrorContains(t, err, c.want)
		})
	}
}

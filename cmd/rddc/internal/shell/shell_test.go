package shell

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// Whatever the text, a line at a time gives the statements that all of it at once does.
func checkInput(t require.TestingT, text string) {
	split := func(pieces ...string) (all []string) {
		in := &input{line: 1}
		for _, piece := range pieces {
			in.add(piece)
			for st := range in.statements {
				all = append(all, fmt.Sprintf("%d %q %q", st.Line, st.Before, st.Text))
			}
		}
		return append(all, in.flush().Text)
	}
	require.Equal(t, split(text), split(strings.Split(text, "\n")...))
}

func TestStatementsAreFoundALineAtATime(t *testing.T) {
	pieces := rapid.SampledFrom([]string{";", ";", "\n", "\n", "'", `"`, "`", "--", "/*", "*/", "$$", "$a$", "E'", "x'", `\`, " ", "a", "1.", ":", "\r", "\xff", "("})
	rapid.Check(t, func(t *rapid.T) { checkInput(t, strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "text"), "")) })
}

func FuzzInput(f *testing.F) {
	f.Add("a; 'b;\n'';' /* ;\n*/; -- ;\n$$;\n$$;")
	f.Fuzz(func(t *testing.T, text string) { checkInput(t, text) })
}

func TestCompletion(t *testing.T) {
	tables := map[string][]string{"visits": {"ip", "revenue", "Odd Name", "end"}, "pages": {"url", "rank"}}
	for typed, want := range map[string]string{
		"SELECT * FROM |":                        "pages visits",
		"SELECT reven|":                          "revenue",
		"SELECT v.| FROM visits AS v, pages p":   `"Odd Name" "end" ip revenue`,
		"SELECT p.r| FROM visits v JOIN pages p": "rank",
		"SELECT ur| FROM visits":                 "url_decode( url_encode(",
		`SELECT "odd |`:                          `"Odd Name"`,
		`SELECT "é", reven|`:                     "revenue",
		"SEL|":                                   "SELECT",
		"FROM t whe|":                            "when where",
		"SELECT regexp_matc|":                    "regexp_matches(",
		".ti|":                                   ".timer",
		"FROM 'shell_t|":                         "shell_test.go",
		"|":                                      " ",
	} {
		before, after, _ := strings.Cut(typed, "|")
		_, choices, tail := complete("", before+after, len([]rune(before)), func() map[string][]string { return tables })
		assert.Equal(t, want, strings.Join(choices, " "), typed)
		assert.Equal(t, after, tail)
	}
}

func TestGridShowsTheFirstAndLastRows(t *testing.T) {
	g := &grid{maxRows: 4, columns: []column{{kind: "int", numeric: true}, {kind: "varchar"}, {kind: "date"}, {kind: "varchar"}}}
	_, _ = fmt.Fprint(g, "n\tlong\tday\tz\n")
	for i := range 11 {
		_, _ = fmt.Fprint(g, i, "\t", strings.Repeat("ab", i))
		_, _ = fmt.Fprint(g, "\t2026-01-01\t\n")
	}
	var text strings.Builder
	assert.Equal(t, []string{"11 rows (4 shown)", "4 columns (3 shown)"}, g.print(&text, 40))
	assert.Equal(t, `
┌─────┬──────────────────┬───┬─────────┐
│   n │ long             │ … │ z       │
│ int │ varchar          │ … │ varchar │
├─────┼──────────────────┼───┼─────────┤
│   0 │                  │ … │         │
│   1 │ ab               │ … │         │
│   … │ …                │ … │ …       │
│   9 │ abababababababa… │ … │         │
│  10 │ abababababababa… │ … │         │
└─────┴──────────────────┴───┴─────────┘
`[1:], text.String())
}

func TestGridFitsAnyTerminal(t *testing.T) {
	cell := rapid.StringOfN(rapid.SampledFrom([]rune("a 1漢é\u0301😀")), 0, 40, -1)
	rapid.Check(t, func(t *rapid.T) {
		g := &grid{maxRows: rapid.IntRange(1, 5).Draw(t, "most")}
		for _, numeric := range rapid.SliceOfN(rapid.Bool(), 1, 12).Draw(t, "numeric") {
			g.columns = append(g.columns, column{kind: "kind", numeric: numeric})
		}
		for range rapid.IntRange(1, 8).Draw(t, "lines") {
			_, _ = fmt.Fprintln(g, strings.Join(rapid.SliceOfN(cell, len(g.columns), len(g.columns)).Draw(t, "cells"), "\t"))
		}
		var text strings.Builder
		width := rapid.IntRange(10, 200).Draw(t, "width")
		g.print(&text, width)
		top, _, _ := strings.Cut(text.String(), "\n")
		require.LessOrEqual(t, uniseg.StringWidth(top), width)
		for line := range strings.Lines(text.String()) {
			require.Equal(t, uniseg.StringWidth(top), uniseg.StringWidth(line), text.String())
		}
	})
}

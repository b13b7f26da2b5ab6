package lex

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// show spells tokens with a letter for their kind.
func show(tokens []Token) string {
	parts := make([]string, len(tokens))
	for i, t := range tokens {
		if parts[i] = fmt.Sprintf("%c:%s", "-wqnspogcb"[t.Kind], t.Text); t.Kind == Group || t.Kind == Brackets {
			parts[i] = "[" + show(t.Inner) + "]"
		}
	}
	return strings.Join(parts, " ")
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"a \"b\"\"c\" `d` été$1":       `w:a q:b"c q:d w:été$1`,
		`'it''s;' '\' '' '--'`:         `s:it's; s:\ s: s:--`,
		`r'\d' R'' E'\x41' $$'$$`:      `s:\d s: s:A s:'`,
		"1 1. .5 1.5e-3 1_000 1-2":     "n:1 n:1. n:.5 n:1.5e-3 n:1000 n:1 o:- n:2",
		"@a :b $c x::int":              "p:a p:b p:c w:x o::: w:int",
		"x[i:j] {a:b} map<a,array<b>>": "w:x [w:i o:: w:j] [w:a o:: w:b] w:map [w:a o:, w:array [w:b]]",
		"a<=>b<>-c||d":                 "w:a o:<=> w:b o:<> o:- w:c o:|| w:d",
		"a--b\rc/* /* ; */ ' */d":      "w:a w:c w:d",
		"a//b//*c*/d":                  "w:a o:// w:b o:/ w:d",
		"f(a, (b), ()) date'2026-1'":   "w:f [w:a o:, [w:b] o:, []] w:date s:2026-1",
	} {
		statements := slices.Collect(Statements(text))
		require.Len(t, statements, 1, text)
		require.Nil(t, statements[0].Err, text)
		assert.Equal(t, want, show(statements[0].Tokens), text)
	}
}

func TestAnErrorSpoilsOnlyItsStatement(t *testing.T) {
	for text, want := range map[string]string{
		"a (b":     "this parenthesis is never closed",
		"a )":      "this parenthesis was never opened",
		`a ""`:     "a name cannot be empty",
		"a ?":      "a parameter needs a name",
		"a \xff":   "the text is not valid UTF-8",
		"a '\xff'": "the text is not valid UTF-8",
		"a \x00":   `unexpected character '\x00'`,
		"a n';'":   "the string prefix n is not supported",
	} {
		statements := slices.Collect(Statements(text + "; -- note\nnext"))
		require.Len(t, statements, 2, text)
		assert.Equal(t, &Error{2, want, statements[0].Err.Hint}, statements[0].Err, text)
		assert.Equal(t, "c: note w:next", show(slices.Concat(statements[1].Comments, statements[1].Tokens)), text)
	}
}

func TestTokenLimit(t *testing.T) {
	for st := range Statements(strings.Repeat("(),", maxTokens/3+1)) {
		assert.ErrorContains(t, st.Err, "more than 1000000 tokens")
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("SELECT 'a''b', \"c\" /* d */ (1.5e3, @x); -- e\n x::int")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for st := range Statements(text) {
			for _, token := range st.Tokens {
				require.True(t, end <= token.Start && token.Start < token.End && token.End <= len(text))
				end = token.End
			}
		}
	})
}

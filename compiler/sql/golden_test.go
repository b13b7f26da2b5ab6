package sql

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/ir"
)

// UPDATE=1 rewrites the expected results in testdata.
var update = os.Getenv("UPDATE") == "1"

// A file in testdata holds cases between blank lines. Each is a script, a line of
// four dashes, and then its plans or its diagnostics.
const divider = "\n----\n"

func readCases(t testing.TB, path string) []string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(text)), "\n\n")
}

func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cases := readCases(t, path)
			for i, c := range cases {
				text, want, _ := strings.Cut(c, divider)
				got := outcomeOf(t, text)
				if cases[i] = text + divider + got; !update {
					assert.Equal(t, want, got, text)
				}
			}
			if update {
				require.NoError(t, os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644))
			}
		})
	}
}

func outcomeOf(t *testing.T, text string) string {
	script, err := bind(text)
	if err != nil {
		return err.Error()
	}
	verify(t, script)
	var lines []string
	for _, q := range script.Queries {
		var outputs []string
		for _, out := range q.Outputs {
			outputs = append(outputs, fmt.Sprintf("%s %s", out.Name, out.Column.T))
		}
		lines = append(lines, "=> "+strings.Join(outputs, ", "), strings.TrimSpace(ir.FormatPlan(q.Plan)))
	}
	return strings.Join(lines, "\n")
}

func FuzzBind(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(f, err)
	for _, path := range paths {
		for _, c := range readCases(f, path) {
			text, _, _ := strings.Cut(c, divider)
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if script, err := bind(text); err == nil {
			verify(t, script)
		} else {
			require.NotEmpty(t, err.Error())
		}
	})
}

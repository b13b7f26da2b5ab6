package golden

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/rddc/rddc/compiler"
)

// A goldenCase is a txtar file, with its sections sorted by kind.
type goldenCase struct {
	archive  *txtar.Archive
	script   []compiler.File
	source   map[string][]byte // of a main package
	data     map[string][]byte
	flags    []string
	expected []*txtar.File // within archive
}

var dataExtensions = []string{".csv", ".tsv", ".jsonl", ".json", ".txt"}

func parseCase(text []byte) (*goldenCase, error) {
	c := &goldenCase{archive: txtar.Parse(text), source: map[string][]byte{}, data: map[string][]byte{}}
	seen := map[string]bool{}
	for i, section := range c.archive.Files {
		name := section.Name
		if seen[name] {
			return nil, fmt.Errorf("two sections are named %q", name)
		}
		seen[name] = true
		switch {
		case slices.Contains([]string{"plan", "stages", "go", "diagnostics"}, name), strings.Fields(name)[0] == "rows":
			c.expected = append(c.expected, &c.archive.Files[i])
		case name == "flags":
			c.flags = strings.Fields(string(section.Data))
		case filepath.Ext(name) == ".go":
			c.source[name] = section.Data
		case filepath.Ext(name) == ".sql":
			c.script = append(c.script, compiler.File{Name: name, Text: string(section.Data)})
		case slices.Contains(dataExtensions, filepath.Ext(name)):
			c.data[name] = section.Data
		default:
			return nil, fmt.Errorf("unknown section %q", name)
		}
	}
	if len(c.script)+len(c.source) == 0 || len(c.expected) == 0 {
		return nil, fmt.Errorf("a case needs a .sql section and an expectation")
	}
	return c, nil
}

func (c *goldenCase) expects(kind string) bool {
	return slices.ContainsFunc(c.expected, func(f *txtar.File) bool { return strings.Fields(f.Name)[0] == kind })
}

// compare checks each expectation against what outcome gives for its section or, with
// UPDATE=1, writes that to the case's file.
func (c *goldenCase) compare(t *testing.T, path string, outcome func(kind string, flags []string) string) {
	changed := false
	for _, section := range c.expected {
		words := strings.Fields(section.Name)
		got := outcome(words[0], words[1:])
		if os.Getenv("UPDATE") == "1" && got != string(section.Data) {
			section.Data, changed = []byte(got), true
		}
		assert.Equal(t, string(section.Data), got, "%s: if the change is right, run with UPDATE=1", section.Name)
	}
	if changed {
		require.NoError(t, os.WriteFile(path, txtar.Format(c.archive), 0o644))
	}
}

func TestMalformedCasesFail(t *testing.T) {
	for text, want := range map[string]string{
		"-- q.sql --\n-- plans --\n":              `unknown section "plans"`,
		"-- q.sql --\n-- plan --\n-- plan --\n":   `two sections are named "plan"`,
		"-- q.sql --\n-- t.csv --\n-- flags --\n": "needs a .sql section and an expectation",
	} {
		_, err := parseCase([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestNoOrphans(t *testing.T) {
	entries, err := os.ReadDir("testdata")
	require.NoError(t, err)
	for _, entry := range entries {
		assert.FileExists(t, filepath.Join("testdata", strings.TrimSuffix(entry.Name(), ".txtar")+".txtar"))
	}
}

// Package examples holds programs that use rddc. Run them from the repository's root.
package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// output runs a command in the repository's root, and returns its lines in order.
func output(t *testing.T, name string, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = "..", os.Stderr
	text, err := cmd.Output()
	require.NoError(t, err)
	return slices.Sorted(slices.Values(strings.Split(strings.TrimSpace(string(text)), "\n")))
}

func TestExamplesWorkGeneratedAndBuilt(t *testing.T) {
	dir := t.TempDir()
	rddc, text, links := filepath.Join(dir, "rddc.exe"), filepath.Join(dir, "text"), filepath.Join(dir, "links")
	require.NoError(t, os.WriteFile(text, []byte("to be or\n not to  be"), 0o600))
	require.NoError(t, os.WriteFile(links, []byte("1 2\n1 3\n"), 0o600))
	output(t, "go", "build", "-o", rddc, "./cmd/rddc")
	if os.Getenv("UPDATE") == "1" {
		output(t, rddc, "generate", "./examples/wordcount", "./examples/pagerank", "./examples/fraud", "./examples/workloads", "./examples/graph", "./examples/rings", "./examples/handler")
	}
	output(t, rddc, "generate", "--check", "./examples/wordcount", "./examples/pagerank", "./examples/fraud", "./examples/workloads", "./examples/graph", "./examples/rings", "./examples/handler")

	for _, c := range []struct {
		name       string
		args, want []string
	}{
		{"wordcount", []string{"--input", text}, []string{"be\t2", "not\t1", "or\t1", "to\t2"}},
		{"pagerank", []string{"--input", links, "--rounds", "1"}, []string{"1\t0.238889", "2\t0.380556", "3\t0.380556"}},
		{"fraud", []string{"--threshold", "0.5"}, []string{"Harbour Cafe\t3.4", "North Depot\t0.7"}},
	} {
		job := filepath.Join(dir, c.name+".exe")
		output(t, rddc, "build", "./examples/"+c.name, "-o", job)
		assert.Equal(t, c.want, output(t, job, c.args...), c.name)
		assert.Equal(t, c.want, output(t, "go", append([]string{"run", "./examples/" + c.name}, c.args...)...), c.name)
	}
}

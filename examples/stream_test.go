package examples

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each file is given to a new process, and each process writes at most one batch.
func TestStreamsGoOnFromTheirCheckpoints(t *testing.T) {
	check := []string{"run", "./cmd/rddc", "generate", "--check", "./examples/streamcount", "./examples/streamsql"}
	if os.Getenv("UPDATE") == "1" {
		output(t, "go", append(check[:3:3], check[4:]...)...)
	}
	output(t, "go", check...)

	const header = "customer,paid,cents\n"
	for name, c := range map[string]struct{ files, want []string }{
		"streamcount": {
			files: []string{"to be or", "not to be"},
			want:  []string{"Key,Value", "be,1", "or,1", "to,1", "Key,Value", "be,2", "not,1", "to,2"},
		},
		"streamsql": {
			files: []string{
				header + "1,2026-01-01 10:10:00,100\n1,2026-01-01 10:34:00,20\n99,2026-01-01 10:20:00,7\n",
				header + "1,2026-01-01 10:29:00,3\n1,2026-01-01 11:05:00,4000\n",
			},
			want: []string{"Start,End,Key,Value", "2026-01-01 09:30:00,2026-01-01 10:30:00,NO,103", "2026-01-01 10:00:00,2026-01-01 11:00:00,NO,123"},
		},
	} {
		dir := t.TempDir()
		job, in, out := filepath.Join(dir, "job.exe"), t.TempDir(), filepath.Join(dir, "out")
		output(t, "go", "build", "-o", job, "./examples/"+name)
		for i, text := range c.files {
			require.NoError(t, os.WriteFile(filepath.Join(in, strconv.Itoa(i)+".csv"), []byte(text), 0o600))
			output(t, job, "--input", in, "--output", out, "--checkpoint", filepath.Join(dir, "checkpoint"), "--until-idle")
		}
		files, err := filepath.Glob(filepath.Join(out, "batch=*", "*.csv"))
		require.NoError(t, err)
		var got []string
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			got = append(got, strings.Split(strings.TrimSpace(string(text)), "\n")...)
		}
		assert.ElementsMatch(t, c.want, got, name)
	}
}

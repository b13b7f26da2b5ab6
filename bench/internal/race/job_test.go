package race

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/oracle"
)

func TestCheck(t *testing.T) {
	db, err := oracle.Open("")
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	q := Query{"Q", "SELECT x::DOUBLE FROM (VALUES (1), (2)) t(x) ORDER BY x"}

	// The script's second argument is the number of workers.
	for name, c := range map[string]struct{ rows, want string }{
		"right":        {"1 2", ""},
		"wrong":        {"1 3", "row 2"},
		"short":        {"1", "got 1 rows, want 2"},
		"out of order": {"2 1", "row 1 is out of order"},
		"unsteady":     {"1 2.0000000000000$2", "with 7 workers is not the same as with 1"},
	} {
		t.Run(name, func(t *testing.T) {
			job := Job{Path: filepath.Join(t.TempDir(), "job")}
			require.NoError(t, os.WriteFile(job.Path, []byte("#!/bin/sh\nprintf '{\"x\":%s}\\n' "+c.rows+"\n"), 0o700))
			if _, err := job.Check(db, q, Workers{1, 7}); c.want == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.want)
			}
		})
	}
}

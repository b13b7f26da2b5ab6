package golden

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/compiler/project"
	"github.com/rddc/rddc/runtime/job"
)

var temporal = flag.String("temporal", "", "also run each case on a cluster, whose server is at this `HOST:PORT`")

// logged matches what the flag that keeps a driver from warning has it say instead.
var logged = regexp.MustCompile(`(?m)^time=\S+ level=ERROR .*\n`)

// onCluster builds a case for a cluster, and starts a worker. The package is "" for a script.
func (s *suite) onCluster(t *testing.T, j builtJob, pkg string) builtJob {
	j.binary = filepath.Join(t.TempDir(), "cluster.exe")
	if pkg != "" {
		leave := s.enter(t, pkg)
		err := project.Build(t.Context(), ".", j.binary, []string{"GOWORK=off"}, []string{job.Clustered})
		leave()
		require.NoError(t, err)
	} else {
		unit := *j.unit
		unit.Services = []string{job.Clustered}
		files, err := unit.Job()
		require.NoError(t, err)
		require.NoError(t, s.builder.Build(t.Context(), files, j.binary))
	}
	j.flags = []string{"--temporal", *temporal, "--scratch", t.TempDir()}
	worker := exec.Command(j.binary, append([]string{"worker", "--log", "error", "--cache-dir", t.TempDir()}, j.flags...)...)
	worker.Dir, worker.Stderr = t.TempDir(), os.Stderr
	require.NoError(t, worker.Start())
	t.Cleanup(func() { _, _ = worker.Process.Kill(), worker.Wait() })
	j.flags = append(j.flags, "--log", "error", "--wait-for-workers", "5m")
	return j
}

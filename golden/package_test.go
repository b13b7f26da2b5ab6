package golden

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/project"
	"github.com/rddc/rddc/compiler/toolchain"
)

// checkPackage checks a case that is a main package.
func (s *suite) checkPackage(t *testing.T, c *goldenCase, path, dataDir string) {
	for _, file := range c.script {
		c.source[file.Name] = []byte(file.Text)
	}
	dir := filepath.Join(s.module, "jobs", strings.TrimSuffix(filepath.Base(path), ".txtar"))
	compiled, err := s.generate(t, dir, c.source)
	if c.expects("diagnostics") {
		require.NoError(t, os.RemoveAll(dir)) // it is not for go vet
		require.Error(t, err, "the package compiles")
		require.NotContains(t, err.Error(), "internal error")
		c.compare(t, path, func(string, []string) string { return err.Error() + "\n" })
		return
	}
	require.NoError(t, err)
	require.True(t, c.expects("rows"), "a package must be run")
	built := link(t, dir, dataDir)
	var clustered builtJob
	if *temporal != "" {
		clustered = s.onCluster(t, built, dir)
	}
	c.compare(t, path, func(kind string, flags []string) string {
		switch kind {
		case "stages":
			return compiled.Explain()
		case "go":
			return string(compiled.Source)
		}
		output, _ := built.run(t, slices.Concat(c.flags, flags))
		if clustered.binary != "" {
			there, _ := clustered.run(t, slices.Concat(c.flags, flags))
			assert.Equal(t, output, there, "on a cluster")
		}
		return output
	})
}

// generate writes a package, and what rddc generates for it.
func (s *suite) generate(t *testing.T, dir string, files map[string][]byte) (*compiler.Package, error) {
	require.NoError(t, toolchain.WriteFiles(dir, files))
	defer s.enter(t, dir)()
	compiled, overlay, err := project.Overlay(t.Context(), ".", nil)
	for path, source := range overlay {
		require.NoError(t, os.WriteFile(path, source, 0o644))
	}
	return compiled, err
}

func link(t *testing.T, dir, dataDir string) builtJob {
	built := builtJob{binary: filepath.Join(t.TempDir(), "job.exe"), dir: dataDir}
	require.NoError(t, toolchain.Link(t.Context(), dir, []string{"GOWORK=off"}, built.binary, "."))
	return built
}

//go:build unix

package toolchain

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/cachedir"
)

func TestGoIsAskedItsVersionOnlyAfterAChange(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	command, asked := filepath.Join(dir, "go"), filepath.Join(dir, "asked")
	install := func(version string) {
		require.NoError(t, os.WriteFile(command, []byte("#!/bin/sh\necho >>'"+asked+"'; echo go version "+version), 0o700))
	}
	b := Builder{Cache: cachedir.Dir{Path: t.TempDir()}}

	install("go1.26.1")
	assert.Equal(t, "go1.26.1", b.goVersion(t.Context()))
	require.NoError(t, os.Remove(asked))
	assert.Equal(t, "go1.26.1", b.goVersion(t.Context()))
	assert.NoFileExists(t, asked)

	install("go1.26.12")
	assert.Equal(t, "go1.26.12", b.goVersion(t.Context()))
	require.NoError(t, os.Remove(command))
	assert.Equal(t, "go1.26.12", b.goVersion(t.Context()), "cached jobs still run")
}

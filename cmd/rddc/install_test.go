//go:build install

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"

	source "github.com/rddc/rddc"
	"github.com/rddc/rddc/compiler/toolchain"
)

const released = "v0.1.0"

// TestInstalling publishes the tracked files as a git repository and as a module zip, and
// installs from each. It needs git, and takes all other modules from the local module cache.
func TestInstalling(t *testing.T) {
	settings, err := environment()
	require.NoError(t, err)
	home := t.TempDir()
	repository, proxy, modules, bin := filepath.Join(home, "repository"), filepath.Join(home, "proxy"), filepath.Join(home, "modules"), filepath.Join(home, "bin")
	downloads := "file://" + filepath.Join(settings["GOMODCACHE"], "cache", "download")
	common := []string{
		"HOME=" + home, "PATH=" + bin + ":" + os.Getenv("PATH"), "GOBIN=" + bin, "GOCACHE=" + settings["GOCACHE"], "GOMODCACHE=" + modules,
		"GOPROXY=" + downloads, "GOSUMDB=off", "GOTOOLCHAIN=local", "GOFLAGS=-trimpath -modcacherw", "GIT_ALLOW_PROTOCOL=file",
	}
	run := func(dir string, env []string, name string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), name, args...)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(common, env...), &stderr
		out, err := cmd.Output()
		require.NoError(t, err, "%s %s: %s", name, args, &stderr)
		return string(out)
	}

	files := map[string][]byte{}
	for name := range strings.SplitSeq(strings.TrimSuffix(run("../..", nil, "git", "-c", "safe.directory=*", "ls-files", "-z"), "\x00"), "\x00") {
		files[name], err = os.ReadFile(filepath.Join("../..", name))
		require.NoError(t, err)
	}
	require.NoError(t, toolchain.WriteFiles(repository, files))
	var zipped bytes.Buffer
	require.NoError(t, modzip.CreateFromDir(&zipped, module.Version{Path: source.Module, Version: released}, repository))
	require.NoError(t, toolchain.WriteFiles(filepath.Join(proxy, source.Module, "@v"), map[string][]byte{
		"list": []byte(released), released + ".info": []byte(`{"Version": "` + released + `"}`), released + ".mod": files["go.mod"], released + ".zip": zipped.Bytes(),
	}))
	for _, command := range []string{"init -q", "add -A -f", "-c user.name=test -c user.email=test@example.com commit -q -m release", "tag " + released} {
		run(repository, nil, "git", strings.Fields(command)...)
	}

	rddc := filepath.Join(bin, "rddc")
	install := func(from string, env ...string) (version string) {
		require.NoError(t, os.RemoveAll(rddc))
		run(home, env, "go", "install", "-gcflags="+source.Module+"/...=-N -l", source.Module+"/cmd/rddc@"+released)
		for _, gone := range []string{from, filepath.Join(modules, "github.com/rddc"), filepath.Join(modules, "cache/download/github.com/rddc"), filepath.Join(modules, "cache/vcs")} {
			require.NoError(t, os.RemoveAll(gone))
		}
		return run(home, nil, rddc, "version")
	}
	fromGit := install(repository, "GOPRIVATE="+source.Module, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+source.Module)
	assert.Contains(t, fromGit, "rddc "+released+" ")
	assert.Contains(t, fromGit, toolchain.SourceDigest()[:12], "it holds the same source as a checkout")
	assert.Equal(t, "n\n42\n", run(home, nil, rddc, "run", "-c", "SELECT 42 AS n", "--format", "csv"))

	assert.Equal(t, fromGit, install(proxy, "GOPROXY=file://"+proxy+","+downloads))
	run(home, nil, rddc, "build", "-c", "SELECT 43 AS n", "-o", "job")
	assert.Equal(t, "n\n43\n", run(home, nil, filepath.Join(home, "job"), "--format", "csv"))
	run(home, nil, rddc, "init", "shop")
	shop := filepath.Join(home, "shop")
	require.NoError(t, os.Remove(filepath.Join(shop, "rddc_gen.go")))
	// "go tool" would compile all of rddc again for this folder. testdata/init.txtar has it do so,
	// from a copy that the digest above shows to be the same.
	run(shop, nil, rddc, "generate")
	require.NoError(t, os.Remove(rddc))
	assert.Contains(t, run(shop, nil, "go", "run", "."), "192.0.2.2 13.25")
}

package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/storage"
)

// leastGo is the oldest Go that builds jobs.
const leastGo = "1.26"

const getGo = "see https://go.dev/dl"

var errNoGo = errors.New("rddc needs Go " + leastGo + " or later, and found no go command on the PATH; " + getGo)

var versionPattern = regexp.MustCompile(`\bgo\d+(\.\d+){0,2}((rc|beta)\d+)?`)

// Version returns the path and the version of the go command, such as "go1.26.1". It fails
// if there is none, and returns them with an error if it is too old.
func Version(ctx context.Context) (path, found string, err error) {
	if path, err = exec.LookPath("go"); err != nil {
		return "", "", errNoGo
	}
	if found = versionIn(ctx, "", "GOTOOLCHAIN=local"); isOld(found) {
		err = fmt.Errorf("rddc needs Go %s or later, and %s is %s; %s", leastGo, path, found, getGo)
	}
	return path, found, err
}

// goVersion returns the version that jobs are built with, so that none outlives a fix in Go. To ask
// takes longer than a small job, so the answer is kept until the command changes, and for a day at
// most, as it may only forward to another. If there is no go command, the last answer holds.
func (b Builder) goVersion(ctx context.Context) string {
	path := b.module().Path + ".version"
	text, _ := os.ReadFile(path) // if there is none it is asked for
	last, lastAsked, _ := strings.Cut(string(text), "\n")
	command, found := commandIdentity()
	asked := command + time.Now().Format(time.DateOnly)
	if !found || asked == lastAsked {
		return last
	}
	// At the root, no module or workspace of the user's asks for another version.
	now := versionIn(ctx, filepath.VolumeName(path)+string(filepath.Separator))
	if now != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, []byte(now+"\n"+asked), 0o600) // failing only costs time
	}
	return now
}

// commandIdentity changes with the go command and with its settings.
func commandIdentity() (identity string, found bool) {
	command, err := exec.LookPath("go")
	settings, _ := os.UserConfigDir() // then "go env -w" has none either
	for _, path := range []string{command, cmp.Or(os.Getenv("GOENV"), filepath.Join(settings, "go", "env"))} {
		if info, err := os.Stat(path); err == nil {
			identity += path + storage.Identity(info)
		}
	}
	return identity + userSettings(), err == nil
}

// versionIn returns the version that the go command has, or switches to, in a folder.
func versionIn(ctx context.Context, dir string, env ...string) string {
	cmd := exec.CommandContext(ctx, "go", "version")
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), "GOEXPERIMENT=", "GOFLAGS="), env...)
	out, _ := cmd.Output() // then it has no version
	return versionPattern.FindString(string(out))
}

func isOld(found string) bool { return found != "" && version.Compare(found, "go"+leastGo) < 0 }

// blameAge returns the error of a go command that failed in a folder, or a plainer one if
// the command is too new, or is too old and has not fetched a newer Go to do the work.
func blameAge(ctx context.Context, dir string, failure error) error {
	if used := versionIn(ctx, dir); used == "" || isOld(used) {
		if _, _, err := Version(ctx); err != nil {
			return err
		}
	}
	if strings.Contains(failure.Error(), "archsimd.") { // an experiment, whose API each Go may change
		return fmt.Errorf("%w\nthis Go's vector API is not one that rddc knows; set GOEXPERIMENT=nosimd to do without it", failure)
	}
	return failure
}

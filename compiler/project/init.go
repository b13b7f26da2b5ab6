package project

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/rddc/rddc"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/templates"
)

// SourceDir is where a module keeps its copy of rddc, so that a clone of it builds.
const SourceDir = "third_party/rddc"

// Init makes dir a new module with an example in it. If it is part of a module
// already, Init only sets that module up, or renews its copy of rddc. It returns the
// module's root, and whether it is new.
func Init(ctx context.Context, dir string) (root string, created bool, err error) {
	if root, err = existingModule(dir); err != nil {
		return "", false, err
	}
	if root != "" {
		if err := setUp(root); err != nil {
			return "", false, err
		}
		// Unlike go mod tidy, this adds what the tool needs and removes nothing.
		_, err = toolchain.Go(ctx, root, ownModule, "list", "-mod=mod", "-tags=libraries", "-deps", "tool")
		return root, false, err
	}
	return dir, true, create(ctx, dir)
}

var ownModule = []string{"GOWORK=off"}

// existingModule returns the root of the module that dir is part of. A folder that is
// empty or missing is part of none.
func existingModule(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if len(entries) == 0 {
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return "", err
	}
	for dir, err = filepath.Abs(dir); err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return "", err
}

var notInModulePaths = regexp.MustCompile(`[^a-z0-9_]+`)

func create(ctx context.Context, dir string) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	name := strings.Trim(notInModulePaths.ReplaceAllString(strings.ToLower(filepath.Base(absolute)), "-"), "-")
	files := templates.Project()
	files["go.mod"] = []byte("module " + strings.TrimSuffix("example.com/"+name, "/") + "\n")
	for name := range files {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists; name an empty folder, or run go mod init there first", filepath.Join(dir, name))
		}
	}
	if err := toolchain.WriteFiles(dir, files); err != nil {
		return err
	}
	if err := setUp(dir); err != nil {
		return err
	}
	if err := (Package{Dir: dir, Name: "main"}).Generate(ctx, false); err != nil {
		return err
	}
	_, err = toolchain.Go(ctx, dir, ownModule, "mod", "tidy")
	return err
}

// setUp copies rddc into a module, and points go.mod and go.sum at the copy.
func setUp(root string) error {
	source := rddc.Source()
	if err := replaceCopy(filepath.Join(root, SourceDir), source); err != nil {
		return err
	}
	path := filepath.Join(root, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	theirs, err := modfile.Parse(path, text, nil)
	if err != nil {
		return err
	}
	ours, err := modfile.Parse("go.mod", source["go.mod"], nil)
	if err != nil {
		return err
	}
	if theirs.Go == nil || version.Compare("go"+theirs.Go.Version, "go"+ours.Go.Version) < 0 {
		err = theirs.AddGoStmt(ours.Go.Version)
	}
	err = errors.Join(err, theirs.AddRequire(rddc.Module, "v0.0.0"),
		theirs.AddReplace(rddc.Module, "", "./"+SourceDir, ""), theirs.AddTool(rddc.Module+"/cmd/rddc"))
	if err != nil {
		return err
	}
	theirs.Cleanup()
	return errors.Join(os.WriteFile(path, modfile.Format(theirs.Syntax), 0o666), addSums(filepath.Join(root, "go.sum"), source["go.sum"]))
}

// replaceCopy deletes only a folder that is an earlier copy.
func replaceCopy(dir string, source map[string][]byte) error {
	if _, err := os.Lstat(dir); err == nil {
		if text, _ := os.ReadFile(filepath.Join(dir, "go.mod")); modfile.ModulePath(text) != rddc.Module {
			return fmt.Errorf("%s exists and is not a copy of rddc; move it out of the way", dir)
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return fmt.Errorf("%s is a git checkout; move it out of the way", dir)
		}
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return toolchain.WriteFiles(dir, source)
}

func addSums(path string, sums []byte) error {
	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := strings.FieldsFunc(string(existing)+"\n"+string(sums), func(r rune) bool { return r == '\n' || r == '\r' })
	slices.Sort(lines)
	return os.WriteFile(path, []byte(strings.Join(slices.Compact(lines), "\n")+"\n"), 0o666)
}

package race

import (
	"errors"
	"os"
	"path/filepath"
)

// Package writes a package into a new module, as a user would, and returns its folder.
// The files are by name.
func (f Folder) Package(name string, files map[string][]byte) (string, error) {
	module := f.Path("module")
	pkg := filepath.Join(module, name)
	err := errors.Join(os.RemoveAll(module), f.Rddc("", "init", module), os.MkdirAll(pkg, 0o777))
	for file, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(pkg, file), text, 0o666))
	}
	return pkg, err
}

// Program builds a main package of jobs, and returns the path of the binary.
func (f Folder) Program(name string, files map[string][]byte, flags ...string) (string, error) {
	pkg, err := f.Package(name, files)
	if err != nil {
		return "", err
	}
	return f.Path(name), f.Rddc(filepath.Dir(pkg), append([]string{"build", "./" + name, "-o", f.Path(name)}, flags...)...)
}

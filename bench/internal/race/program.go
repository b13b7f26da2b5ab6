package race

import (
	"errors"
	"os"
	"path/filepath"
)

// Program builds a main package of jobs in a new module, as a user would, and returns
// the path of the binary. The files are by name.
func (f Folder) Program(name string, files map[string][]byte, flags ...string) (string, error) {
	module := f.Path("module")
	pkg := filepath.Join(module, name)
	if err := errors.Join(os.RemoveAll(module), f.Rddc("", "init", module), os.MkdirAll(pkg, 0o777)); err != nil {
		return "", err
	}
	for file, text := range files {
		if err := os.WriteFile(filepath.Join(pkg, file), text, 0o666); err != nil {
			return "", err
		}
	}
	return f.Path(name), f.Rddc(module, append([]string{"build", "./" + name, "-o", f.Path(name)}, flags...)...)
}

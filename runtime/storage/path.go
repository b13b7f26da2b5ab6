package storage

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
)

// Join returns the path of a name, or of names with slashes between them, in a folder.
func Join(folder, name string) string {
	if Scheme(folder) != "" {
		return strings.TrimSuffix(folder, "/") + "/" + name
	}
	return filepath.Join(folder, name)
}

// Split returns the folder that holds a path, and its name there.
func Split(path string) (folder, name string) {
	if Scheme(path) != "" {
		path = strings.TrimSuffix(path, "/")
		slash := strings.LastIndexByte(path, '/')
		return path[:slash], path[slash+1:]
	}
	path = filepath.Clean(path)
	return filepath.Dir(path), filepath.Base(path)
}

// Base returns the last name in a path.
func Base(path string) string {
	_, name := Split(path)
	return name
}

// RandomName returns 16 letters and digits that no other file will have.
func RandomName() string { return fmt.Sprintf("%016x", rand.Uint64()) }

// Absolute returns a spelling of a location that does not depend on the working directory.
func Absolute(location string) string {
	if Scheme(location) == "" && !IsStdin(location) {
		if absolute, err := filepath.Abs(location); err == nil {
			return absolute
		}
	}
	return location
}

// IsBookkeeping reports whether a name begins with "." or "_", as Spark, Hive and rddc
// name what is not data. A folder such as _id=7 is data.
func IsBookkeeping(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

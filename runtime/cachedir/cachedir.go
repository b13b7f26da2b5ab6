// Package cachedir is the folder in which rddc keeps what it can make again: it names
// the entries, lets processes share them, and keeps their total size within a bound.
package cachedir

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/internal/bytesize"
)

// LimitVariable is the environment variable that bounds the cache where no flag does.
const LimitVariable = "RDDC_CACHE_LIMIT"

// A Dir is a cache directory, which need not exist yet.
type Dir struct {
	Path   string
	Limit  bytesize.Size // zero for a share of the disk
	Notice io.Writer     // if not nil, told why something is slow
}

// Resolved returns d with an absolute path, and with the user's settings for what it
// leaves open.
func (d Dir) Resolved() (_ Dir, err error) {
	if text := os.Getenv(LimitVariable); d.Limit == 0 && text != "" {
		if err := d.Limit.Set(text); err != nil {
			return d, fmt.Errorf("%s=%s: %w", LimitVariable, text, err)
		}
	}
	if d.Path == "" {
		if d.Path, err = os.UserCacheDir(); err != nil {
			return d, fmt.Errorf("no cache directory: %w; name one with --cache-dir", err)
		}
		d.Path = filepath.Join(d.Path, "rddc")
	}
	d.Path, err = filepath.Abs(d.Path)
	return d, err
}

// Noticef tells the user of something that is no error.
func (d Dir) Noticef(format string, args ...any) {
	if d.Notice != nil {
		_, _ = fmt.Fprintf(d.Notice, "rddc: "+format+"\n", args...)
	}
}

// A Section is the folder for one kind of entry.
type Section string

// The sections.
const (
	Tables   Section = "tables"
	Profiles Section = "profiles"
	Jobs     Section = "jobs"
	Source   Section = "source"
)

// Sections lists them all.
var Sections = []Section{Tables, Profiles, Jobs, Source}

// An Entry is the files and folders that have this path, alone or with suffixes that
// begin with a dot. They are evicted together.
type Entry struct{ Path string }

// The directory may be one that holds other things, even other hashes. An entry's name
// is this prefix and two hashes, and nothing of another name is ever removed.
const (
	namePrefix    = "rddc-"
	keyDigits     = 32
	variantDigits = 16
)

// Entry returns the entry for one variant of what a key describes.
func (d Dir) Entry(section Section, key, variant string) Entry {
	name := fmt.Sprintf("%s%x%016x", namePrefix, xxh3.HashString128(key).Bytes(), xxh3.HashString(variant))
	return Entry{filepath.Join(d.Path, string(section), name)}
}

// SameKey reports whether two entries are variants of one thing.
func (e Entry) SameKey(other Entry) bool {
	return e.Path[:len(e.Path)-variantDigits] == other.Path[:len(other.Path)-variantDigits]
}

func isEntryName(name string) bool {
	digits, ok := strings.CutPrefix(name, namePrefix)
	return ok && len(digits) == keyDigits+variantDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

const unfinishedSuffix = ".tmp"

// Unfinished returns the arguments for os.CreateTemp or os.MkdirTemp that make a file
// which lasts only while the entry is locked or held.
func (e Entry) Unfinished() (dir, pattern string) {
	return filepath.Dir(e.Path), filepath.Base(e.Path) + ".*" + unfinishedSuffix
}

// Touch records a use of the entry that has this file. Failing only makes its eviction
// come sooner.
func Touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

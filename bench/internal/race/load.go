package race

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A Load is what it cost to store tables.
type Load struct {
	Took  time.Duration
	Bytes float64
}

// Load empties a cache, and times the whole process of a job that only fills it.
func (f Folder) Load(cacheDir, declarations string) (load Load, err error) {
	job, err := f.Compile("load", cacheDir, declarations, nil)
	if err != nil {
		return load, err
	}
	tables := filepath.Join(job.CacheDir, "tables")
	if err := os.RemoveAll(tables); err != nil {
		return load, err
	}
	if load.Took, err = Timed(io.Discard, Command(job.Path, "--cache-dir", job.CacheDir)); err != nil {
		return load, err
	}
	load.Bytes, err = Size(tables)
	return load, err
}

// Size returns the bytes in a file, or in all the files under a folder.
func Size(path string) (bytes float64, err error) {
	err = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += float64(info.Size())
		}
		return err
	})
	return bytes, err
}

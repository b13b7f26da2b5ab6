package storage

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/zeebo/xxh3"
)

// Identity returns text that changes when the file is written or replaced, even if
// its size and modification time are kept, where the system has the means.
func Identity(info fs.FileInfo) string {
	changed, inode := changeStamp(info)
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), inode)
}

// versionOf does the work of System.Version, given the results of a Stat.
func versionOf(info fs.FileInfo, err error) (version string, changed time.Time, _ error) {
	if err == nil {
		if changed, _ = changeStamp(info); !changed.IsZero() {
			version = Identity(info)
		}
	}
	return version, changed, err
}

// Version returns what the file's System has to tell a change by, which may be nothing.
func (f File) Version() (string, error) {
	version, _, err := f.system().Version(f)
	return version, err
}

// Fingerprint returns a short text that changes when any of the files does. It
// reads them only on a system that records no change times.
func Fingerprint(files []File) (string, error) {
	fingerprint, _, err := fingerprint(files)
	return fingerprint, err
}

// SettledFingerprint is Fingerprint for files that are about to be read. A file
// system's clock is coarse, so a file written twice in one tick looks unchanged.
// It therefore waits until the tick of the latest change has passed.
func SettledFingerprint(ctx context.Context, files []File) (string, error) {
	fingerprint, latest, err := fingerprint(files)
	tick := 20 * time.Millisecond
	if latest.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	select {
	case <-time.After(min(tick, time.Until(latest.Add(tick)))):
		return fingerprint, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func fingerprint(files []File) (text string, latestChange time.Time, err error) {
	sum := xxh3.New()
	for _, file := range files {
		version, changed, err := file.system().Version(file)
		if err != nil {
			return "", latestChange, err
		}
		// The listed size is what a reader goes by, and the file may have grown since.
		_, _ = fmt.Fprintf(sum, "%q %d %s\n", file.Path, file.Size, version)
		switch {
		case version == "":
			if err := file.copyTo(sum); err != nil {
				return "", latestChange, err
			}
		case changed.After(latestChange):
			latestChange = changed
		}
	}
	return fmt.Sprintf("%x", sum.Sum128().Bytes()), latestChange, nil
}

func (f File) copyTo(w io.Writer) error {
	file, err := f.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read
	_, err = io.Copy(w, io.NewSectionReader(file, 0, f.Size))
	return err
}

package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/storage"
)

func init() {
	ship.Teach(spill.PackExtent)
	ship.Teach(packFile)
}

// packFile has a worker read a file of the disk where the driver does, whatever its own
// working directory.
func packFile(f *storage.File) (travel.Luggage, error) {
	sent := sentFile(*f)
	if _, isDisk := f.System.(driversDisk); f.Path == "" || isDisk {
		return sent, nil
	}
	if stdin, _ := (storage.Systems{}).ForReading(context.Background(), "-"); f.System == stdin {
		return nil, errors.New("workers cannot read the driver's standard input; put it in a file that they share")
	}
	if f.System != nil && f.System != storage.Disk {
		return sent, nil
	}
	dir, err := os.Getwd()
	sent.System = driversDisk{storage.Disk, dir}
	sent.Tag, _ = stamp(f.Path) // one that is gone matters only if it is read
	return sent, err
}

type sentFile storage.File

func (f sentFile) Unpack(context.Context) (any, error) { return storage.File(f), nil }

// stamp is what all machines that share a file agree on.
func stamp(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
}

type driversDisk struct {
	storage.System
	dir string
}

func (d driversDisk) resolve(f storage.File) storage.File {
	if !filepath.IsAbs(f.Path) {
		f.Path = filepath.Join(d.dir, f.Path)
	}
	return f
}

func (d driversDisk) Open(f storage.File) (storage.Reader, error) {
	f = d.resolve(f)
	switch now, err := stamp(f.Path); {
	case errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("%s: a worker finds no such file; all must have it at that path, or else use s3://", f.Path)
	case err != nil:
		return nil, err
	case now != f.Tag:
		return nil, fmt.Errorf("%s: a worker finds another size or time than the driver did; the file has changed, or is not shared", f.Path)
	}
	return d.System.Open(f)
}

func (d driversDisk) Version(f storage.File) (string, time.Time, error) {
	return f.Tag, time.Time{}, nil
}

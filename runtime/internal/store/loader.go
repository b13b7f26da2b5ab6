package store

import (
	"context"
	"io"
	"math"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// A Loader has another process call [Write] on an empty file, so that a job need not link
// the code that reads a table. Sources is the fingerprint of the files that it must read.
type Loader func(ctx context.Context, sources string, file *os.File) error

// Write writes the cached form of a table for the process that has locked its entry.
func Write(ctx context.Context, dir cachedir.Dir, l *Lineage, sources string, file io.Writer) error {
	files, err := l.List()
	if err != nil {
		return err
	}
	if found, err := storage.Fingerprint(files); err != nil || found != sources {
		return ErrSourceChanged
	}
	return l.load(ctx, file, files, func() (medium, error) { return newScratchFile(l.entry(dir)) })
}

// fill loads the table into an empty file, and returns the checksum of that.
func (c storedCopy) fill(ctx context.Context, data *os.File, files []table.File, sources string) (uint64, error) {
	if c.Loader == nil {
		sum := xxh3.New()
		err := c.load(ctx, io.MultiWriter(sum, data), files, func() (medium, error) { return newScratchFile(c.entry) })
		return sum.Sum64(), err
	}
	if err := c.Loader(ctx, sources, data); err != nil {
		return 0, err
	}
	return checksum(data)
}

func checksum(data *os.File) (uint64, error) {
	sum := xxh3.New()
	_, err := io.CopyBuffer(sum, io.NewSectionReader(data, 0, math.MaxInt64), make([]byte, 256<<10))
	return sum.Sum64(), err
}

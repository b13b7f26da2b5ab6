package checkpoint

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/storage"
)

// A File is encoded rows, one after another and nothing else, so files can be joined as they are.
type File struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	Rows  int64  `json:"rows"`
	Sum   string `json:"xxh3"`
}

// A Chunk is some whole rows.
type Chunk struct {
	Data []byte
	Rows int64
}

const (
	fileBytes  = 8 << 20 // at which the next file begins; one task reads each
	mergeFiles = 16      // the fewest that are worth joining
	suffix     = ".rows"
)

// Write stores chunks, in order. The files count only once a manifest names them.
func (f *Folder) Write(batch int64, chunks iter.Seq2[Chunk, error]) (files []File, err error) {
	var pending Chunk
	flush := func() error {
		// The name is new each time, so no attempt at a batch overwrites another's file.
		name := fmt.Sprintf("%010d-%016x%s", batch, rand.Uint64(), suffix)
		files = append(files, File{name, int64(len(pending.Data)), pending.Rows, sumOf(pending.Data)})
		err := Put(f.system, f.at(name), pending.Data)
		pending = Chunk{Data: pending.Data[:0]}
		return err
	}
	for chunk, err := range chunks {
		if pending = (Chunk{append(pending.Data, chunk.Data...), pending.Rows + chunk.Rows}); err == nil && len(pending.Data) >= fileBytes {
			err = flush()
		}
		if err != nil {
			return nil, err
		}
	}
	if pending.Rows > 0 {
		err = flush()
	}
	return files, err
}

// Read returns a file's rows as they were written. Any number of tasks may call it at once.
func (f *Folder) Read(file File) (Chunk, error) {
	data, err := Get(f.system, f.at(file.Name))
	if err == nil && sumOf(data) != file.Sum {
		err = fmt.Errorf("%s is damaged", f.at(file.Name))
	}
	return Chunk{data, file.Rows}, err
}

// Merge returns the same rows in fewer files, if the last ones are many and small. It joins
// a file only to as many bytes again, so a row is rewritten a logarithmic number of times.
func (f *Folder) Merge(batch int64, files []File) ([]File, error) {
	first, later := len(files), int64(0)
	for i := len(files) - 1; i >= 0 && later+files[i].Bytes <= fileBytes; i-- {
		if files[i].Bytes <= later {
			first = i
		}
		later += files[i].Bytes
	}
	if len(files)-first < mergeFiles {
		return files, nil
	}
	merged, err := f.Write(batch, func(yield func(Chunk, error) bool) {
		for _, file := range files[first:] {
			if !yield(f.Read(file)) {
				return
			}
		}
	})
	return slices.Concat(files[:first], merged), err
}

// Sweep removes the files of rows up to a batch that are not to be kept, and what killed
// processes have left half written.
func (f *Folder) Sweep(batch int64, keep map[string]bool) error {
	entries, err := f.system.ReadDir(f.path, "")
	if err != nil {
		return err
	}
	var doomed []string
	for _, entry := range entries {
		name := storage.Base(entry.Path)
		digits, _, _ := strings.Cut(name, "-")
		written, err := strconv.ParseInt(digits, 10, 64)
		if !entry.Folder && (strings.HasPrefix(name, ".rddc-") || err == nil && written <= batch && strings.HasSuffix(name, suffix) && !keep[name]) {
			doomed = append(doomed, entry.Path)
		}
	}
	return f.system.Remove(doomed...)
}

// Total returns the size of some files.
func Total(files []File) (bytes, rows int64) {
	for _, file := range files {
		bytes, rows = bytes+file.Bytes, rows+file.Rows
	}
	return bytes, rows
}

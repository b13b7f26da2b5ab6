package rdd

import (
	"bytes"
	"strings"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/fileset"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// ReadLines returns the lines of a file, a folder or a glob, in the order of the
// files' names, without their LF or CRLF. It drops a UTF-8 byte order mark, and
// decompresses files named *.gz and *.zst. A line longer than 64 MiB is an error.
//
// Neighbouring lines share memory, which never changes. To keep a few parts of a large
// input without holding on to the rest, use strings.Clone.
func ReadLines(c *Ctx, location string) Dataset[string] {
	return fromText(c, "ReadLines", location, func(*Task) func([]byte, func([]string) bool) (bool, *textfile.Fault) {
		var batch []string
		return func(lines []byte, emit func([]string) bool) (bool, *textfile.Fault) {
			own := append(mem.Make[byte](len(lines))[:0], lines...)
			for text := mem.Text(own); text != ""; {
				if batch, text = cutLines(batch[:0], text); !emit(batch) {
					return false, nil
				}
			}
			return true, nil
		}
	})
}

// ParseLines reads the same text as [ReadLines], for a line format of your own. It makes no
// strings, and its errors give the file and the line.
//
// Parse gets some whole lines, each with its LF, which are valid until it returns. It
// appends their rows to out, or returns an error and the index of the byte at fault.
func ParseLines[T any](c *Ctx, location string, parse func(lines []byte, out []T) (rows []T, at int, err error)) Dataset[T] {
	return fromText(c, "ParseLines", location, func(t *Task) func([]byte, func([]T) bool) (bool, *textfile.Fault) {
		parse, batch := Bind(t, parse), []T(nil)
		return func(lines []byte, emit func([]T) bool) (bool, *textfile.Fault) {
			rows, at, err := parse(lines, batch[:0])
			if batch = rows; err != nil {
				return false, textfile.Faultf(at, "%v", err)
			}
			return emit(rows), nil
		}
	})
}

// fromText defines a dataset by what each task does with some lines. That reports whether
// more are wanted.
func fromText[T any](c *Ctx, name, location string, newReader func(*Task) func(lines []byte, emit func([]T) bool) (bool, *textfile.Fault)) Dataset[T] {
	var splits []split
	var version *fileset.Version
	return Define(c, Definition[T]{
		Name: name,
		Partitions: func() (int, error) {
			files, err := c.Run().Storage.List(c.Context(), location)
			splits, version = splitFiles(files), fileset.VersionOf(files)
			return len(splits), err
		},
		Compute: func(t *Task, emit func([]T) bool) error {
			if err := version.Check(); err != nil {
				return err
			}
			read := newReader(t)
			return exec.Classify(splits[t.partition].read(func(lines []byte) (bool, *textfile.Fault) { return read(lines, emit) }))
		},
	})
}

// A split is the lines of a file that begin at offsets from from up to to.
type split struct {
	file     textfile.File
	from, to int64 // to is textfile.ToEnd in a file's last split
}

const (
	// Large splits keep the partial results of a ReduceByKey few, and small ones spread
	// a small input over the workers.
	minSplit = 1 << 20
	maxSplit = 16 << 20

	readBytes  = 256 << 10
	batchBytes = 8 << 10 // about a batch of words
)

func splitFiles(files []table.File) (splits []split) {
	var total int64
	for _, f := range files {
		total += f.Size
	}
	size := min(max(total/(fewPartitions/2)+1, minSplit), maxSplit)
	for _, f := range files {
		splits = splitFile(splits, f, size)
	}
	return splits
}

// splitFile appends nearly equal splits of at most the given size, if f can be split.
func splitFile(splits []split, f table.File, size int64) []split {
	s := split{file: textfile.File{File: f}}
	for n := (f.Size + size - 1) / size; n > 1 && s.file.Seekable(); n-- {
		s.to = s.from + (f.Size-s.from)/n
		splits, s.from = append(splits, s), s.to
	}
	s.to = textfile.ToEnd
	return append(splits, s)
}

func (s split) read(consume func(lines []byte) (bool, *textfile.Fault)) error {
	// The byte before the split tells whether it begins with a line of its own.
	buffer, err := s.file.Read(max(0, s.from-1), textfile.ToEnd)
	if err != nil {
		return err
	}
	defer buffer.Close()
	buffer.StopNear(s.to)
	for first := true; s.to == textfile.ToEnd || buffer.Offset() < s.to; first = false {
		lines, err := nextLines(buffer)
		if len(lines) == 0 {
			return err
		}
		if left := s.to - buffer.Offset(); s.to != textfile.ToEnd && left < int64(len(lines)) {
			lines = lines[:int(left)+bytes.IndexByte(lines[left-1:], '\n')]
		}
		buffer.Consume(len(lines))
		if first && s.from > 0 {
			lines = lines[bytes.IndexByte(lines, '\n')+1:]
		} else if first && s.file.Size == int64(len(textfile.Mark)) && string(lines) == textfile.Mark+"\n" {
			return nil // the LF is the buffer's own
		} else if first {
			lines = bytes.TrimPrefix(lines, []byte(textfile.Mark))
		}
		if wanted, fault := consume(lines); fault != nil {
			fault.At -= len(lines) // the buffer has moved past them
			return buffer.Locate(fault)
		} else if !wanted {
			return nil
		}
	}
	return nil
}

// nextLines returns some text that ends in LF, or none at the end of the file.
func nextLines(buffer *textfile.Buffer) ([]byte, error) {
	for err := buffer.Fill(readBytes); ; err = buffer.Grow() {
		if err != nil {
			return nil, err
		}
		lines := buffer.Lines() // which may end at a lone CR
		if end := bytes.LastIndexByte(lines, '\n') + 1; end > 0 || buffer.Last() {
			return lines[:end], nil
		}
	}
}

// cutLines moves one batch of lines from text, which ends in LF.
func cutLines(batch []string, text string) (_ []string, rest string) {
	for stop := max(0, len(text)-batchBytes); len(text) > stop && len(batch) < batchRows; {
		end := strings.IndexByte(text, '\n')
		batch, text = append(batch, strings.TrimSuffix(text[:end], "\r")), text[end+1:]
	}
	return batch, text
}

// Package textio writes datasets of strings as lines of text, which [rdd.ReadLines] reads.
package textio

import (
	"bufio"
	"io"
	"iter"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
)

// Save writes each string as it is, and a line feed after it. It makes one file if the
// path ends in .txt, and otherwise a folder with a file for each partition. The output
// replaces an earlier one, and appears whole or not at all.
func Save(d rdd.Dataset[string], path string) error {
	return files.Save(d, path, files.Encoding[string]{Extension: ".txt", Write: write, Join: files.Concatenate(0)})
}

func write(to io.Writer, batches iter.Seq[[]string]) error {
	w := bufio.NewWriterSize(to, 64<<10)
	for batch := range batches {
		for _, line := range batch {
			_, _ = w.WriteString(line) // the next call returns its error
			if err := w.WriteByte('\n'); err != nil {
				return err
			}
		}
	}
	return w.Flush()
}

// Package textio writes datasets of strings as lines of text, which [rdd.ReadLines] reads.
package textio

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/text"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// An Option is one of those of SQL's COPY.
type Option = files.Option

// With returns an option, such as With("compression", "gzip").
func With(name, value string) Option { return files.With(name, value) }

// Save writes each string as it is, and a line feed after it. It makes one file if the
// path ends in .txt, and otherwise a folder with a file for each partition. The output
// replaces an earlier one, and appears whole or not at all.
func Save(d rdd.Dataset[string], path string, options ...Option) error {
	fields := []table.Field{{Name: "value", Type: value.Type{Kind: value.Varchar}, NotNull: true}}
	return files.Save(d, path, text.Output, options, fields, func(vectors []column.Vector, lines []string) error {
		for _, line := range lines {
			vectors[0].Strings.Append(line)
		}
		return nil
	})
}

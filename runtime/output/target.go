// Package output writes rows as files, for COPY, INSERT and the datasets' Save.
//
// Tasks encode rows into segments, and have no other effect, so a retry is as safe here as
// anywhere. The driver takes the segments in order, appends them to files that nobody can
// see yet, and commits those together. Rows that go to key=value folders are first gathered
// by folder, so that one file is open at a time however many folders there are.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/bytesize"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A Target says where and how rows are written.
type Target struct {
	Format   table.OutputFormat
	Options  table.Options // the format's
	Location string
	Mode     Mode
	FileSize int64 // at which a folder's next file begins; 0 for the default

	// Fields are those of the rows. One that has a Level names folders, and is not in the files.
	Fields []table.Field
	// Static are the top levels of folders, if they are the same for all rows.
	Static []Static

	// Table, if set, gives the location, and all files there are its own.
	Table *table.Table
	// FilePerTask starts a file in the folder for each partition of the rows.
	FilePerTask bool
}

// A Static is a field that names folders and is not in the rows, and its value.
type Static struct {
	table.Field
	Value any // nil, or of the Go type that the field's kind names
}

// A Mode says what becomes of the files that are there already.
type Mode uint8

// The modes.
const (
	Replace             Mode = iota // only an earlier output of rddc, and only partitions that are written again
	Overwrite                       // all of them
	OverwritePartitions             // those in the folders that get rows
	Append                          // none
)

const defaultFileSize = 512 << 20

// Set takes an option of COPY, other than FORMAT and PARTITION_BY. Those that it does not
// know are left for Check.
func (t *Target) Set(option, text string) error {
	modes := map[string]Mode{"overwrite": Overwrite, "overwrite_partitions": OverwritePartitions, "overwrite_or_ignore": OverwritePartitions, "append": Append}
	switch mode, isMode := modes[option]; {
	case isMode:
		on, err := value.ParseBool(text)
		if err != nil {
			return fmt.Errorf("%s must be true or false, not %q", option, text)
		}
		if on && t.Mode != Replace {
			return errors.New("give only one of overwrite, overwrite_partitions and append")
		}
		if on {
			t.Mode = mode
		}
	case option == "file_size_bytes", option == "file_size":
		var size bytesize.Size
		if err := size.Set(text); err != nil || size <= 0 {
			return fmt.Errorf("%s must be a size such as '128MB', not %q", option, text)
		}
		t.FileSize = int64(size)
	default:
		if t.Options = maps.Clone(t.Options); t.Options == nil {
			t.Options = table.Options{}
		}
		t.Options[option] = text
	}
	return nil
}

// PartitionBy adds a level of folders for the field of the given name.
func (t *Target) PartitionBy(name string) error {
	i := slices.IndexFunc(t.Fields, func(f table.Field) bool { return strings.EqualFold(f.Name, name) })
	switch {
	case i < 0:
		return fmt.Errorf("there is no column %q to partition by", name)
	case t.Fields[i].Level > 0:
		return fmt.Errorf("column %q is named twice", name)
	case t.Fields[i].Type.IsNested():
		return fmt.Errorf("column %q is a %s, which cannot name a folder", name, t.Fields[i].Type)
	}
	t.Fields[i].Level = len(t.Keys()) + 1
	return nil
}

// Keys returns the indexes of the fields that name folders, from the top down.
func (t *Target) Keys() (keys []int) {
	for i, field := range t.Fields {
		if field.Level > 0 {
			keys = append(keys, i)
		}
	}
	slices.SortFunc(keys, func(a, b int) int { return t.Fields[a].Level - t.Fields[b].Level })
	return keys
}

func (t *Target) stored() []table.Field {
	return slices.DeleteFunc(slices.Clone(t.Fields), func(f table.Field) bool { return f.Level > 0 })
}

func (t *Target) staticLevels() (levels []hive.Level) {
	for _, s := range t.Static {
		levels = append(levels, hive.Level{Key: s.Name, Text: value.Format(s.Value, s.Type), Null: s.Value == nil})
	}
	return levels
}

// Check refuses a target that no rows could be written to.
func (t *Target) Check() error {
	if t.Location == "" { // the job is given one
		_, err := t.encoding()
		return err
	}
	_, _, err := t.prepare(false)
	return err
}

// prepare returns the encoding, and whether the output is one file.
func (t *Target) prepare(isFolder bool) (encoding table.Encoding, single bool, err error) {
	switch {
	case t.Location == "":
		return nil, false, errors.New("the path is empty")
	case storage.IsStdin(t.Location), t.Location == "/dev/stdout":
		return nil, false, errors.New("the path must name a file or a folder; to print rows, SELECT them with --format")
	case t.Table != nil && storage.IsGlob(t.Location):
		return nil, false, errors.New("the table's location is a glob, and only a file or a folder can be written")
	}
	single = FormatOf(t.Location) != "" && !isFolder && len(t.Keys())+len(t.Static) == 0 && t.FileSize == 0
	if single && t.Mode == Append && t.Table == nil {
		return nil, false, errAppendToFile
	}
	encoding, err = t.encoding()
	if err == nil && single && compressionOf(encoding.Extension()) != compressionOf(t.Location) {
		err = fmt.Errorf("readers go by a file's name, so with this compression it must end in %s", encoding.Extension())
	}
	return encoding, single, err
}

var errAppendToFile = errors.New("rows can be added only to a folder, and this path names one file")

func (t *Target) encoding() (table.Encoding, error) {
	if len(t.stored()) == 0 {
		return nil, errors.New("every column names folders, which leaves none for the files")
	}
	options := table.Options{}
	if compression := compressionOf(t.Location); compression != "" {
		options["compression"] = compression
	}
	maps.Copy(options, t.Options)
	if _, given := options["delimiter"]; Extension(t.Location) == ".tsv" && t.Format.Name() == "csv" && !given && cmp.Or(options["delim"], options["sep"]) == "" {
		options["delimiter"] = "\t"
	}
	return t.Format.Encoding(t.stored(), options)
}

var (
	compressions = map[string]string{".gz": "gzip", ".zst": "zstd"}
	formats      = map[string]string{".csv": "csv", ".tsv": "csv", ".parquet": "parquet", ".jsonl": "json", ".ndjson": "json", ".json": "json", ".txt": "text"}
)

func compressionOf(name string) string { return compressions[strings.ToLower(path.Ext(name))] }

// Extension returns that of a name in lower case, before any for compression.
func Extension(name string) string {
	if compressionOf(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.ToLower(path.Ext(name))
}

// FormatOf returns the name of the format that a file's extension stands for, or "".
func FormatOf(name string) string { return formats[Extension(name)] }

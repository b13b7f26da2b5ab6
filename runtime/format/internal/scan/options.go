package scan

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// CheckOption does the work of table.Format.Check for the options that all text
// formats take. Others lists the format's own, for the message.
func CheckOption(option, text, others string) (err error) {
	switch option {
	case "encoding":
		_, err = textfile.EncodingNamed(text)
	case "compression":
		_, err = textfile.CompressionNamed(text)
	case "dateformat", "timestampformat":
		err = cell.CheckFormat(text)
	case "on_error":
		if !strings.EqualFold(text, "skip") && !strings.EqualFold(text, "fail") {
			err = fmt.Errorf("on_error must be 'fail' or 'skip', not %q", text)
		}
	case "ignore_errors":
		if _, err = value.ParseBool(text); err != nil {
			err = fmt.Errorf("ignore_errors must be 'true' or 'false', not %q", text)
		}
	case "rejects":
		if !strings.HasSuffix(text, ".jsonl") {
			err = errors.New("rejects must name a file that ends in .jsonl")
		}
	default:
		err = fmt.Errorf("unknown option %q; the options are %sdateformat, timestampformat, encoding, compression, on_error, rejects and hive_partitioning", option, others)
	}
	return err
}

// NewTable applies the options that all text formats take. Its result lacks its Syntax.
func NewTable(t *table.Table, files []table.File, sizes Sizes) (_ *Table, err error) {
	var like File
	if name, ok := t.Options["encoding"]; ok {
		if like.Encoding, err = textfile.EncodingNamed(name); err != nil {
			return nil, err
		}
	}
	if like.Compression, err = textfile.CompressionNamed(t.Options["compression"]); err != nil {
		return nil, err
	}
	like.Conventions = cell.Conventions{DateFormat: t.Options["dateformat"], TimestampFormat: t.Options["timestampformat"]}
	text := &Table{Name: t.Name, Fields: t.Fields, Inferred: t.Inferred, Files: make([]File, len(files)), Sizes: sizes, rejects: t.Options["rejects"]}
	ignore, _ := value.ParseBool(t.Options["ignore_errors"])
	text.skipsBad = ignore || strings.EqualFold(t.Options["on_error"], "skip")
	if text.rejects != "" && !text.skipsBad {
		return nil, errors.New("the option rejects needs on_error 'skip'")
	}
	for i, file := range files {
		if text.rejects != "" && storage.Absolute(file.Path) == storage.Absolute(text.rejects) {
			return nil, fmt.Errorf("%s is a file of the table, so its rejects cannot go there", file.Path)
		}
		text.Files[i] = like
		text.Files[i].File.File = file
	}
	return text, nil
}

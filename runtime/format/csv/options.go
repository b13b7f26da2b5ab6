package csv

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// none is the quote or escape of a dialect that has none. It is not in UTF-8.
const none = 0xff

// options are a table's OPTIONS, but for those that all text formats take.
type options struct {
	header, parallel, keepEmptyRows bool

	delimiter     byte // or 0, to find out for each file
	quote, escape byte
	point         byte // the decimal separator, or 0 if not given
	null          string
	skip          int // or -1 if not given
}

func parseOptions(given table.Options) (*options, error) {
	o := &options{header: true, parallel: true, quote: '"', skip: -1}
	for _, option := range slices.Sorted(maps.Keys(given)) {
		if err := o.set(option, given[option]); err != nil {
			return nil, err
		}
	}
	if o.escape == 0 || o.escape == none {
		o.escape = o.quote
	}
	if delimiters := o.delimiters(); slices.Contains(delimiters, o.quote) || slices.Contains(delimiters, o.escape) {
		return nil, errors.New("the delimiter must differ from the quote and the escape")
	}
	return o, nil
}

// delimiters returns those that a file may have. The first is assumed of a file
// that shows none.
func (o *options) delimiters() []byte {
	switch {
	case o.delimiter != 0:
		return []byte{o.delimiter}
	case o.point == ',' && o.header:
		return []byte(";\t|,")
	case o.point == ',':
		return []byte(";\t|")
	}
	return []byte(",\t;|")
}

func (o *options) set(option, text string) (err error) {
	want := "one ASCII character"
	switch option {
	case "header":
		o.header, err = value.ParseBool(text)
		want = "'true' or 'false'"
	case "parallel":
		o.parallel, err = value.ParseBool(text)
		want = "'true' or 'false'"
	case "keep_empty_rows":
		o.keepEmptyRows, err = value.ParseBool(text)
		want = "'true' or 'false'"
	case "delimiter", "delim", "sep":
		if o.delimiter, err = character(text); o.delimiter == none {
			err = value.ErrSyntax
		}
	case "quote":
		o.quote, err = character(text)
	case "escape":
		o.escape, err = character(text)
	case "null", "nullstr", "nullvalue":
		o.null = text
	case "skip":
		var n uint64
		n, err = strconv.ParseUint(text, 10, 31)
		o.skip, want = int(n), "a number of lines"
	case "decimal_separator":
		if o.point, err = character(text); o.point != '.' && o.point != ',' {
			err = value.ErrSyntax
		}
		want = "'.' or ','"
	default:
		return scan.CheckOption(option, text,
			"header, delimiter, quote, escape, null, skip, keep_empty_rows, parallel, decimal_separator, ")
	}
	if err != nil {
		return fmt.Errorf("%s must be %s, not %q", option, want, text)
	}
	return nil
}

// character reads an option that is one character. A backslash is no escape in
// SQL, and a tab is hard to type, so it also takes \t.
func character(text string) (byte, error) {
	switch {
	case text == "":
		return none, nil
	case text == `\t`:
		return '\t', nil
	case len(text) > 1 || text[0] == 0 || text[0] >= utf8.RuneSelf || textfile.IsLineEnd(text[0]):
		return 0, value.ErrSyntax
	}
	return text[0], nil
}

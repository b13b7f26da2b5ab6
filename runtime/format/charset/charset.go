// Package charset gives the text formats their option encoding. Its tables are a tenth of a
// job, so generated code imports it only for a table that has the option.
package charset

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rddc/rddc/runtime/internal/textfile"
)

func init() { textfile.EncodingNamed = named }

func named(name string) (textfile.Encoding, error) {
	if strings.EqualFold(name, "latin-1") { // DuckDB's and Python's spelling
		name = "latin1"
	}
	e, err := htmlindex.Get(name)
	if err != nil || e == encoding.Replacement {
		return nil, fmt.Errorf("%q is not a known encoding, such as 'windows-1252', 'utf-16' or 'shift_jis'", name)
	}
	if e == unicode.UTF8 {
		return nil, nil
	}
	return func(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(e.NewDecoder())) }, nil
}

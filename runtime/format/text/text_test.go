package text

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

func TestCases(t *testing.T) {
	for _, c := range []texttest.Case{
		{Name: "line ends", Text: "\ufeffa,b\r\n\n\"c\rd ", Inferred: "value VARCHAR!", Rows: []string{"a,b", "", `"c`, "d "}},
		{Name: "typed", Text: "1\n2\n", Fields: "n BIGINT", Rows: []string{"1", "2"}},
		{Name: "encoded", Text: "\xe9", Options: table.Options{"encoding": "latin1"}, Rows: []string{"é"}},
		{Name: "not UTF-8", Text: "a\n\xe9", Error: "t:2: the text is not UTF-8"},
		{Name: "two columns", Fields: "a VARCHAR, b VARCHAR", Error: "text has one column"},
	} {
		c.Check(t, Format, format{scan.Sizes{Partition: 2, Batch: 1}})
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a\r\n\r\r\nb\n\nc\r", uint8(2))
	f.Add("\ufeff\n", uint8(0))
	lineEnd, dir := regexp.MustCompile("\r\n|\r|\n"), f.TempDir()
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		tab := &table.Table{Format: format{scan.Sizes{Partition: int64(size), Batch: int(size%7) + 1}}}
		rows, err := texttest.Rows(tab, texttest.Write(t, dir, "t", text))
		require.Equal(t, utf8.ValidString(text), err == nil, err)
		want := lineEnd.Split(strings.TrimPrefix(text, "\ufeff"), -1)
		if n := len(want); want[n-1] == "" {
			want = want[:n-1]
		}
		if err == nil {
			require.Equal(t, want, append([]string{}, rows...))
		}
	})
}

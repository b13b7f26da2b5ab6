package csv

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

type (
	cases = []texttest.Case
	opts  = table.Options
)

// check reads each case whole, and then in very small partitions and batches.
func check(t *testing.T, all cases) {
	for _, c := range all {
		c.Check(t, Format, format{scan.Sizes{Partition: 5, Batch: 3}})
	}
}

func rows(r ...string) []string { return r }

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":                    "id,name,price\n1,\"Ann, B\",1.5\n2,Bo,20\n",
		"no last newline":          "id,name,price\n1,\"Ann, B\",1.5\n2,Bo,20",
		"mark":                     "\ufeff\"id\",name,price\n1,\"Ann, B\",1.5\n2,Bo,20\n",
		"CRLF":                     "id,name,price\r\n1,\"Ann, B\",\"1.5\"\r\n2,Bo,20\r\n",
		"CR":                       "id,name,price\r1,\"Ann, B\",1.5\r2,Bo,20\r",
		"mixed line ends":          "id,name,price\r\n1,\"Ann, B\",1.5\r2,Bo,20\n",
		"tabs":                     "id\tname\tprice\n1\tAnn, B\t1.5\n2\tBo\t20\n",
		"pipes":                    "id|name|price\n1|Ann, B|1.5\n2|Bo|20\n",
		"decimal commas":           "id;name;price\n1;Ann, B;1,5\n2;Bo;20\n",
		"sep line":                 "sep=:\nid:name:price\n1:Ann, B:1.5\n2:Bo:20\n",
		"padded header":            " ID ,Name  ,PRICE\n1,\"Ann, B\",1.5\n2,Bo,20\n",
		"space after delimiters":   "id, name, price\n1, \"Ann, B\", 1.5\n2, Bo, 20\n",
		"space but before quotes":  "id, name, price\n1,\"Ann, B\", 1.5\n2, Bo, 20\n",
		"padded numbers":           "id,name,price\n 1 ,\"Ann, B\" ,1.5 \n2,Bo,  2e1\n",
		"empty rows":               "\n,,\nid,name,price\n\n1,\"Ann, B\",1.5\n,,\r\n  \n2,Bo,20\n,,\n\n",
		"title":                    "Sales, 2026\n\nid;name;price\n1;Ann, B;1.5\n2;Bo;20\n",
		"padded title":             "Sales,,\n,,\nid,name,price\n1,\"Ann, B\",1.5\n2,Bo,20\n",
		"trailing separator":       "id,name,price,\n1,\"Ann, B\",1.5,\n2,Bo,20,\n",
		"trailing in rows alone":   "id,name,price\n1,\"Ann, B\",1.5,\n2,Bo,20,\n",
		"trailing in header alone": "id,name,price,\n1,\"Ann, B\",1.5\n2,Bo,20\n",
	} {
		want := rows("1|Ann, B|1.5", "2|Bo|20")
		check(t, cases{
			{Name: name, Text: text, Fields: "id BIGINT!, name VARCHAR, price DOUBLE", Rows: want},
			{Name: name + " inferred", Text: text, Rows: want},
		})
	}
}

func TestReading(t *testing.T) {
	const ab = "a VARCHAR, b VARCHAR"
	check(t, cases{
		{Name: "subset in any order", Text: "a,b,c\n1,2,3\n", Fields: "C INTEGER, a TINYINT", Rows: rows("3|1")},
		{Name: "null and empty", Text: "a,b,c\n,\"\",\"\"\n x , , \n", Fields: ab + ", c DATE", Rows: rows("∅||∅", " x | |∅")},
		{Name: "null option", Text: "a,b,c\nNA,\"NA\",NA\n,NAB,\n", Fields: ab + ", c BIGINT", Options: opts{"null": "NA"}, Rows: rows("∅|NA|∅", "|NAB|∅")},
		{Name: "one column", Text: "a\n1\n\n2\r\n\r\n", Rows: rows("1", "∅", "2", "∅")},
		{Name: "one column with punctuation", Text: "a\nx;y\nz;w\n", Fields: "a VARCHAR", Rows: rows("x;y", "z;w")},
		{Name: "kept empty rows", Text: "a,b\n,\n\n1,2\n", Options: opts{"keep_empty_rows": "true"}, Rows: rows("∅|∅", "1|2")},
		{Name: "a row of declared NULLs", Text: ",\na,b\n,\n\n1,2\n,\n", Fields: ab, Rows: rows("∅|∅", "1|2", "∅|∅")},
		{Name: "stray quotes", Text: "a,b\n5\" pipe,x\n6\",\"y\"\n", Rows: rows(`5" pipe|x`, `6"|y`)},
		{Name: "no quote", Text: "a,b\n\"x,\"y\n", Options: opts{"quote": ""}, Rows: rows(`"x|"y`)},
		{Name: "other quote", Text: "a,b\n'x,''y',\"\n", Options: opts{"quote": "'"}, Rows: rows(`x,'y|"`)},
		{Name: "escape", Text: "a,b\n" + `"x\",\\","C:\d"` + "\n", Options: opts{"escape": `\`}, Rows: rows(`x",\|C:\d`)},
		{Name: "no header", Text: "1|x|\n2|y|\n", Fields: ab, Options: opts{"header": "false"}, Rows: rows("1|x", "2|y")},
		{Name: "no header inferred", Text: "1|x|\n2|y|\n", Options: opts{"header": "false"}, Inferred: "column0 BIGINT, column1 VARCHAR", Rows: rows("1|x", "2|y")},
		{Name: "skip", Text: "it's \"odd\r\nx,y\na,b\n1,2\n", Options: opts{"skip": "2"}, Rows: rows("1|2")},
		{Name: "title with no gap", Text: "Sales\na,b\n1,2\n", Fields: ab, Rows: rows("1|2")},
		{Name: "empty file", Fields: ab},
		{Name: "header alone", Text: "a,b", Inferred: ab},
		{Name: "names", Text: ",a,A,a_1\n0,1,2,3\n", Inferred: "column0 BIGINT, a BIGINT, A_1 BIGINT, a_1_1 BIGINT", Rows: rows("0|1|2|3")},
		{Name: "names that differ in case", Text: "a,A\n1,2\n", Fields: "A BIGINT", Rows: rows("2")},
		{Name: "whole numbers", Text: "a\n12.0\n1.5e3\n007\n", Fields: "a INTEGER", Rows: rows("12", "1500", "7")},
		{Name: "decimal_separator", Text: "a\n1,234\n", Fields: "a DOUBLE", Options: opts{"decimal_separator": ","}, Rows: rows("1.234")},
		{Name: "dateformat", Text: "a,b\n1/2/26,1/2/26 10:30\n", Options: opts{"dateformat": "%d/%m/%y"}, Rows: rows("2026-02-01|2026-02-01 10:30:00")},
		{Name: "timestampformat", Text: "a\n20260201 1:02 PM +0100\n", Options: opts{"timestampformat": "%Y%m%d %I:%M %p %z"}, Rows: rows("2026-02-01 12:02:00")},
		{
			Name: "date spellings", Text: "a,b,c,d\n01/02/2026,01/02/2026,1.2.2026,1 Feb 2026 9:00\n13/02/2026,02/13/2026,,\n",
			Inferred: "a DATE, b DATE, c DATE, d TIMESTAMP", Rows: rows("2026-02-01|2026-01-02|2026-02-01|2026-02-01 09:00:00", "2026-02-13|2026-02-13|∅|∅"),
		},
		{Name: "encoding", Text: "a,\xe9\n\x80,2\n", Options: opts{"encoding": "windows-1252"}, Inferred: "a VARCHAR, é BIGINT", Rows: rows("€|2")},
		{Name: "UTF-16", Text: "\xfe\xff\x00a\x00\n\x001", Options: opts{"encoding": "utf-16"}, Inferred: "a BIGINT", Rows: rows("1")},
	})
}

func TestBadData(t *testing.T) {
	const ab = "a BIGINT, b VARCHAR"
	check(t, cases{
		{Name: "value", Text: "day,n\r\n2026-01-01,\"\n\"\r\n31/02/2026,\r\n", Fields: "day DATE", Error: `t:4: column "day": "31/02/2026" is not a DATE`},
		{Name: "earliest row", Text: "a,b\n1,x\ny,2\n", Fields: "a BIGINT, b BIGINT", Error: `t:2: column "b"`},
		{Name: "fraction", Text: "a\n1.5\n", Fields: "a INTEGER", Error: `t:2: column "a": "1.5" is not an INTEGER`},
		{Name: "range", Text: "a\n127\n128\n", Fields: "a TINYINT", Error: `t:3: column "a": "128" is out of range for TINYINT`},
		{Name: "not null", Text: "a,b\n1,x\n,y\n", Fields: "a BIGINT!", Error: `t:3: column "a" is NOT NULL`},
		{Name: "too few", Text: "a,b\n1,x\n2\n3,y,z\n", Fields: ab, Error: `t:3: too few fields (1 of 2, so column "b" is missing) in "2"`},
		{Name: "too many", Text: "a,b\n1,x\n2,y,\n", Fields: ab, Error: `t:3: too many fields (3, not 2) in "2,y,"`},
		{Name: "after a trailing separator", Text: "a,b\n1,x,\n2,y,z\n", Fields: ab, Error: `t:3: field 3 has the value "z"`},
		{Name: "unclosed", Text: "a,b\n1,x\n2,\"y\n3,z\n", Fields: ab, Error: `t:3: column "b": the quote that opens "\"y" is not closed`},
		{Name: "text after a quote", Text: "a,b\n1,\"x\"y\n", Fields: ab, Error: `t:2: column "b": the quote that opens`},
		{Name: "unclosed header", Text: "a,\"b\n1,2\n", Error: `t:1: the first record: the quote`},
		{Name: "missing column", Text: "a,c\n1,2\n", Fields: ab, Error: `t:1: the header has no column "b", only "a", "c"; to take columns by position`},
		{Name: "a value is no header", Text: "x\na\n", Fields: "a VARCHAR", Error: `t:1: the header has no column "a"`},
		{Name: "repeated column", Text: "a,b,b\n1,2,3\n", Fields: ab, Error: `more than one column "b"`},
		{Name: "width with no header", Text: "1,2,3\n", Fields: ab, Options: opts{"header": "false"}, Error: "t:1: the table has 2 columns, but the record has 3"},
		{Name: "not UTF-8", Text: "a,b\n" + strings.Repeat("1,é\n", 7000) + "2,\xe9\n", Fields: "a BIGINT", Error: "t:7002: the text is not UTF-8 (byte 0xE9); name its encoding"},
		{Name: "UTF-16", Text: "a\x00\n\x001\x00", Error: "OPTIONS (encoding"},
		{Name: "day or month", Text: "a\n01/02/2026\n", Error: "dateformat to '%d/%m/%Y' or '%m/%d/%Y'"},
		{Name: "short year", Text: "a\n01/02/26\n", Fields: "a DATE", Error: "set the option dateformat"},
		{Name: "decimals or thousands", Text: "a;b\n1,234;x\n", Fields: "a DOUBLE", Error: "(decimal_separator ',')"},
		{Name: "both separators", Text: "a;b\n1,5;x\n1.234;y\n", Fields: "a DOUBLE", Error: "decimal_separator"},
		{Name: "title or header", Text: "Sales\na,b\n1,2\n", Error: `t:1: "Sales" looks like a title and not the header; set the option skip`},
		{Name: "two delimiters", Text: "a,b;c\n1,2;3\n", Error: "set the option delimiter"},
		{Name: "nothing to infer", Error: "the file is empty"},
	})
}

func TestCheck(t *testing.T) {
	for _, good := range [][2]string{{"sep", `\t`}, {"header", "FALSE"}, {"nullvalue", ""}, {"encoding", "latin-1"}, {"dateformat", "%d %B %Y"}} {
		assert.NoError(t, Format.Check(good[0], good[1]))
	}
	for _, bad := range [][2]string{
		{"delimiter", "||"}, {"delimiter", ""}, {"quote", "\n"}, {"header", "maybe"}, {"skip", "-1"}, {"decimal_separator", ";"},
		{"encoding", "klingon"}, {"dateformat", "dd/MM/yyyy"}, {"timestampformat", "%Y %Q"}, {"seperator", ","},
	} {
		assert.Error(t, Format.Check(bad[0], bad[1]), bad)
	}
}

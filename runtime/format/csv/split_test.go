package csv

import (
	"bytes"
	stdcsv "encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

func TestEverySplitAndBufferSize(t *testing.T) {
	for _, c := range (cases{
		{Name: "lines that look like records", Text: "id,note\n1,\"a\n2,b\"\n3,\"x\"\"\n4,\"\"y\"\n5,z\n", Rows: rows("1|a\n2,b", "3|x\"\n4,\"y", "5|z")},
		{Name: "CRLF", Text: "n\r\n1\r\n22\r\n\r\n333\r\n4444", Rows: rows("1", "22", "∅", "333", "4444")},
		{Name: "CR", Text: "n\r1\r\r22\r", Rows: rows("1", "∅", "22")},
		{Name: "stray quotes", Text: "a,b\n5\" x,1\n6\",2\n\"\n7\",3\n8,\"4\"\n", Rows: rows(`5" x|1`, `6"|2`, "\n7|3", "8|4")},
		{Name: "two readings throughout", Text: "a\n\"\n\"\n\"\n\"\n\"\n\"\n", Fields: "a VARCHAR", Rows: rows("\n", "\n", "\n")},
		{Name: "escapes", Text: "a\n\"\\\"\n\\\\\"\n\"\n\\\"\n\"\nx\n", Options: opts{"escape": `\`}, Rows: rows("\"\n\\", "\n\"\n", "x")},
		{Name: "unclosed", Text: "a,b\n1,x\n2,\"y\n3,z\n4,w\n", Fields: "a BIGINT", Error: "t:3: "},
	}) {
		var formats []table.Format
		for partition := range len(c.Text) {
			for batch := range len(c.Text) {
				formats = append(formats, format{scan.Sizes{Partition: int64(partition + 1), Batch: batch + 1}})
			}
		}
		c.Check(t, formats...)
	}
}

func TestAgreesWithEncodingCSV(t *testing.T) {
	dir := t.TempDir()
	text := rapid.StringOfN(rapid.SampledFrom([]rune("aaab,\"\n\r é")), 0, 40, -1)
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 4).Draw(t, "width")
		records := rapid.SliceOfN(rapid.SliceOfN(text, width, width), 0, 20).Draw(t, "records")
		var content bytes.Buffer
		require.NoError(t, stdcsv.NewWriter(&content).WriteAll(records))
		var want []string
		for _, record := range records {
			for i := range record {
				if record[i] == "" {
					record[i] = texttest.Null
				}
			}
			want = append(want, strings.Join(record, "|"))
		}
		got, err := texttest.Rows(&table.Table{
			Format:  format{scan.Sizes{Partition: rapid.Int64Range(1, 300).Draw(t, "partition"), Batch: rapid.IntRange(1, 600).Draw(t, "batch")}},
			Fields:  texttest.Fields(strings.Repeat("c VARCHAR, ", width)),
			Options: opts{"header": "false", "delimiter": ",", "keep_empty_rows": "true"},
		}, texttest.Write(t, dir, "t", content.String()))
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

// checkIndex requires that where the fast index is built, it is the slow one.
func checkIndex(t require.TestingT, text string) (fast bool) {
	lines := slices.Grow([]byte(text+"\n"), textfile.Padding)
	d := dialect{',', '"', '"'}
	var got, want index
	if !got.buildFast(d, lines) {
		return false
	}
	require.NotEqual(t, malformed, want.buildSlow(d, lines))
	require.Equal(t, want.separators, got.separators)
	require.Equal(t, want.lineEnds, got.lineEnds)
	return true
}

func TestFastIndexAcrossBlocks(t *testing.T) {
	for pad := 50; pad < 70; pad++ {
		prefix := strings.Repeat("x", pad)
		for _, regular := range []string{`,"a,""b",c`, ",\"\r\"\r\n\"\",\"\n\"", `,"a`} {
			assert.True(t, checkIndex(t, prefix+regular), regular)
		}
		for _, irregular := range []string{`"a"`, `,"a"b`, "\rb", `, "a"`} {
			assert.False(t, checkIndex(t, prefix+irregular), irregular)
		}
	}
}

func TestQuoteOpenPastTheLookahead(t *testing.T) {
	long := strings.Repeat("1,2\n", scan.Lookahead)
	c := texttest.Case{Text: "a,b\n1,\"" + long + "\"\n", Fields: "a BIGINT", Error: "t:2: "}
	c.Check(t, format{scan.Sizes{Partition: scan.Lookahead, Batch: 1 << 16}})
	c.Options, c.Error, c.Rows = opts{"parallel": "false"}, "", rows("1")
	c.Check(t, format{scan.Sizes{Partition: scan.Lookahead, Batch: 1 << 16}})
}

func TestPartitionsAndBatches(t *testing.T) {
	dir := t.TempDir()
	count := func(f table.Format, files ...table.File) (partitions, rows int) {
		source, err := texttest.Open(&table.Table{Format: f, Fields: texttest.Fields("a BIGINT")}, files...)
		require.NoError(t, err)
		require.NoError(t, texttest.Scan(source, nil, func(b *column.Batch) {
			assert.LessOrEqual(t, b.Rows, column.MaxBatchRows)
			rows += b.Rows
		}))
		assert.InEpsilon(t, rows, source.EstimateRows(), 0.1)
		return source.Partitions(), rows
	}
	partitions, n := count(format{scan.Sizes{Partition: 200_000, Batch: 1 << 17}}, texttest.Write(t, dir, "big", "a\n"+strings.Repeat("\n", 600_000)))
	assert.Equal(t, [2]int{3, 600_000}, [2]int{partitions, n})
	partitions, n = count(Format, slices.Repeat([]table.File{texttest.Write(t, dir, "small", "a\n1\n")}, 100)...)
	assert.Equal(t, [2]int{1, 100}, [2]int{partitions, n})
}

func TestFieldReadTwice(t *testing.T) {
	source, err := texttest.Open(&table.Table{Format: Format}, texttest.Write(t, t.TempDir(), "t", "a\n\"x\"\"\"\"y\"\n"))
	require.NoError(t, err)
	var got []string
	require.NoError(t, texttest.Scan(source, []int{0, 0}, func(b *column.Batch) {
		got = append(got, strings.Clone(b.Columns[0].Strings.At(0)), strings.Clone(b.Columns[1].Strings.At(0)))
	}))
	assert.Equal(t, rows(`x""y`, `x""y`), got)
}

// FuzzRead requires that no file causes a panic, and that partitions and batches
// do not change whether it is read, or as what.
func FuzzRead(f *testing.F) {
	f.Add("a,b\r\n1,\"x\"\"\n\"\n5\",\n", uint8(3), uint8(5), uint8(0))
	f.Add("T\n\na;b;\n1,5;01/13/2026;\n", uint8(9), uint8(2), uint8(1))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, partition, batch, variant uint8) {
		checkIndex(t, text)
		file := texttest.Write(t, dir, "t", text)
		read := func(f table.Format) ([]string, error) {
			return texttest.Rows(&table.Table{
				Format:  f,
				Fields:  texttest.Fields([]string{"", "a VARCHAR, b VARCHAR", "b DECIMAL", "a TIMESTAMP"}[variant%4]),
				Options: []opts{nil, {"header": "false"}, {"escape": `\`, "null": "1"}, {"skip": "1", "sep": " "}}[variant/4%4],
			}, file)
		}
		want, wantErr := read(Format)
		got, err := read(format{scan.Sizes{Partition: int64(partition), Batch: int(batch) + 1}})
		require.Equal(t, wantErr == nil, err == nil, "%v; %v", wantErr, err)
		if err == nil {
			require.Equal(t, want, got)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	var text strings.Builder
	text.WriteString("id,part,price,rate,flag,day,mode,note\n")
	for i := range 200_000 {
		note := []string{"nothing to remark upon in this row", `"late, and damaged"`}[i%10/9]
		fmt.Fprintf(&text, "%d,%d,%d.%02d,0.0%d,N,2026-%02d-%02d,TRUCK,%s\n", i, i*7919%200_000, i*31%90_000, i%100, i%10, i%12+1, i%28+1, note)
	}
	fields := texttest.Fields("id BIGINT, price DECIMAL, rate DOUBLE, day DATE, note VARCHAR")
	source, err := texttest.Open(&table.Table{Format: Format, Fields: fields}, texttest.Write(b, b.TempDir(), "t", text.String()))
	require.NoError(b, err)
	for name, wanted := range map[string][]int{"count": nil, "bigint": {0}, "decimal": {1}, "double": {2}, "date": {3}, "varchar": {4}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, texttest.Scan(source, wanted, func(*column.Batch) {}))
			}
		})
	}
}

package files_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/value"
)

type (
	label    string
	moment   time.Time
	embedded struct{ Small rdd.Null[int16] }
)

type everything struct {
	Flag rdd.Null[bool]
	Tiny *int8
	embedded
	Medium rdd.Null[int32]
	Big    *int
	Single rdd.Null[float32]
	Double *float64
	Label  rdd.Null[label]
	Text   *string
	Day    rdd.Null[time.Time] `rdd:",date"`
	At     *moment
	Short  rdd.Null[rdd.Decimal] `rdd:",decimal(9,2)"`
	Long   *rdd.Decimal          `rdd:"a b;c,decimal(18,0)"`
	Wide   rdd.Null[rdd.Decimal] `rdd:"w,decimal(38, 10)"`
	Other  chan int              `rdd:"-"`
}

func null[T any](t *rapid.T, g *rapid.Generator[T]) rdd.Null[T] {
	if v := pointer(t, g); v != nil {
		return rdd.Some(*v)
	}
	return rdd.Null[T]{}
}

func pointer[T any](t *rapid.T, g *rapid.Generator[T]) *T { return rapid.Ptr(g, true).Draw(t, "value") }

var awkward = rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("Nn,;|\t\"\r\n \\"))))

func anything(t *rapid.T) everything {
	if rapid.IntRange(0, 4).Draw(t, "all NULL") == 0 {
		return everything{}
	}
	decimal := func(limit int64, scale uint8) *rapid.Generator[rdd.Decimal] {
		return rapid.Map(rapid.Int64Range(-limit, limit), func(n int64) rdd.Decimal { return rdd.NewDecimal(n, scale) })
	}
	return everything{
		Flag: null(t, rapid.Bool()), Tiny: pointer(t, rapid.Int8()), embedded: embedded{null(t, rapid.Int16())},
		Medium: null(t, rapid.Int32()), Big: pointer(t, rapid.Int()), Single: null(t, rapid.Float32()), Double: pointer(t, rapid.Float64()),
		Label: null(t, rapid.Map(awkward, func(s string) label { return label(s) })), Text: pointer(t, awkward),
		Day:   null(t, rapid.Map(rapid.Int32Range(-1e6, 4e6), func(n int32) time.Time { return value.Days(n).Time() })),
		At:    pointer(t, rapid.Map(rapid.Int64Range(-1e17, 1e18), func(n int64) moment { return moment(value.Micros(n).Time()) })),
		Short: null(t, decimal(1e9-1, 2)), Long: pointer(t, decimal(1e18-1, 0)),
		Wide: null(t, rapid.Map(rapid.Int64(), func(n int64) rdd.Decimal { return rdd.Decimal{Unscaled: value.Product(n, 1e18), Scale: 10} })),
	}
}

func roundTrip[T any](t *testing.T, rows *rapid.Generator[T]) {
	everyOutput(t, func(t *testing.T, f format[T], path string) {
		for seed := range 15 {
			want := rapid.SliceOfN(rows, 1, 40).Example(seed)
			require.NoError(t, f.write(path, want...))
			f.holds(t, path, want...)
		}
	})
}

func TestAllTypesReadBack(t *testing.T) { roundTrip(t, rapid.Custom(anything)) }

func TestOneColumnReadsBack(t *testing.T) {
	type row struct{ N rdd.Null[string] }
	roundTrip(t, rapid.Custom(func(t *rapid.T) row { return row{null(t, awkward)} }))
}

func TestLargeValue(t *testing.T) {
	type row struct{ S rdd.Null[string] }
	rows := make([]row, 64)
	copy(rows, []row{{rdd.Some("xxx")}, {rdd.Some(strings.Repeat("x", 1_100_000))}, {}, {rdd.Some("xx")}})
	everyOutput(t, func(t *testing.T, f format[row], path string) {
		require.NoError(t, f.write(path, rows...))
		f.holds(t, path, rows...)
	})
}

// A generated row has json tags, and no hint of its SQL types.
type generated struct {
	IP    string                `json:"source_ip"`
	Day   time.Time             `json:"day"`
	Total rdd.Null[rdd.Decimal] `json:"total"`
}

var day = time.Date(2026, 1, 31, 0, 0, 0, 0, time.UTC)

func TestGeneratedRows(t *testing.T) {
	dir := t.TempDir()
	rows := []generated{{"a,b", day, rdd.Some(rdd.NewDecimal(-1250, 2))}, {IP: "", Day: day}}
	path := filepath.Join(dir, "out.csv")
	require.NoError(t, csvOf[generated]().write(path, rows...))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "source_ip,day,total\n\"a,b\",2026-01-31 00:00:00,-12.50\n\"\",2026-01-31 00:00:00,\n", string(text))
	csvOf[generated]().holds(t, path, rows...)

	type declared struct {
		Unused   bool
		Total    rdd.Null[rdd.Decimal] `rdd:",decimal(12,2)"`
		Day      time.Time             `rdd:",date"`
		SourceIP string
	}
	path = filepath.Join(dir, "out.parquet")
	require.NoError(t, parquetOf[declared]().write(path, declared{true, rows[0].Total, day, "a,b"}))
	parquetOf[generated]().holds(t, path, rows[0])

	require.NoError(t, parquetOf[generated]().write(path, rows[0]))
	got, err := parquetOf[generated]().collect(path)
	require.NoError(t, err)
	assert.Equal(t, "-12.500000000000000000", got[0].Total.String())
}

func TestIntervals(t *testing.T) {
	type row struct{ Span rdd.Interval }
	path, want := filepath.Join(t.TempDir(), "out"), row{rdd.Interval{Months: 14, Days: -3, Micros: 5}}
	require.NoError(t, csvOf[row]().write(path, want))
	csvOf[row]().holds(t, path, want)
	assert.ErrorContains(t, parquetOf[row]().write(path, want), "field Span: Parquet's intervals")
}

func TestNamesAndOptions(t *testing.T) {
	type row struct {
		UserID int
		Day    time.Time
	}
	csvOf[row]().holds(t, fileOf(t, "day,junk,USER_ID\n2026-01-31,x,7\n"), row{7, day})
	csvOf[row]().holds(t, fileOf(t, "user_id,userid,day\n1,7,2026-01-31\n"), row{7, day})
	csvOf[row](csvio.With("header", "false"), csvio.With("Delimiter", ":")).holds(t, fileOf(t, "7:2026-01-31\n"), row{7, day})
	csvOf[row]().holds(t, fileOf(t, ""))

	_, err := csvOf[row]().collect(fileOf(t, "user_id,_userid,day\n"))
	require.ErrorContains(t, err, `in.csv: field UserID could be the column "user_id" or "_userid"`)
	_, err = csvOf[row](csvio.With("heder", "false")).collect(fileOf(t, ""))
	require.ErrorContains(t, err, `unknown option "heder"`)
}

func TestAKeyThatComesLateIsMatched(t *testing.T) {
	type row struct{ UserID rdd.Null[int] }
	const early = 2000
	file := fileOf(t, strings.Repeat(`{"other": 1}`+"\n", early)+`{"user_id": 7}`)
	jsonOf[row]().holds(t, file, append(make([]row, early), row{rdd.Some(7)})...)
}

func TestAnOffsetIsHeeded(t *testing.T) {
	type row struct{ At time.Time }
	want := []row{{day.Add(8 * time.Hour)}, {day.Add(10 * time.Hour)}, {day.Add(15*time.Hour + 30*time.Minute)}}
	csvOf[row]().holds(t, fileOf(t, "at\n2026-01-31T10:00:00+02:00\n2026-01-31 10:00:00\n2026-01-31 10:00:00-05:30\n"), want...)
	jsonOf[row]().holds(t, fileOf(t, `{"at": "2026-01-31T10:00:00+02:00"}`), want[0])
}

func TestBadDataIsLocated(t *testing.T) {
	type row struct {
		N int8
		D rdd.Decimal
	}
	for text, want := range map[string]string{
		"n,d\n1,1\n300,1\n": `in.csv:3: column "n": "300"`,
		"n,d\n1,1\n,1\n":    `in.csv:3: column "n"`,
		"n,d\n1,1\n1,x\n":   `in.csv:3: column "d": "x"`,
		"n,d\n1,1e-3\n":     `in.csv: column "d": "1e-3" is not a decimal in plain digits`,
		"n,e\n1,1\n":        `in.csv:1: the header has no column "D"`,
	} {
		_, err := csvOf[row]().collect(fileOf(t, text))
		assert.ErrorContains(t, err, want)
	}
}

func refused[T any](t *testing.T, row T, want string) {
	t.Helper()
	dir := t.TempDir()
	for _, f := range []format[T]{csvOf[T](), parquetOf[T]()} {
		assert.ErrorContains(t, f.write(filepath.Join(dir, "out"), row), want)
	}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestRefusedRows(t *testing.T) {
	refused(t, 1, "a row must be a struct of columns, not int")
	refused(t, struct{ n int }{1}, "no exported fields")
	refused(t, struct{ N uint }{}, "field N: uint cannot be a column")
	refused(t, struct{ N *rdd.Null[int] }{}, "field N: *rdd.Null[int] cannot be a column")
	refused(t, struct{ ID, Id int }{}, `fields ID and Id are both the column "Id"`)
	refused(t, struct {
		N int `rdd:",date"`
	}{}, `option "date" does not apply`)
	refused(t, struct {
		D rdd.Decimal `rdd:",decimal(2,3)"`
	}{}, "want decimal(p,s)")
	refused(t, struct {
		D rdd.Decimal `rdd:",decimal(4,1)"`
	}{rdd.NewDecimal(125, 2)}, "field D: 1.25 does not fit DECIMAL(4,1)")
	refused(t, struct{ S string }{"\xff"}, `field S: "\xff" is not UTF-8`)
	refused(t, struct{ T time.Time }{day.AddDate(500_000, 0, 0)}, "does not fit TIMESTAMP")
}

func TestParquetBoundsAreSafeToPruneBy(t *testing.T) {
	type row struct {
		X float64
		S string
	}
	path := filepath.Join(t.TempDir(), "out")
	rows := make([]row, 32) // two in each partition
	copy(rows, []row{{1, "a"}, {math.NaN(), "b"}, {1, "a"}, {2, strings.Repeat("z", 300)}})
	require.NoError(t, parquetOf[row]().write(path, rows...))
	var bounded []bool
	for _, name := range []string{"part-00000-rddc.parquet", "part-00001-rddc.parquet"} {
		text, err := os.ReadFile(filepath.Join(path, name))
		require.NoError(t, err)
		file, err := parquet.OpenFile(strings.NewReader(string(text)), int64(len(text)))
		require.NoError(t, err)
		for _, c := range file.Metadata().RowGroups[0].Columns {
			bounded = append(bounded, c.MetaData.Statistics.MaxValue != nil)
			assert.Zero(t, c.ColumnIndexOffset)
		}
	}
	assert.Equal(t, []bool{false, true, true, false}, bounded)
}

func BenchmarkFiles(b *testing.B) {
	type row struct {
		ID    int64
		Name  string
		Price rdd.Null[float64]
	}
	rows := make([]row, 1<<20)
	for i := range rows {
		rows[i] = row{int64(i), strings.Repeat("name", i%5), rdd.Some(float64(i) / 4)}
	}
	for _, f := range []format[row]{csvOf[row](), parquetOf[row]()} {
		path := filepath.Join(b.TempDir(), "out")
		require.NoError(b, f.write(path, rows...))
		b.Run("save"+f.extension, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, f.write(path, rows...))
			}
		})
		b.Run("read"+f.extension, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, run(func(c *rdd.Ctx) error { _, err := f.read(c, path).Count(); return err }))
			}
		})
	}
}

func TestALateKeyThatNamesAFieldExactlyIsPreferred(t *testing.T) {
	type row struct{ UserID rdd.Null[int] }
	rows, err := jsonOf[row]().collect(fileOf(t, strings.Repeat(`{"user_id": 1}`+"\n", 2000)+`{"UserID": 7}`+"\n"))
	require.NoError(t, err)
	assert.Equal(t, []row{{}, {rdd.Some(7)}}, rows[1999:])
}

// Package differential makes random tables and queries, on which its tests compare
// rddc with DuckDB.
//
// A query has one right answer whatever the plan: its arithmetic is exact, its limits
// follow a total order, and only those that are meant to can fail.
package differential

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// A kind is a set of SQL types whose values compare with each other, and on which
// the same operations are safe.
type kind int

const (
	small kind = iota // integers with room to add and multiply
	huge              // any integers
	text
	money // decimals with room
	wide  // any DECIMAL(38,4)
	float // multiples of 1/4, whose sums are exact, and the special values
	boolean
	date
	timestamp
	interval
	list
	pair     // a struct
	fraction // floats that are not exact, and so are only compared
	unsigned
	instant
	clock
	uuid
	kinds
)

var kindTypes = [kinds]string{"INTEGER", "BIGINT", "VARCHAR", "DECIMAL(9,2)", "DECIMAL(38,4)", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP", "INTERVAL",
	"INTEGER[]", "STRUCT(a INTEGER, b VARCHAR)", "FLOAT", "UBIGINT", "TIMESTAMPTZ", "TIME", "UUID"}

// samples are the values of each kind, from which come both data and constants.
var samples = [kinds][]string{
	small: {"0", "1", "2", "3", "4", "5", "-1", "7", "-3", "20"},
	huge:  {"0", "1", "3", "-1", "2147483647", "-2147483648", "9223372036854775807", "-9223372036854775808", "1000000007", "65536", "255"},
	text:  {"", "a", "ab", "abc", "B", "é", "日本語", "a b", "a%", "1", "abcdefgh", "abcdefghi", "x,\"y\"", "it's"},
	money: {"0", "1", "2", "2.5", "-0.25", "3", "99.75", "-1", "0.5"},
	wide: {"0", "1", "2.5", "-0.0001", "922337203685477.5808", "-922337203685477.5809", "1844674407370955.1616",
		"99999999999999999999999999.9999", "-99999999999999999999999999.9999"},
	float:     {"0", "-0.0", "1", "2", "2.5", "-0.25", "3", "NaN", "inf", "-inf", "1024", "-1"},
	boolean:   {"true", "false"},
	date:      {"1970-01-01", "1969-12-31", "2024-02-29", "2024-03-01", "2026-01-31", "1900-01-01", "9000-12-31"},
	timestamp: {"1970-01-01 00:00:00", "1969-12-31 23:59:59.999999", "2024-02-29 00:00:00", "2024-02-29 12:30:00", "2026-01-31 00:00:00.5"},
	interval:  {"0 days", "1 day", "2 days", "1 month", "1 year 2 days", "3 hours", "90 seconds"},
	list:      {"[]", "[1]", "[1, 2]", "[2, 1]", "[NULL]", "[1, NULL, 3]", "[-3, 20, 0, 0]"},
	pair:      {"{a: 1, b: a}", "{a: 1, b: ab}", "{a: NULL, b: a}", "{a: 2, b: NULL}", "{a: -3, b: abcdefghi}"},
	fraction:  {"0.1", "43.96", "-4.45", "1", "1e-30", "3e38"},
	unsigned:  {"0", "1", "3", "4294967295", "9223372036854775808", "18446744073709551615"},
	instant:   {"1970-01-01 00:00:00+00", "1969-12-31 23:59:59.5+00", "2024-02-29 12:30:00+00", "2024-02-29 14:30:00+02"},
	clock:     {"00:00:00", "12:30:00", "12:30:00.5", "23:59:59.999999"},
	uuid:      {"00000000-0000-0000-0000-000000000001", "7fffffff-0000-0000-8000-000000000000", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
}

// A field is a column that every table has.
type field struct {
	name, sqlType string
	kind          kind
	formula       string // of the row's number i and a random r; empty to draw from the samples
}

var fields = []field{
	{"id", "INTEGER", huge, "i"},
	{"sparse", "BIGINT", huge, "(i * 7919 % 1000003 - 5) * 1000000007"},
	{"ref", "INTEGER", huge, "r % (2 * i + 3)"},
	{"tag", "VARCHAR", text, "'a' || r % (i + 2)"},
	{"k", "INTEGER", small, ""}, {"n", "BIGINT", small, ""}, {"ti", "TINYINT", small, ""}, {"si", "SMALLINT", small, ""},
	{"h", "BIGINT", huge, ""}, {"s", "VARCHAR", text, ""}, {"u", "VARCHAR", text, ""},
	{"m", "DECIMAL(9,2)", money, ""}, {"w", "DECIMAL(38,4)", wide, ""}, {"d", "DOUBLE", float, ""}, {"f", "FLOAT", float, ""},
	{"b", "BOOLEAN", boolean, ""}, {"dt", "DATE", date, ""}, {"ts", "TIMESTAMP", timestamp, ""}, {"iv", "INTERVAL", interval, ""},
	{"l", kindTypes[list], list, ""}, {"st", kindTypes[pair], pair, ""},
	{"x", "FLOAT", fraction, ""}, {"y", "DOUBLE", fraction, ""}, {"ub", "UBIGINT", unsigned, ""},
	{"tz", "TIMESTAMPTZ", instant, ""}, {"tm", "TIME", clock, ""}, {"uid", "UUID", uuid, ""},
}

type table struct {
	name        string
	rows, files int
}

var (
	smallTables = []table{{"t0", 0, 1}, {"t1", 1, 1}, {"t2", 5, 1}, {"t3", 8, 2}, {"t4", 11, 3}, {"t5", 14, 1}, {"t6", 20, 2}, {"t7", 37, 4}}
	largeTables = []table{{"l0", 2500, 2}, {"l1", 9000, 1}, {"l2", 70_000, 1}, {"l3", 310_000, 3}}
)

// A Database is the same tables and views, as each engine is told of them.
type Database struct {
	DuckDB string // also writes the files that rddc reads
	RDDC   string
}

func (db *Database) addTable(r *rand.Rand, t table, dir, format string) error {
	var declared, made, written []string
	for _, f := range fields {
		random := fmt.Sprintf("(hash(i, %d) >> 8)::BIGINT", r.Int32())
		value := strings.ReplaceAll(f.formula, "r %", random+" %")
		if values := samples[f.kind]; value == "" {
			value = fmt.Sprintf("[%s][1 + %s %% %d]", join(values, oracle.Quote), random, len(values))
		}
		declaration := f.name + " " + f.sqlType
		if f.name == "id" || r.IntN(4) == 0 {
			declaration += " NOT NULL"
		} else if percent := []int{0, 10, 20, 20, 30, 50, 50, 100}[r.IntN(8)]; percent > 0 {
			value = fmt.Sprintf("CASE WHEN hash(i, %d) %% 100 >= %d THEN %s END", r.Int32(), percent, value)
		}
		declared, made = append(declared, declaration), append(made, fmt.Sprintf("(%s)::%s AS %s", value, f.sqlType, f.name))
		if written = append(written, f.name); format == "json" && (f.kind == float || f.kind == wide) {
			written[len(written)-1] += "::VARCHAR AS " + f.name // JSON's numbers cannot hold them
		}
	}
	dir = filepath.Join(dir, t.name)
	db.DuckDB += fmt.Sprintf("CREATE TABLE %s AS SELECT %s FROM range(%d) r(i);\n", t.name, strings.Join(made, ", "), t.rows)
	for file := range t.files {
		db.DuckDB += fmt.Sprintf("COPY (SELECT %s FROM %s WHERE id * %d // %d = %d) TO %s;\n", strings.Join(written, ", "),
			t.name, t.files, max(t.rows, 1), file, oracle.Quote(filepath.Join(dir, fmt.Sprintf("%d.%s", file, format))))
	}
	db.RDDC += fmt.Sprintf("CREATE TABLE %s (%s) USING %s LOCATION %s;\n", t.name, strings.Join(declared, ", "), format, oracle.Quote(dir))
	if r.IntN(3) == 0 || t.rows > 10_000 && format != "parquet" && r.IntN(3) > 0 {
		db.RDDC += "CACHE TABLE " + t.name + ";\n"
	}
	return os.MkdirAll(dir, 0o700)
}

func join[T any](items []T, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return strings.Join(texts, ", ")
}

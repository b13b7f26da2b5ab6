package main

import (
	"cmp"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

//go:embed data.sql
var dataScript string

// An input is a table of data.sql as files, which both sides read with its columns declared.
type input struct{ name, table, format, path, options string }

var inputs = []input{
	{"events_parquet", "events", "parquet", "events.parquet", ""},
	{"flat_json", "events", "json", "flat.jsonl", ""},
	{"nested_json", "nested", "json", "nested.jsonl", ""},
	{"small_csv", "events", "csv", "small-csv/*.csv", ""},
	{"small_json", "events", "json", "small-json/*.json", ""},
	{"small_parquet", "events", "parquet", "small-parquet/*.parquet", ""},
	{"wide_csv", "wide", "csv", "wide.csv", ""},
	{"wide_parquet", "wide", "parquet", "wide.parquet", ""},
	{"reviews_csv", "reviews", "csv", "reviews.csv", ""},
	{"reviews_zstd", "reviews", "parquet", "reviews-zstd.parquet", "COMPRESSION zstd"},
	{"reviews_gzip", "reviews", "parquet", "reviews-gzip.parquet", "COMPRESSION gzip"},
	{"readings_csv", "readings", "csv", "readings.csv", ""},
	{"sparse_csv", "sparse", "csv", "sparse.csv", ""},
	{"sparse_parquet", "sparse", "parquet", "sparse.parquet", ""},
	{"gzip_csv", "recent", "csv", "recent.csv.gz", ""},
	{"gzip_json", "recent", "json", "recent.jsonl.gz", ""},
	{"orders_json", "orders", "json", "orders.jsonl", ""},
	{"orders_parquet", "orders", "parquet", "orders.parquet", ""},
	{"access_log", "access", "text", "access.log", "FORMAT csv, HEADER false, QUOTE ''"},
}

func fill(data race.Folder, db *sql.DB) error {
	_, err := db.Exec(fmt.Sprintf("SET VARIABLE rows = %.0f;", *millions*1e6) + race.Draws + dataScript)
	for _, in := range inputs {
		if folder := filepath.Dir(in.path); err == nil && folder != "." {
			err = exportSmall(db, data.Path(folder), in.format)
		} else if err == nil {
			_, err = db.Exec(fmt.Sprintf("COPY %s TO %s (%s)", in.table, oracle.Quote(data.Path(in.path)), cmp.Or(in.options, "FORMAT "+in.format)))
		}
	}
	return err
}

// exportSmall writes a tenth of the events, in files of 20.
func exportSmall(db *sql.DB, folder, format string) error {
	nested := folder + "-nested"
	rows := "(SELECT *, id // 200 AS file FROM events WHERE id % 10 = 0 ORDER BY id)"
	if _, err := db.Exec(fmt.Sprintf("COPY %s TO %s (FORMAT %s, PARTITION_BY (file), OVERWRITE)", rows, oracle.Quote(nested), format)); err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(nested, "*", "*"))
	err = errors.Join(err, os.MkdirAll(folder, 0o777))
	for i, file := range files {
		err = errors.Join(err, os.Rename(file, filepath.Join(folder, fmt.Sprintf("%05d.%s", i, format))))
	}
	return errors.Join(err, os.RemoveAll(nested))
}

// columnsOf returns the name and the type of each of a table's columns but one.
func columnsOf(db *sql.DB, table, except string) ([][]string, error) {
	return oracle.Texts(db, fmt.Sprintf("SELECT column_name, column_type FROM (DESCRIBE %s) WHERE column_name <> %s", table, oracle.Quote(except)))
}

// declare gives DuckDB a view of each input, and returns the statements that give rddc the same.
func declare(data race.Folder, db *sql.DB) (declarations string, err error) {
	for _, in := range inputs {
		columns, err := columnsOf(db, in.table, "")
		if err != nil {
			return "", err
		}
		var list []string
		for _, c := range columns {
			list = append(list, c[0]+" "+c[1])
		}
		declarations += fmt.Sprintf("CREATE TABLE %s (%s) USING %s LOCATION %s;\n", in.name, strings.Join(list, ", "), in.format, oracle.Quote(data.Path(in.path)))
		if _, err := db.Exec(fmt.Sprintf("CREATE TEMP VIEW %s AS FROM %s", in.name, reader(in.format, data.Path(in.path), columns))); err != nil {
			return "", err
		}
	}
	return declarations + data.Declare("events", "events.parquet") + "CACHE TABLE events;\n", nil
}

// reader returns DuckDB's fastest way to read files, which is with nothing to detect.
func reader(format, path string, columns [][]string) string {
	var types []string
	for _, c := range columns {
		types = append(types, oracle.Quote(c[0])+": "+oracle.Quote(c[1]))
	}
	call := map[string]string{
		"parquet": "read_parquet(%[1]s)",
		"csv":     "read_csv(%s, header = true, auto_detect = false, columns = {%s})",
		"text":    "read_csv(%s, header = false, auto_detect = false, quote = '', delim = '\x01', columns = {%s})",
		"json":    "read_json(%s, format = 'newline_delimited', columns = {%s})",
	}[format]
	return fmt.Sprintf(call, oracle.Quote(path), strings.Join(types, ", "))
}

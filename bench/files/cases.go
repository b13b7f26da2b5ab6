package main

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

const columns = "id BIGINT, seen TIMESTAMP, day DATE, shop INTEGER, country VARCHAR, url VARCHAR, amount DECIMAL(10,2), score DOUBLE, mobile BOOLEAN, note VARCHAR"

// An input is files that both sides read with the same declared columns.
type input struct{ name, format, path, columns string }

var inputs = []input{
	{"flat_json", "json", "flat.jsonl", columns},
	{"nested_json", "json", "nested.jsonl", "id BIGINT, client STRUCT(country VARCHAR,mobile BOOLEAN,shop INTEGER), numbers DOUBLE[], url VARCHAR"},
	{"small_csv", "csv", "small-csv/*.csv", columns},
	{"small_json", "json", "small-json/*.json", columns},
	{"small_parquet", "parquet", "small-parquet/*.parquet", columns},
}

func (in input) declaration(data race.Folder) string {
	return fmt.Sprintf("CREATE TABLE %s (%s) USING %s LOCATION %s;\n", in.name, in.columns, in.format, oracle.Quote(data.Path(in.path)))
}

func (in input) view(data race.Folder) string {
	return fmt.Sprintf("CREATE TEMP VIEW %s AS FROM %s;\n", in.name, reader(in.format, data.Path(in.path), in.columns))
}

// reader returns DuckDB's fastest way to read files, which is with nothing to detect.
func reader(format, path, columns string) string {
	var types []string
	for column := range strings.SplitSeq(columns, ", ") {
		name, t, _ := strings.Cut(column, " ")
		types = append(types, oracle.Quote(name)+": "+oracle.Quote(t))
	}
	options := map[string]string{"csv": ", header = true, auto_detect = false", "json": ", format = 'newline_delimited'"}[format]
	if options != "" {
		options += ", columns = {" + strings.Join(types, ", ") + "}"
	}
	return fmt.Sprintf("read_%s(%s%s)", format, oracle.Quote(path), options)
}

const (
	twoColumns = "SELECT country, count(*), sum(amount) FROM %s GROUP BY country ORDER BY country"
	allColumns = "SELECT count(*), max(id), max(seen), min(day), max(shop), max(country), max(url), sum(amount), max(score), count(*) FILTER (WHERE mobile), min(note), count(note) FROM %s"
)

var scans = []race.Query{
	{Name: "JSONTwoColumns", Text: fmt.Sprintf(twoColumns, "flat_json")},
	{Name: "JSONAllColumns", Text: fmt.Sprintf(allColumns, "flat_json")},
	{Name: "JSONNested", Text: "SELECT client.country, count(*), max(numbers[1]) FROM nested_json WHERE client.mobile GROUP BY 1 ORDER BY 1"},
	{Name: "SmallCSV", Text: fmt.Sprintf(twoColumns, "small_csv")},
	{Name: "SmallJSON", Text: fmt.Sprintf(twoColumns, "small_json")},
	{Name: "SmallParquet", Text: fmt.Sprintf(twoColumns, "small_parquet")},
}

// A write copies the table of events to a file, or to folders by a key.
type write struct{ name, format, file, key string }

var writes = []write{
	{"WriteCSV", "csv", "events.csv", ""},
	{"WriteGzip", "csv", "events.csv.gz", ""},
	{"WriteZstd", "csv", "events.csv.zst", ""},
	{"WriteJSON", "json", "events.jsonl", ""},
	{"WriteParquet", "parquet", "events.parquet", ""},
	{"WriteCSVByDay", "csv", "csv-days", "day"},
	{"WriteByDay", "parquet", "days", "day"},
	{"WriteByShop", "parquet", "shops", "shop"},
}

func (w write) statement(folder string) race.Query {
	options := "FORMAT " + w.format
	if w.key != "" {
		options += ", PARTITION_BY (" + w.key + ")"
	}
	return race.Query{Name: w.name, Text: fmt.Sprintf("COPY events TO %s (%s)", oracle.Quote(folder+"/"+w.file), options)}
}

// misses returns a query for the number of rows that differ between the table and what was written.
func (w write) misses(folder string) string {
	path, stored := folder+"/"+w.file, columns
	if w.key != "" {
		path, stored = path+"/*/*", strings.Replace(columns, "day DATE, ", "", 1)
	}
	const all = "SELECT id, seen, day, shop, country, url, amount, score, mobile, note FROM "
	return fmt.Sprintf("SELECT count(*) FROM ((%[1]sevents EXCEPT ALL %[1]s%[2]s) UNION ALL (%[1]s%[2]s EXCEPT ALL %[1]sevents))", all, reader(w.format, path, stored))
}

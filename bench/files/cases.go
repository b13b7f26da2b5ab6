package main

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/bench/internal/race"
)

const (
	twoColumns = "SELECT country, count(*), sum(amount) FROM %s GROUP BY country ORDER BY country"
	allColumns = "SELECT count(*), max(id), max(seen), min(day), max(shop), max(country), max(url), sum(amount), max(score), count(*) FILTER (WHERE mobile), min(note), count(note) FROM %s"
	fewOfMany  = "SELECT s7, count(*), sum(n20), max(x41) FROM %s WHERE d3 >= DATE '2021-01-01' GROUP BY s7 ORDER BY s7"
	longTexts  = "SELECT stars, count(*) FILTER (WHERE body LIKE '%%\"great\" well,%%'), max(strlen(body)) FROM %s GROUP BY stars ORDER BY stars"
	deepFields = "SELECT buyer.address.country, count(*), max(buyer.address.geo.lat) FROM %s WHERE buyer.address.zip < 50000 GROUP BY 1 ORDER BY 1"
	eachItem   = "SELECT item.sku, sum(item.count * item.price) AS total FROM (SELECT unnest(items) AS item FROM %s) GROUP BY 1 ORDER BY total DESC, 1 LIMIT 10"
	eachTag    = "SELECT tag, count(*) FROM (SELECT unnest(tags) AS tag FROM %s) GROUP BY tag ORDER BY tag"
)

// overAll returns a query of some aggregates for each of n groups of columns.
func overAll(n int, aggregates, table string) string {
	var all []string
	for k := range n {
		all = append(all, fmt.Sprintf(aggregates, k))
	}
	return "SELECT " + strings.Join(all, ", ") + " FROM " + table
}

const (
	wideGroup   = "sum(n%[1]d), max(x%[1]d), max(s%[1]d), min(d%[1]d)"
	sparseGroup = "sum(n%[1]d), max(x%[1]d), count(s%[1]d)"
)

var scans = []race.Query{
	{Name: "JSONTwoColumns", Text: fmt.Sprintf(twoColumns, "flat_json")},
	{Name: "JSONAllColumns", Text: fmt.Sprintf(allColumns, "flat_json")},
	{Name: "JSONNested", Text: "SELECT client.country, count(*), max(numbers[1]) FROM nested_json WHERE client.mobile GROUP BY 1 ORDER BY 1"},
	{Name: "JSONDeep", Text: fmt.Sprintf(deepFields, "orders_json")},
	{Name: "JSONItems", Text: fmt.Sprintf(eachItem, "orders_json")},
	{Name: "JSONGzip", Text: fmt.Sprintf(allColumns, "gzip_json")},
	{Name: "CSVGzip", Text: fmt.Sprintf(allColumns, "gzip_csv")},
	{Name: "CSVWideFew", Text: fmt.Sprintf(fewOfMany, "wide_csv")},
	{Name: "CSVWideAll", Text: overAll(50, wideGroup, "wide_csv")},
	{Name: "CSVQuoted", Text: fmt.Sprintf(longTexts, "reviews_csv")},
	{Name: "CSVFloats", Text: "SELECT min(longitude), max(share), max(dose), min(dose) FROM readings_csv"},
	{Name: "CSVTimes", Text: "SELECT hour(taken), count(*), max(sent)::TIMESTAMP FROM readings_csv GROUP BY 1 ORDER BY 1"},
	{Name: "CSVSparse", Text: overAll(8, sparseGroup, "sparse_csv")},
	{Name: "TextLog", Text: `SELECT regexp_extract(line, '" (\d{3}) \d+$', 1), count(*) FROM access_log WHERE regexp_matches(line, '"POST /items/\d*7\?') GROUP BY 1 ORDER BY 1`},
	{Name: "ParquetWideFew", Text: fmt.Sprintf(fewOfMany, "wide_parquet")},
	{Name: "ParquetWideAll", Text: overAll(50, wideGroup, "wide_parquet")},
	{Name: "ParquetSparse", Text: overAll(8, sparseGroup, "sparse_parquet")},
	{Name: "ParquetZstd", Text: fmt.Sprintf(longTexts, "reviews_zstd")},
	{Name: "ParquetGzip", Text: fmt.Sprintf(longTexts, "reviews_gzip")},
	{Name: "ParquetDeep", Text: fmt.Sprintf(deepFields, "orders_parquet")},
	{Name: "ParquetItems", Text: fmt.Sprintf(eachItem, "orders_parquet")},
	{Name: "ParquetTags", Text: fmt.Sprintf(eachTag, "orders_parquet")},
	{Name: "SmallCSV", Text: fmt.Sprintf(twoColumns, "small_csv")},
	{Name: "SmallJSON", Text: fmt.Sprintf(twoColumns, "small_json")},
	{Name: "SmallParquet", Text: fmt.Sprintf(twoColumns, "small_parquet")},
}

var writes = []write{
	{name: "WriteCSV", table: "events", format: "csv", file: "events.csv"},
	{name: "WriteGzip", table: "events", format: "csv", file: "events.csv.gz"},
	{name: "WriteZstd", table: "events", format: "csv", file: "events.csv.zst"},
	{name: "WriteJSON", table: "events", format: "json", file: "events.jsonl"},
	{name: "WriteParquet", table: "events", format: "parquet", file: "events.parquet"},
	{name: "WriteCSVByDay", table: "events", format: "csv", file: "csv-days", key: "day"},
	{name: "WriteByDay", table: "events", format: "parquet", file: "days", key: "day"},
	{name: "WriteByShop", table: "events", format: "parquet", file: "shops", key: "shop"},
	{name: "CopyNested", table: "orders_parquet", format: "parquet", file: "orders.parquet"},
	{name: "CopyNestedJSON", table: "orders_json", format: "parquet", file: "orders.parquet"},
	{name: "CopyWideCSV", table: "wide_csv", format: "parquet", file: "wide.parquet"},
	{name: "PrintCSV", table: "events_parquet", format: "csv", file: "printed.csv", printed: "csv"},
	{name: "PrintJSON", table: "events_parquet", format: "json", file: "printed.jsonl", printed: "jsonl"},
}

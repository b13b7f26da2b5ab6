package main

import (
	"database/sql"
	_ "embed"
	"fmt"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

const database = "shop.duckdb"

var tables = []string{"logs", "users", "products", "orders", "leads", "readings", "events", "rates", "wide"}

//go:embed data.sql
var dataScript string

// generate returns the folder of the tables at a size.
func generate(rows int) (race.Folder, error) {
	data, err := race.NewFolder(fmt.Sprint("workloads-", rows))
	if err != nil {
		return data, err
	}
	return data, data.Generate(database, func(db *sql.DB) error {
		_, err := db.Exec(fmt.Sprintf("SET VARIABLE rows = %d;", rows) + race.Draws + dataScript + wideTable(rows/5))
		for i := 0; i < len(tables) && err == nil; i++ {
			err = data.Export(db, tables[i], tables[i]+".parquet")
		}
		return err
	})
}

// wideTable returns the statement for a table of an id and 25 columns of each of four types.
func wideTable(rows int) string {
	var columns strings.Builder
	for c := range 25 {
		fmt.Fprintf(&columns, `, pick(i * 25 + %[1]d, 0, 100 * (1 + %[1]d)) AS i%[1]d, uniform(i * 25 + %[1]d, 1) AS f%[1]d,
			word(pick(i * 25 + %[1]d, 2, 20 * (1 + %[1]d * %[1]d))) AS s%[1]d, DATE '2026-01-01' + pick(i * 25 + %[1]d, 3, 365)::INTEGER AS d%[1]d`, c)
	}
	return fmt.Sprintf("CREATE TABLE wide AS SELECT i AS id%s FROM range(%d) t(i);", columns.String(), rows)
}

// declare returns the statements that give rddc the tables which some SQL names.
func declare(data race.Folder, sql string) (statements string) {
	for _, table := range tables {
		if !strings.Contains(sql, table) {
			continue
		}
		if statements += data.Declare(table, table+".parquet"); *from == "cached" {
			statements += "CACHE TABLE " + table + ";\n"
		}
	}
	return statements
}

// openDuckDB gives DuckDB the tables in the same form.
func openDuckDB(data race.Folder) (*sql.DB, error) {
	if *from == "cached" {
		return oracle.OpenReadOnly(data.Path(database))
	}
	db, err := oracle.Open("")
	for i := 0; i < len(tables) && err == nil; i++ {
		_, err = db.Exec("CREATE VIEW " + tables[i] + " AS FROM " + oracle.Quote(data.Path(tables[i]+".parquet")))
	}
	return db, err
}

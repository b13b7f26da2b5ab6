package main

import (
	"database/sql"
	"fmt"
	"os"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

const database = "tpch.duckdb"

var tables = strings.Fields("customer lineitem nation orders part partsupp region supplier")

// buildTPCH makes the data as Parquet, unless it is there, and a job for a cluster of the queries.
func buildTPCH(data race.Folder, scale float64, rowGroup int, declarations string) (job string, queries []race.Query, _ error) {
	if err := data.Generate(database, func(db *sql.DB) error {
		_, err := db.Exec(fmt.Sprintf("CALL dbgen(sf = %g)", scale))
		for i := 0; err == nil && i < len(tables); i++ {
			_, err = db.Exec(fmt.Sprintf("COPY %s TO %s (ROW_GROUP_SIZE %d)", tables[i], oracle.Quote(data.Path(tables[i]+".parquet")), rowGroup))
		}
		return err
	}); err != nil {
		return "", nil, err
	}
	db, err := oracle.Open("")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = db.Close() }()
	texts, err := oracle.Texts(db, "SELECT query FROM tpch_queries() ORDER BY query_nr")
	if err != nil {
		return "", nil, err
	}
	for i, row := range texts {
		queries = append(queries, race.Query{Name: fmt.Sprint("Q", i+1), Text: row[0]})
	}
	for _, table := range tables {
		declarations = data.Declare(table, table+".parquet") + declarations
	}
	job = data.Path("cluster")
	if err := os.WriteFile(job+".sql", race.Script(declarations, queries), 0o666); err != nil {
		return "", nil, err
	}
	return job, queries, data.Rddc("", "build", "--cluster", job+".sql", "-o", job, "--cache-dir", data.Path("cache"))
}

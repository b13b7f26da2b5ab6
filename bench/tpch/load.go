package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

// compareLoads has each side store the Parquet files once. The queries that follow check
// what rddc stored.
func (d dataset) compareLoads(declarations string) error {
	parquet, err := d.warmParquet()
	if err != nil {
		return err
	}
	theirs, err := d.loadDuckDB()
	if err != nil {
		return fmt.Errorf("loading DuckDB: %w", err)
	}
	if _, err := d.warmParquet(); err != nil {
		return err
	}
	ours, err := d.Load(cacheDir, declarations)
	if err != nil {
		return fmt.Errorf("loading the cache: %w", err)
	}
	fmt.Printf("load %.0f MB of Parquet: DuckDB %.1f s, rddc %.1f s, ratio %.2f\n",
		parquet/1e6, theirs.Took.Seconds(), ours.Took.Seconds(), theirs.Took.Seconds()/ours.Took.Seconds())
	fmt.Printf("stored: DuckDB %.0f MB, %.2fx the Parquet; rddc %.0f MB, %.2fx\n",
		theirs.Bytes/1e6, theirs.Bytes/parquet, ours.Bytes/1e6, ours.Bytes/parquet)
	return nil
}

// warmParquet reads the files, so that neither side waits for the disk, and returns their size.
func (d dataset) warmParquet() (bytes float64, err error) {
	for _, table := range tables {
		file, err := os.Open(d.Path(table + ".parquet"))
		if err != nil {
			return 0, err
		}
		n, err := io.Copy(io.Discard, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return 0, err
		}
		bytes += float64(n)
	}
	return bytes, nil
}

func (d dataset) loadDuckDB() (load race.Load, err error) {
	const scratch = "load.duckdb"
	script := ""
	for _, table := range tables {
		script += fmt.Sprintf("CREATE TABLE %s AS FROM read_parquet(%s);\n", table, oracle.Quote(d.Path(table+".parquet")))
	}
	db, err := d.Create(scratch)
	if err != nil {
		return load, err
	}
	start := time.Now()
	_, err = db.Exec(script + "CHECKPOINT")
	load.Took = time.Since(start)
	if err = errors.Join(err, db.Close()); err == nil {
		load.Bytes, err = race.Size(d.Path(scratch))
	}
	return load, errors.Join(err, os.Remove(d.Path(scratch)))
}

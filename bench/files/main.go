// Command files times rddc beside DuckDB on scans of files of many shapes, and on writing
// and printing each format, after checking every answer and having DuckDB read every output.
//
// Each case is a whole process of a built job. DuckDB is warm and in this process. Writes
// of the events start from a cached table and from DuckDB's own database file. Only rddc waits
// for the disk. The best time of each counts.
package main

import (
	"database/sql"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	millions = flag.Float64("rows", 2, "how many `millions` of events to generate; there is a small file for each 200")
	runs     = flag.Int("runs", 3, "how often to time each case; 0 only checks the answers")
	only     = flag.String("queries", "", "which cases to run, such as SmallCSV,WriteJSON (default: all)")
	workers  = race.WorkersFlag()
)

const database = "files.duckdb"

func main() { race.Main(run) }

func run() error {
	if *millions < 0.001 || *runs < 0 {
		return errors.New("-rows must be at least 0.001, and -runs at least 0")
	}
	data, err := race.NewFolder(fmt.Sprintf("formats-%g", *millions))
	if err != nil {
		return err
	}
	cases := slices.Clone(scans)
	for _, w := range writes {
		cases = append(cases, w.statement(data))
	}
	picked, err := race.Pick(cases, *only)
	if err != nil {
		return err
	}
	if err := data.Generate(database, func(db *sql.DB) error { return fill(data, db) }); err != nil {
		return err
	}
	db, err := oracle.OpenReadOnly(data.Path(database))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1) // which has the views
	declarations, err := declare(data, db)
	if err != nil {
		return err
	}
	job, err := data.Compile("job", "cache", declarations, picked)
	if err != nil {
		return err
	}
	fmt.Printf("\nFiles, %g million events\n%-15s %10s %10s %7s\n", *millions, "case", "DuckDB ms", "rddc ms", "ratio")
	var score race.Score
	for _, q := range picked {
		if err := compare(data, db, job, q, &score); err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
	}
	if *runs > 0 {
		fmt.Println(score)
	}
	return errors.Join(os.RemoveAll(data.Path("ours")), os.RemoveAll(data.Path("theirs")))
}

func compare(data race.Folder, db *sql.DB, job race.Job, q race.Query, score *race.Score) (err error) {
	theirs, ours := race.DuckDB(db, q), job.Side(q)
	if i := slices.IndexFunc(writes, func(w write) bool { return w.name == q.Name }); i < 0 {
		_, err = job.Check(db, q, *workers)
	} else {
		theirs, ours, err = writes[i].sides(data, db, job)
	}
	if err != nil || *runs == 0 {
		return err
	}
	results, err := race.Turns(*runs, theirs, ours)
	if err == nil {
		fmt.Printf("%-15s %10.1f %10.1f %7.2f\n", q.Name, results[0].Best(), results[1].Best(), score.Add(q.Name, results[0], results[1]))
	}
	return err
}

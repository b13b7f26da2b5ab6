package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

// These are the benchmark's queries. Each gives an item, which is unique, and an amount.
// Join has the paper's range of eight days; JoinYear keeps a tenth of the visits.
var queries = []race.Query{
	{Name: "Selection", Text: "SELECT pageURL AS item, pageRank AS amount FROM rankings WHERE pageRank > 300"},
	{Name: "ByAddress", Text: "SELECT sourceIP AS item, sum(adRevenue) AS amount FROM uservisits GROUP BY sourceIP"},
	{Name: "ByPrefix", Text: "SELECT substr(sourceIP, 1, 7) AS item, sum(adRevenue) AS amount FROM uservisits GROUP BY substr(sourceIP, 1, 7)"},
	{Name: "Join", Text: fmt.Sprintf(join, "2000-01-15", "2000-01-22")},
	{Name: "JoinYear", Text: fmt.Sprintf(join, "2000-01-01", "2000-12-31")},
}

const join = `SELECT sourceIP AS item, avg(pageRank) AS meanRank, sum(adRevenue) AS amount
FROM rankings JOIN uservisits ON pageURL = destURL
WHERE visitDate BETWEEN DATE '%s' AND DATE '%s'
GROUP BY sourceIP ORDER BY amount DESC LIMIT 1`

// isLarge tells the queries whose results grow with the data from the joins, which give one row.
func isLarge(q race.Query) bool { return q.Name != "Join" && q.Name != "JoinYear" }

// timedForm returns the query that is timed. Handing over millions of rows would cost
// each side something else: DuckDB its Go driver, Spark a collect, and rddc formatting.
// So every side computes all the rows and folds them into one, by the same SQL. The fold
// reads both columns of each row, and its maxima need each group's key and finished sum.
func timedForm(q race.Query) race.Query {
	if isLarge(q) {
		q.Text = "SELECT count(*), max(item), max(amount), sum(amount) FROM (" + q.Text + ") AS result"
	}
	return q
}

// inFull returns a query that is not folded, under a name of its own.
func inFull(q race.Query) race.Query { return race.Query{Name: q.Name + "Rows", Text: q.Text} }

const differences = `SELECT got.item, got.amount, want.item, want.amount
FROM (
	SELECT item, max(amount) AS amount, count(*) AS copies
	FROM read_csv(%s, header = true, auto_detect = false, columns = {item: 'VARCHAR', amount: 'DOUBLE'}) GROUP BY item
) got FULL JOIN (%s) want ON got.item = want.item
WHERE (copies = 1 AND abs(got.amount - want.amount) <= 1e-10 * want.amount) IS NOT TRUE LIMIT 1`

// checkInFull has DuckDB compare every row of a large result with its own.
func checkInFull(db *sql.DB, job race.Job, q race.Query) error {
	output, err := job.Output(inFull(q), "csv", *workers)
	if err != nil {
		return err
	}
	file := job.Path + ".csv"
	if err := os.WriteFile(file, output, 0o666); err != nil {
		return err
	}
	wrong, err := oracle.Texts(db, fmt.Sprintf(differences, oracle.Quote(file), q.Text))
	if len(wrong) > 0 {
		err = fmt.Errorf("got %q, want %q once", wrong[0][:2], wrong[0][2:])
	}
	return errors.Join(err, os.Remove(file))
}

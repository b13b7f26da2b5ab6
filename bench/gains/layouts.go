package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	oneMonth = race.Query{Name: "OneMonth", Text: `SELECT count(*), sum(amount), max(customer) FROM orders
WHERE day BETWEEN DATE '2023-06-01' AND DATE '2023-06-30'`}

	largeJoin = race.Query{Name: "LargeJoin", Text: `SELECT c.kind, count(*), sum(o.amount)
FROM orders o JOIN customers c ON c.id = o.customer GROUP BY c.kind ORDER BY c.kind`}

	manyGroups = race.Query{Name: "ManyGroups", Text: `SELECT customer, count(*), sum(amount) AS total
FROM orders GROUP BY customer ORDER BY total DESC, customer LIMIT 10`}
)

// cache returns the statements that cache a table, with the clauses of a layout.
func (b bench) cache(table, layout string) string {
	return b.Declare(table, table+".parquet") + fmt.Sprintf("CACHE TABLE %s %s;\n", table, layout)
}

// cachedJob builds a job that has a cache of its own, so that no layout evicts another.
func (b bench) cachedJob(name, declarations string, queries ...race.Query) (race.Job, error) {
	cacheDir := "cache-" + name
	if *load {
		cost, err := b.Load(cacheDir, declarations)
		if err != nil {
			return race.Job{}, fmt.Errorf("loading %s: %w", name, err)
		}
		fmt.Printf("load %s: %.1f s, %.0f MB\n", name, cost.Took.Seconds(), cost.Bytes/1e6)
	}
	return b.Compile(name, cacheDir, declarations, queries)
}

// pruning asks for one month of sixty, of rows in no order and of rows sorted by day.
func (b bench) pruning() error {
	unsorted, err1 := b.cachedJob("unsorted", b.cache("orders", ""), oneMonth)
	sorted, err2 := b.cachedJob("sorted", b.cache("orders", "SORT BY (day)"), oneMonth)
	unsortedFile, err3 := b.Compile("unsorted-parquet", "cache", b.Declare("orders", "orders.parquet"), []race.Query{oneMonth})
	sortedFile, err4 := b.Compile("sorted-parquet", "cache", b.Declare("orders", "orders-by-day.parquet"), []race.Query{oneMonth})
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return err
	}
	if err := b.compareScans("cached, SORT BY", unsorted, sorted); err != nil {
		return err
	}
	return b.compareScans("Parquet, sorted", unsortedFile, sortedFile)
}

func (b bench) compareScans(title string, without, with race.Job) error {
	if err := b.compare(title, oneMonth, without, with); err != nil {
		return err
	}
	all, err1 := b.rowsScanned(without, oneMonth)
	few, err2 := b.rowsScanned(with, oneMonth)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	printGain("  scanned", "thousand rows", all/1e3, few/1e3)
	return nil
}

// rowsScanned returns how many rows a query's scans did not skip.
func (b bench) rowsScanned(job race.Job, q race.Query) (rows float64, err error) {
	file := b.Path("metrics.json")
	if err := job.Command(q, "csv", "--metrics", file).Run(); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	var metrics struct {
		Queries [1]struct {
			Scans []struct {
				Rows    float64
				Skipped float64 `json:"rows_skipped"`
			}
		}
	}
	if err := json.Unmarshal(text, &metrics); err != nil {
		return 0, err
	}
	for _, scan := range metrics.Queries[0].Scans {
		rows += scan.Rows - scan.Skipped
	}
	if rows <= 0 {
		return 0, fmt.Errorf("%s reports no rows scanned", file)
	}
	return rows, nil
}

// copartitioning joins and groups by customer, which has five orders on average.
func (b bench) copartitioning() error {
	plain, err1 := b.cachedJob("undistributed", b.cache("orders", "")+b.cache("customers", ""), largeJoin, manyGroups)
	distributed, err2 := b.cachedJob("distributed",
		b.cache("orders", "DISTRIBUTE BY (customer)")+b.cache("customers", "DISTRIBUTE BY (id)"), largeJoin, manyGroups)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if err := b.compare("join with customers, DISTRIBUTE BY", largeJoin, plain, distributed); err != nil {
		return err
	}
	return b.compare("group by customer, DISTRIBUTE BY", manyGroups, plain, distributed)
}

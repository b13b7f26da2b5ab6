package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/bench/internal/race"
)

//go:embed testdata/replan.go
var program []byte

// flagged is the program's Go function, for DuckDB.
const flagged = "CREATE TEMP MACRO flagged(id, perMille) AS id * 7919 % 1000 < perMille"

// The planner has one guess for the filter, whatever it keeps. Products are a twentieth of
// the orders and customers a fifth, so each guess is right for some of these, and shows
// what replanning costs, and wrong for others.
var opaqueJoins = []struct {
	name, table, key string
	perMille         int
}{
	{"FewWithProducts", "products", "product", 1},
	{"FewWithCustomers", "customers", "customer", 1},
	{"MostWithProducts", "products", "product", 990},
	{"MostWithCustomers", "customers", "customer", 990},
}

const opaqueJoin = `SELECT count(*) AS n, sum(o.amount) AS total, sum(t.kind) AS kinds
FROM orders o JOIN %s t ON t.id = o.%s WHERE flagged(o.id, %d)`

// replanning runs one program with the compiler's choice of join sides, and with the runtime's.
func (b bench) replanning() error {
	var queries []race.Query
	for _, j := range opaqueJoins {
		queries = append(queries, race.Query{Name: j.name, Text: fmt.Sprintf(opaqueJoin, j.table, j.key, j.perMille)})
	}
	replanned, err := b.buildProgram(queries)
	if err != nil {
		return err
	}
	static := replanned
	static.Flags = []string{"--static"}
	if _, err := b.db.Exec(flagged); err != nil {
		return err
	}
	for i, j := range opaqueJoins {
		title := fmt.Sprintf("%g%% of orders, join with %s", float64(j.perMille)/10, j.table)
		if err := b.compare(title, queries[i], static, replanned); err != nil {
			return err
		}
	}
	return nil
}

// buildProgram makes a module as a user would, with statistics for the planner.
func (b bench) buildProgram(queries []race.Query) (race.Job, error) {
	job, module := race.Job{Path: b.Path("replan"), CacheDir: b.Path("cache")}, b.Path("module")
	if err := errors.Join(os.RemoveAll(module), b.Rddc("", "init", module)); err != nil {
		return job, err
	}
	declarations, pkg := "", filepath.Join(module, "replan")
	for _, table := range tables {
		declarations += b.cache(table, "")
	}
	if err := errors.Join(
		os.Mkdir(pkg, 0o777),
		os.WriteFile(filepath.Join(pkg, "main.go"), program, 0o666),
		os.WriteFile(filepath.Join(pkg, "queries.sql"), race.Script(declarations, queries), 0o666),
	); err != nil {
		return job, err
	}
	if err := b.Rddc(module, "analyze", "./replan"); err != nil {
		return job, err
	}
	return job, b.Rddc(module, "build", "./replan", "-o", job.Path)
}

package compiler

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/compiler/sql"
	"github.com/rddc/rddc/ir"
)

// The rules here fire only for large tables. bench/tpcds and bench/differential check their answers.
const starSchema = `
CREATE TABLE sales (day INT, customer INT, amount INT);
CREATE TABLE days (id INT, year INT, weekday INT);
CREATE TABLE customers (id INT, name VARCHAR, region INT);
CACHE TABLE sales;
`

// starCatalog has five years of sales, and a calendar of two hundred.
type starCatalog struct{ sql.Catalog }

func (starCatalog) Stats(t *ir.Table) *ir.TableStats {
	upTo := func(n float64) ir.FieldStats { return ir.FieldStats{Distinct: n, Min: 1, Max: n} }
	return map[string]*ir.TableStats{
		"sales":     {Rows: 5e6, Fields: []ir.FieldStats{upTo(1825), upTo(50_000), upTo(1000)}},
		"days":      {Rows: 73_000, Fields: []ir.FieldStats{upTo(73_000), upTo(200), upTo(7)}},
		"customers": {Rows: 50_000, Fields: []ir.FieldStats{upTo(50_000), {Distinct: 40_000}, upTo(10)}},
	}[t.Name]
}

var planDetails = regexp.MustCompile(`(?m)^ *(filter|project).*\n|#\d+|(:| \[).*`)

// outline returns a query's joins, aggregates and scans.
func outline(t *testing.T, query string) string {
	unit, err := Compile([]File{{Name: "q.sql", Text: starSchema + query}}, starCatalog{}, "")
	require.NoError(t, err)
	var lines []string
	for line := range strings.Lines(planDetails.ReplaceAllString(ir.FormatPlan(unit.Programs[0].Query.Plan), "")) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "; ")
}

func TestPlansOfLargeTables(t *testing.T) {
	for name, c := range map[string]struct{ query, want string }{
		"a year is a fifth of the sales, so they are not indexed": {
			"SELECT name FROM sales, days d, customers c WHERE day = d.id AND customer = c.id AND year = 3",
			"inner join on customer = id; inner join on day = id; scan sales; scan days; scan customers",
		},
		"names are joined after grouping": {
			"SELECT name, weekday, sum(amount) FROM sales, days d, customers c WHERE day = d.id AND customer = c.id AND region = 1 GROUP BY ALL",
			"aggregate by name, weekday; inner join on customer = id; aggregate by customer, weekday; inner join on day = id; scan sales; scan days; scan customers",
		},
		"a join that multiplies rows is not stored": {
			"WITH pairs AS (SELECT a.customer FROM sales a JOIN sales b USING (customer)) FROM pairs UNION ALL FROM pairs WHERE customer = 1",
			"union; inner join on customer = customer; scan sales; scan sales; inner join on customer = customer; scan sales; scan sales",
		},
		"one that drops them is": {
			"WITH few AS (SELECT amount FROM sales JOIN customers ON customer = id WHERE region = 1) FROM few UNION ALL FROM few",
			"shared few; inner join on customer = id; scan sales; scan customers; union; read few; read few",
		},
		"repeated values are probed once": {
			"SELECT name, region FROM customers EXCEPT SELECT name, region FROM sales JOIN customers ON customer = id",
			"aggregate by name, region; anti join on name IS NOT DISTINCT FROM name AND region IS NOT DISTINCT FROM region; scan customers; " +
				"aggregate by name, region; inner join on customer = id; scan customers; aggregate by customer; scan sales",
		},
	} {
		assert.Equal(t, c.want, outline(t, c.query), name)
	}
}

func TestScrambledJoinOfManyTablesHasNoCrossJoin(t *testing.T) {
	const n = 150
	var tables, links []string
	for i, j := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		if tables = append(tables, fmt.Sprint("customers c", j)); i > 0 {
			links = append(links, fmt.Sprintf("c%d.region = c%d.id", i-1, i))
		}
	}
	plan := outline(t, "SELECT c0.name FROM "+strings.Join(tables, ", ")+" WHERE "+strings.Join(links, " AND "))
	assert.Equal(t, n-1, strings.Count(plan, "inner join on"))
}

// This program is built beside the queries in replanning.go. It takes the flags of a script's job.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"github.com/rddc/rddc/runtime/rdd"
)

// Flagged is true of so many orders in a thousand, which the planner cannot know.
func Flagged(id, perMille int64) bool { return id*7919%1000 < perMille }

func main() {
	query := flag.String("query", "", "the query to run")
	static := flag.Bool("static", false, "keep the compiler's choice of join sides")
	flag.String("format", "", "ignored: the one row is printed as JSON")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		session.Engine().Static = *static
		switch *query {
		case "FewWithProducts":
			return show(FewWithProducts(ctx, session))
		case "FewWithCustomers":
			return show(FewWithCustomers(ctx, session))
		case "MostWithProducts":
			return show(MostWithProducts(ctx, session))
		case "MostWithCustomers":
			return show(MostWithCustomers(ctx, session))
		}
		return fmt.Errorf("no query %q", *query)
	})
}

func show[Row any](rows []Row, err error) error {
	for i := 0; err == nil && i < len(rows); i++ {
		err = json.NewEncoder(os.Stdout).Encode(rows[i])
	}
	return err
}

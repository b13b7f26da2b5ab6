// Streamsql watches a folder for CSV files of payments, with the columns customer, paid and
// cents. SQL joins each batch with a table of customers. Every half hour of the payments' own
// time, it writes what each country has paid in the last hour.
//
//	rddc run ./examples/streamsql --input in --output hourly --checkpoint progress
package main

//go:generate go run ../../cmd/rddc generate

import (
	"context"
	"flag"
	"log"
	"time"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/stream"
)

// Params say where the stream reads and writes.
type Params struct {
	Stream        stream.Options
	Input, Output string
}

// Hourly returns the number of payments that came too late, if it ever ends.
var Hourly = rdd.NewJob(func(c *rdd.Ctx, p Params) (late int64, err error) {
	s := stream.New(c, p.Stream)
	payments := stream.Watch(s, "payments", stream.Folder{Path: p.Input, Pattern: "*.csv"}, func(c *rdd.Ctx, path string) rdd.Dataset[PaymentsRecord] {
		return csvio.Read[PaymentsRecord](c, path)
	})
	hours := stream.NewWindows[string, int64](s, "hours", stream.WindowOptions{Length: time.Hour, Slide: 30 * time.Minute, Lateness: 5 * time.Minute})
	out := stream.NewOutput(s, "hourly", p.Output)

	err = s.Run(func(*stream.Batch) error {
		events := rdd.Map(WithCountry(c, payments.Rows()), func(row WithCountryRow) stream.Event[string, int64] {
			return stream.Event[string, int64]{Key: row.Country, Time: row.Paid, Value: row.Cents}
		})
		closed := stream.ReduceByWindow(hours, events, func(a, b int64) int64 { return a + b })
		late += hours.Late()
		return stream.Save(out, closed, csvio.Save)
	})
	return late, err
})

func main() {
	var p Params
	flag.StringVar(&p.Input, "input", "", "the `FOLDER` to watch")
	flag.StringVar(&p.Output, "output", "", "the `FOLDER` to write to")
	flag.StringVar(&p.Stream.Checkpoint, "checkpoint", "", "the `FOLDER` that keeps the progress and the open windows")
	flag.BoolVar(&p.Stream.UntilIdle, "until-idle", false, "stop when there are no new files")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		late, err := Hourly.Run(ctx, session, p)
		if late > 0 {
			log.Printf("payments that came too late: %d", late)
		}
		return err
	})
}

// Streamcount keeps a running count of the words in the files that arrive in a folder. Each
// batch writes the totals that it has changed. It can be killed and started again at any time.
//
//	rddc run ./examples/streamcount --input in --output totals --checkpoint progress
package main

//go:generate go run ../../cmd/rddc generate

import (
	"context"
	"flag"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/stream"
)

// Params say where the stream reads and writes.
type Params struct {
	Stream stream.Options
	Input  stream.Folder
	Output string
}

// RunningCount returns the number of distinct words, if it ever ends.
var RunningCount = rdd.NewJob(func(c *rdd.Ctx, p Params) (int64, error) {
	s := stream.New(c, p.Stream)
	lines := stream.Watch(s, "lines", p.Input, rdd.ReadLines)
	totals := stream.NewState[string, int](s, "totals", stream.StateOptions{})
	out := stream.NewOutput(s, "changed totals", p.Output)

	err := s.Run(func(*stream.Batch) error {
		words := rdd.FlatMap(lines.Rows(), strings.FieldsSeq)
		ones := rdd.Map(words, func(w string) rdd.Pair[string, int] { return rdd.KV(w, 1) })
		counts := rdd.ReduceByKey(ones, func(a, b int) int { return a + b })
		changes := stream.UpdateStateByKey(totals, counts, func(_ string, total rdd.Null[int], n int) rdd.Null[int] {
			return rdd.Some(total.Or(0) + n)
		})
		return stream.Save(out, changes.Updated, csvio.Save)
	})
	return totals.Len(), err
})

func main() {
	var p Params
	flag.StringVar(&p.Input.Path, "input", "", "the `FOLDER` to watch")
	flag.StringVar(&p.Output, "output", "", "the `FOLDER` to write to")
	flag.StringVar(&p.Stream.Checkpoint, "checkpoint", "", "the `FOLDER` that keeps the progress and the totals")
	flag.IntVar(&p.Input.MaxFiles, "batch-files", 0, "the most files in a batch (default 1000)")
	flag.BoolVar(&p.Stream.UntilIdle, "until-idle", false, "stop when there are no new files")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		_, err := RunningCount.Run(ctx, session, p)
		return err
	})
}

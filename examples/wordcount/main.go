// Wordcount prints how often each word occurs in some text.
//
//	rddc run ./examples/wordcount --input README.md
package main

//go:generate go run ../../cmd/rddc generate

import (
	"bufio"
	"context"
	"flag"
	"os"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
)

// WordCount counts the words in a file, a folder or a glob.
var WordCount = rdd.NewJob(func(c *rdd.Ctx, path string) ([]rdd.Pair[string, int], error) {
	words := rdd.FlatMap(rdd.ReadLines(c, path), strings.FieldsSeq)
	ones := rdd.Map(words, func(w string) rdd.Pair[string, int] { return rdd.KV(w, 1) })
	return rdd.ReduceByKey(ones, func(a, b int) int { return a + b }).Collect()
})

func main() {
	input := flag.String("input", "", "the text to read: a `FILE`, a folder or a glob")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		counts, err := WordCount.Run(ctx, session, *input)
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(os.Stdout, 1<<16) // keeps its first error for Flush
		for _, count := range counts {
			line := append(append(out.AvailableBuffer(), count.Key...), '\t')
			_, _ = out.Write(append(strconv.AppendInt(line, int64(count.Value), 10), '\n'))
		}
		return out.Flush()
	})
}

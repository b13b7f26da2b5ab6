package rdd

import (
	"context"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/job"
)

// Main is the body of a job's main function. It parses the flags that the program has
// declared together with the job flags, such as --workers, --memory-limit and --table, and
// calls f with a session as they describe. An interrupt ends the context. If f fails, Main
// prints the error and exits with status 1.
//
//	func main() {
//		input := flag.String("input", "", "the `FILE` to read")
//		rdd.Main(func(ctx context.Context, session *rdd.Session) error {
//			counts, err := WordCount.Run(ctx, session, *input)
//			fmt.Println(counts)
//			return err
//		})
//	}
func Main(f func(context.Context, *Session) error) {
	job.Drive(func(ctx context.Context, engine *exec.Engine) error { return f(ctx, &Session{*engine}) })
}

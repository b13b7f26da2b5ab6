package cluster

import (
	"flag"
	"io"
	"slices"

	"github.com/rddc/rddc/runtime/job"
)

// telling returns those of a command line's arguments that may change what the job writes:
// the program's own, and the few of rddc's that choose its queries and their inputs.
func telling(set *flag.FlagSet, args []string) (kept []string) {
	var ours, shadow flag.FlagSet
	new(job.Flags).Register(&ours)
	new(flags).Register(&ours)
	set.VisitAll(func(f *flag.Flag) {
		declare := shadow.Func
		if b, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && b.IsBoolFlag() {
			declare = shadow.BoolFunc
		}
		declare(f.Name, "", func(value string) error {
			if ours.Lookup(f.Name) == nil || f.Name == "query" || f.Name == "p" || f.Name == "table" {
				kept = append(kept, f.Name+"="+value)
			}
			return nil
		})
	})
	shadow.SetOutput(io.Discard)
	_ = shadow.Parse(args) // what it cannot parse stays in Args
	slices.Sort(kept)
	return append(kept, shadow.Args()...)
}

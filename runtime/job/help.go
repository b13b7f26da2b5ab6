package job

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rddc/rddc/runtime/table"
)

// parseFlags reads the command line. It exits if that is wrong, or asks for help.
func (s Script) parseFlags() *Flags {
	flags, set := new(Flags), flag.NewFlagSet(filepath.Base(os.Args[0]), flag.ContinueOnError)
	flags.Register(set)
	registerCluster(set)
	set.SetOutput(io.Discard)
	err := set.Parse(JoinAddress(os.Args[1:]))
	if err == nil && set.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", set.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		s.help(os.Stdout, set)
		os.Exit(0)
	case err != nil:
		fmt.Fprintf(os.Stderr, "%v; see --help\n", err)
		os.Exit(2)
	}
	return flags
}

// help lists the script's queries, their parameters, its tables and the flags.
func (s Script) help(to io.Writer, set *flag.FlagSet) {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	line := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format+"\n", args...) }
	line("Usage: %s [flags]\n\nRuns these queries in order, or the one that --query names.\n\nQueries:", set.Name())
	for _, q := range s.Queries {
		gives := "gives " + strings.Join(q.Columns, ", ")
		if q.Writes {
			gives = "writes files"
		}
		line("  %s", oneLine(strings.TrimSpace(fmt.Sprintf("%s (%s) %s", q.Name, q.Origin, gives))))
		for doc := range strings.Lines(q.Doc) {
			line("      %s", oneLine(doc))
		}
		for _, p := range q.Params {
			line("      -p %s=%s", p.Name, p.Type)
		}
	}
	if len(s.Tables) > 0 {
		line("\nTables:")
	}
	for _, t := range s.Tables {
		switch cached := slices.ContainsFunc(s.Tables, func(v *table.Table) bool { return v.Cached && v.FirstVersion() == t }); {
		case t.First != nil:
		case t.Query != nil:
			line("  %s\tthe cached result of the query at %s", oneLine(t.Name), oneLine(t.Query.Describe().Origin))
		case t.Location == "":
			line("  %s\tneeds --table %[1]s=LOCATION", oneLine(t.Name))
		default:
			line("  %s\t%s at %s%s", oneLine(t.Name), t.Format.Name(), oneLine(t.Location), map[bool]string{true: ", cached"}[cached])
		}
	}
	line("\nFlags:")
	set.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "0", "false"}, f.DefValue) {
			usage += " (default: " + f.DefValue + ")"
		}
		line("  %s\t%s", strings.TrimSpace("--"[:min(len(f.Name), 2)]+f.Name+" "+value), usage)
	})
	_ = w.Flush() // there is nowhere to say so
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

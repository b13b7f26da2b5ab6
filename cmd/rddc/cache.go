package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/job"
)

func cacheCommand() *cobra.Command {
	var flags job.Flags
	withEntries := func(action func(*cobra.Command, []string, cachedir.Dir, []*cachedir.Stored) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			dir, err := flags.Cache().Resolved()
			if err != nil {
				return err
			}
			entries, err := dir.List()
			if err != nil {
				return err
			}
			return action(cmd, args, dir, entries)
		}
	}
	list := &cobra.Command{
		Use:   "list",
		Short: "List the cached tables, the one used last first",
		Args:  cobra.NoArgs,
		RunE:  withEntries(listCache),
	}
	remove := &cobra.Command{
		Use:   "clear [TABLE...]",
		Short: "Delete the cached copies of some tables, or all that rddc has cached",
		RunE:  withEntries(clearCache),
	}
	addJobFlags(list, &flags, "cache-dir", "cache-limit")
	addJobFlags(remove, &flags, "cache-dir")
	cmd := &cobra.Command{
		Use:     "cache",
		Short:   "List or clear the cache",
		Example: "  rddc cache list\n  rddc cache clear visits",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(list, remove)
	return cmd
}

func listCache(cmd *cobra.Command, _ []string, dir cachedir.Dir, entries []*cachedir.Stored) error {
	var text strings.Builder
	var tables []*cachedir.Stored
	text.WriteString("TABLE\tSOURCE\tSIZE\tROWS\tLAST USE\n")
	for _, entry := range entries {
		if entry.Section != cachedir.Tables || !entry.Finished() {
			continue
		}
		name, origin, rows := "(damaged)", "", ""
		if d, ok := job.DescribeCached(entry.Entry); ok {
			name, origin, rows = d.Name, d.Origin, fmt.Sprint(d.Rows)
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\t%s\n", name, origin, entry.Size.Rounded(), rows, entry.Used.Format(time.DateTime))
		tables = append(tables, entry)
	}
	total := cachedir.Total(entries)
	fmt.Fprintf(&text, "\n%s holds %s of at most %s: %s of tables, and %s of jobs, source and profiles.\n", dir.Path,
		total.Rounded(), dir.Bound(total).Rounded(), cachedir.Total(tables).Rounded(), (total - cachedir.Total(tables)).Rounded())
	out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	_, err := io.WriteString(out, text.String())
	return errors.Join(err, out.Flush())
}

func clearCache(cmd *cobra.Command, names []string, _ cachedir.Dir, entries []*cachedir.Stored) (err error) {
	if len(names) > 0 {
		if entries, err = tablesNamed(names, entries); err != nil {
			return err
		}
	}
	var removed []*cachedir.Stored
	for _, entry := range entries {
		switch removeErr := entry.Remove(); {
		case errors.Is(removeErr, cachedir.ErrInUse):
			cmd.PrintErrf("Left %s, which a job is using.\n", entry.Path)
		case removeErr != nil:
			err = errors.Join(err, removeErr)
		default:
			removed = append(removed, entry)
		}
	}
	cmd.PrintErrf("Freed %s.\n", cachedir.Total(removed).Rounded())
	return err
}

// tablesNamed returns the copies of some tables. It refuses a name that has none.
func tablesNamed(names []string, entries []*cachedir.Stored) (copies []*cachedir.Stored, err error) {
	for _, name := range names {
		found := false
		for _, entry := range entries {
			if d, ok := job.DescribeCached(entry.Entry); ok && strings.EqualFold(d.Name, name) {
				if found = true; !slices.Contains(copies, entry) {
					copies = append(copies, entry)
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("the cache has no table %q; see rddc cache list", name)
		}
	}
	return copies, nil
}

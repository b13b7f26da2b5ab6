package compiler

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc"
	"github.com/rddc/rddc/compiler/opt"
	"github.com/rddc/rddc/ir"
)

// derive plans the queries of those of the tables that are the result of one.
func derive(tables []*ir.Table) error {
	for _, t := range tables {
		d := t.Derived
		if d == nil || d.Program != nil {
			continue
		}
		var err error
		if d.Program, err = plan(d.Query); err != nil {
			return err
		}
		for i, output := range d.Query.Outputs {
			t.Fields[i].NotNull = !output.Nullable // the versions of a table share their fields
		}
		identify(t)
	}
	return nil
}

// statsOf returns the function that finds a table's statistics.
func statsOf(t *ir.Table, catalog Catalog) func() *ir.TableStats {
	if t.Derived != nil {
		return sync.OnceValue(func() *ir.TableStats { return opt.ResultStats(t.Derived.Query) })
	}
	return func() *ir.TableStats { return catalog.Stats(t) }
}

// identify works out by what a job tells whether a stored result is that of t's query.
// The meaning comes from the text, which unlike a printed plan leaves nothing out.
func identify(t *ir.Table) {
	d := t.Derived
	meaning := slices.Concat([]string{t.Name, d.Query.Text}, d.Views)
	build := append(ir.FormatStages(d.Program), version())
	for _, read := range d.Query.Tables {
		roots := []*ir.Table{read.FirstVersion()}
		if read.Derived != nil {
			roots, meaning, build = read.Derived.Roots, append(meaning, read.Derived.Meaning), append(build, read.Derived.Build)
		}
		for _, root := range roots {
			if !slices.Contains(d.Roots, root) {
				d.Roots = append(d.Roots, root)
			}
		}
		build = append(build, fmt.Sprint(read.Cached, read.DistributeBy, read.SortBy))
	}
	d.Meaning, d.Build = digest(meaning), digest(build)
}

func digest(texts []string) string {
	return fmt.Sprintf("%x", xxh3.HashString128(fmt.Sprintf("%q", texts)).Bytes())
}

// version stands for this very compiler and runtime.
var version = sync.OnceValue(func() string {
	var sums []string
	for path, text := range rddc.Source() {
		if strings.HasSuffix(path, ".go") { // a checkout may have changed the ends of their lines
			sums = append(sums, fmt.Sprint(path, xxh3.Hash(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))))
		}
	}
	slices.Sort(sums)
	return digest(sums)
})

package output

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/publish"
	"github.com/rddc/rddc/runtime/table"
)

// replaced returns those of a folder's files that give way to the rows of the written
// folders. If written is nil, no rows are known yet, and it only looks for reasons to refuse.
func (t *Target) replaced(existing []string, written map[string]bool) (replaced []string, err error) {
	var keys []table.Field
	for _, s := range t.Static {
		keys = append(keys, s.Field)
	}
	for _, i := range t.Keys() {
		keys = append(keys, t.Fields[i])
	}
	within := hive.Folder(t.staticLevels())
	for _, name := range existing {
		levels, alike := respell(hive.Levels(name), keys)
		if t.Table == nil && len(levels) < strings.Count(name, "/") {
			return nil, fmt.Errorf("the folder holds %q, which is in a folder that is no partition; choose another path", name)
		}
		if alike && hive.Folder(levels[:len(t.Static)]) != within {
			continue
		}
		rewritten := alike && (len(t.Keys()) == 0 || written[hive.Folder(levels)])
		switch {
		case t.Mode == Replace && !publish.IsPart(name):
			return nil, fmt.Errorf("the folder holds %q, which rddc did not write; choose another path, or say overwrite to replace its %s files", name, t.Format.Name())
		case t.Table == nil && t.Mode != Replace && !publish.IsPart(name) && FormatOf(name) != t.Format.Name():
			return nil, fmt.Errorf("the folder holds %q, which is not a %s file; remove it, or choose another path", name, t.Format.Name())
		case t.Mode == Overwrite && t.Table == nil, t.Mode != Append && rewritten:
			replaced = append(replaced, name)
		case !alike:
			return nil, fmt.Errorf("the folder holds %q, which is partitioned otherwise than the new rows; %s", name, t.advice())
		case t.Mode == Overwrite:
			replaced = append(replaced, name)
		case t.Mode == Replace && written != nil:
			return nil, fmt.Errorf("the folder holds the partition %s, for which there are no new rows; say overwrite to remove it, or overwrite_partitions to keep it", path.Dir(name))
		case t.Mode != Replace && t.Table == nil && FormatOf(name) != t.Format.Name() && (t.Mode == Append || written != nil):
			return nil, fmt.Errorf("the folder holds %q, which cannot be read together with %s files; say overwrite to replace all", name, t.Format.Name())
		}
	}
	return replaced, nil
}

func (t *Target) advice() string {
	if t.Table == nil {
		return "say overwrite to replace all, or choose another path"
	}
	return "declare the table's folders with PARTITIONED BY"
}

// respell spells the levels as rddc would, so that month=01 is the partition month=1. It
// reports whether they are those of the keys.
func respell(levels []hive.Level, keys []table.Field) (_ []hive.Level, alike bool) {
	if !slices.EqualFunc(levels, keys, func(l hive.Level, f table.Field) bool { return strings.EqualFold(l.Key, f.Name) }) {
		return levels, false
	}
	for i, field := range keys {
		if v, err := levels[i].Vector(field); err == nil {
			levels[i] = levelAt(field, &v, 0)
		}
	}
	return levels, true
}

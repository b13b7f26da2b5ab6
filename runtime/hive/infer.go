package hive

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Option is the option of every table that, set to false, makes folders mere folders.
const Option = "hive_partitioning"

// CheckOption is Format.Check, and also knows Option.
func CheckOption(format table.Format, option, text string) error {
	if option != Option {
		return format.Check(option, text)
	}
	if _, err := value.ParseBool(text); err != nil {
		return fmt.Errorf("%s must be 'true' or 'false', not %q", option, text)
	}
	return nil
}

// A key is what all files of a table have a level for.
type key struct {
	name   string
	depth  int     // among the keys, from 1
	levels []Level // of each file
}

// keysOf returns the keys of some files, and the options that are for their format.
func keysOf(files []table.File, options table.Options) (keys []key, rest table.Options) {
	rest = maps.Clone(options)
	delete(rest, Option)
	if on, _ := value.ParseBool(cmp.Or(options[Option], "true")); !on {
		return nil, rest
	}
	for i, file := range files {
		for _, level := range Levels(file.Path) {
			at := slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.name, level.Key) })
			if at < 0 && i == 0 {
				at, keys = len(keys), append(keys, key{name: level.Key})
			}
			if at >= 0 {
				keys[at].levels = append(keys[at].levels[:i], level) // the deeper of two counts
			}
		}
		if keys = slices.DeleteFunc(keys, func(k key) bool { return len(k.levels) <= i }); len(keys) == 0 {
			break
		}
	}
	for i := range keys {
		keys[i].depth = i + 1
	}
	return keys, rest
}

// Infer is Format.Infer, with a field for each key. As in DuckDB those come last and by
// name, unless the files have a column of that name too.
func Infer(ctx context.Context, format table.Format, files []table.File, options table.Options) ([]table.Field, error) {
	keys, options := keysOf(files, options)
	fields, err := format.Infer(ctx, files, options)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(keys, func(a, b key) int { return strings.Compare(a.name, b.name) })
	for _, k := range keys {
		field := table.Field{Name: k.name, Type: k.inferType(), Level: k.depth}
		if i := fieldNamed(fields, k.name); i >= 0 {
			field.Name = fields[i].Name
			fields[i] = field
		} else {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

func fieldNamed(fields []table.Field, name string) int {
	return slices.IndexFunc(fields, func(f table.Field) bool { return strings.EqualFold(f.Name, name) })
}

// inferType returns the first type in which every value has its plainest spelling, so that
// month=01 keeps its zero.
func (k key) inferType() value.Type {
	for _, kind := range []value.Kind{value.BigInt, value.Date, value.Timestamp} {
		t, fitting := value.Type{Kind: kind}, 0
		misfit := func(l Level) bool {
			if l.Null || l.Text == "NULL" {
				return false
			}
			n, err := value.ParseLayoutInt(l.Text, t)
			fitting++
			return err != nil || string(value.AppendInt(nil, n, t)) != l.Text
		}
		if !slices.ContainsFunc(k.levels, misfit) && fitting > 0 {
			return t
		}
	}
	return value.Type{Kind: value.Varchar}
}

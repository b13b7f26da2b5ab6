package sql

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/output"
	"github.com/rddc/rddc/runtime/storage"
)

// A statement sees what those before it have written. Their files do not exist while the
// script is compiled, so a table that declares no columns gets those that were written.

// wrote notes the effects of a statement that writes.
func (s *script) wrote(q *ir.Query) {
	w := q.Write
	changes := func(t *ir.Table) bool {
		return w.Into != nil && t.FirstVersion() == w.Into.FirstVersion() || within(t.Location, w.Location) || within(w.Location, t.Location)
	}
	for _, t := range s.Tables {
		t.Written = t.Written || w.Into != nil && t.FirstVersion() == w.Into.FirstVersion()
	}
	maps.DeleteFunc(s.files, func(_ string, t *ir.Table) bool { return changes(t) })
	s.writes = append(s.writes, w)
	s.outdateSnapshots(changes, q.Origin)
}

func names(location string) []string {
	return strings.Split(strings.TrimSuffix(filepath.ToSlash(storage.Absolute(location)), "/"), "/")
}

// within reports whether the files of one location may be among those of another.
func within(inner, outer string) bool {
	in, out := names(inner), names(outer)
	if i := slices.Index(out, "**"); i >= 0 {
		out = out[:i]
	}
	return inner != "" && outer != "" && len(in) >= len(out) && slices.EqualFunc(in[:len(out)], out, func(name, pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched || name == pattern
	})
}

// lastWrite returns the latest write that a location has files of, and whether it can have
// no others.
func (s *script) lastWrite(location string) (w *ir.Write, alone bool) {
	for _, w := range slices.Backward(s.writes) {
		if inside := within(location, w.Location); inside || within(w.Location, location) {
			return w, inside && (w.Mode == output.Replace || w.Mode == output.Overwrite || w.Into != nil)
		}
	}
	return nil, false
}

// describeWritten gives t the columns of a write, and the options by which to read them.
func describeWritten(t *ir.Table, w *ir.Write) {
	fields, options := w.Declared, w.DeclaredOptions
	if w.Into != nil {
		fields = w.Into.Fields
	}
	var keys []int
	for i, field := range fields {
		if field.NotNull = false; field.Level == 0 {
			t.Fields = append(t.Fields, field)
		} else if t.Options[hive.Option] != "false" {
			keys = append(keys, i)
		}
	}
	slices.SortFunc(keys, func(a, b int) int { return strings.Compare(fields[a].Name, fields[b].Name) })
	for _, i := range keys {
		t.Fields = append(t.Fields, fields[i])
	}
	options = options.Without("compression")
	maps.DeleteFunc(options, func(name, value string) bool { return t.Format.Check(name, value) != nil })
	maps.Copy(options, t.Options)
	t.Options, t.Written, t.Inferred = options, true, false
}

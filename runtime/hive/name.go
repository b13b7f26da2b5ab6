// Package hive reads tables whose folders are named key=value, as Hive, Spark and DuckDB
// partition them. It serves every format, and none of them knows of it.
package hive

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

const nullName = "__HIVE_DEFAULT_PARTITION__"

// A Level is the name of one folder.
type Level struct {
	Key, Text string
	Null      bool
}

// String returns the name. It holds nothing that any system takes for more than a name.
func (l Level) String() string {
	key, text := escape(l.Key), escape(l.Text)
	if key[0] == '.' { // or readers would pass over it
		key = "%2E" + key[1:]
	}
	switch {
	case l.Null:
		text = nullName
	case text == nullName:
		text = "%5F" + text[1:]
	case strings.HasSuffix(text, "."): // which Windows drops
		text = text[:len(text)-1] + "%2E"
	}
	return key + "=" + text
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func unescape(name string) string {
	if text, err := url.PathUnescape(name); err == nil {
		return text
	}
	return name
}

// Levels returns the key=value folders in the path of a file, from the top down.
func Levels(path string) (levels []Level) {
	path = filepath.ToSlash(path)
	for name := range strings.SplitSeq(path[:max(0, strings.LastIndexByte(path, '/'))], "/") {
		if key, text, found := strings.Cut(name, "="); found && key != "" {
			levels = append(levels, Level{Key: unescape(key), Text: unescape(text), Null: text == nullName})
		}
	}
	return levels
}

// Folder returns the path of some levels, with slashes.
func Folder(levels []Level) string {
	names := make([]string, len(levels))
	for i, level := range levels {
		names[i] = level.String()
	}
	return strings.Join(names, "/")
}

// isNull also knows the names that other writers give to a NULL that is not text.
func (l Level) isNull(t value.Type) bool {
	return l.Null || t.Layout() != value.Strings && (l.Text == "" || strings.EqualFold(l.Text, "null"))
}

// Vector returns the level's value as one row of a field.
func (l Level) Vector(field table.Field) (v column.Vector, err error) {
	var (
		n int64
		f float64
		w value.Int128
		s string
	)
	t := field.Type
	if l.isNull(t) {
		if v.Nulls, v.AllNull = []bool{true}, true; field.NotNull {
			return v, fmt.Errorf("column %q is NOT NULL, but the folder stands for NULL", field.Name)
		}
	} else if _, err := value.ParseExact(l.Text, t); err != nil {
		return v, fmt.Errorf("column %q: %q is not a value of type %s", field.Name, l.Text, t)
	}
	switch t.Layout() { // only a NULL can fail now, and it is left zero
	case value.Ints:
		n, _ = value.ParseLayoutInt(l.Text, t)
		v.Ints, v.Bounded, v.Min, v.Max = []int64{n}, true, n, n
	case value.Floats:
		f, _ = value.ParseFloat(l.Text, t)
		v.Floats = []float64{f}
	case value.Wides:
		w, _ = value.ParseLayoutWide(l.Text, t)
		v.Wides = []value.Int128{w}
	default:
		if !v.AllNull {
			s, _ = value.ParseLayoutString(l.Text, t)
		}
		v.Strings.Append(s)
		v.Bounded, v.Low, v.High = true, s, s
	}
	return v, nil
}

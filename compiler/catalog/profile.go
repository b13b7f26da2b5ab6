// Package catalog tells the compiler the columns and statistics of tables, from
// their data or from a file that was made from it.
package catalog

import (
	"fmt"
	"slices"

	"github.com/rddc/rddc/ir"
	_ "github.com/rddc/rddc/runtime/format/charset" // the compiler checks the option encoding, and samples such files
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/format/jsonl"
	"github.com/rddc/rddc/runtime/format/parquet"
	"github.com/rddc/rddc/runtime/format/text"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// formats is the part that every catalog has.
type formats struct{}

// Format returns the format that USING calls by the name.
func (formats) Format(name string) (table.Format, bool) {
	for _, format := range []table.Format{csv.Format, jsonl.Format, parquet.Format, text.Format} {
		if format.Name() == name {
			return format, true
		}
	}
	return nil, false
}

// OutputFormat returns the format that COPY calls by the name.
func (formats) OutputFormat(name string) (table.OutputFormat, bool) {
	for _, format := range []table.OutputFormat{csv.Output, jsonl.Output, parquet.Output, text.Output} {
		if format.Name() == name {
			return format, true
		}
	}
	return nil, false
}

// A profile is what is known of one table, as files store it.
type profile struct {
	Rows    float64         `json:"rows"`
	Columns []columnProfile `json:"columns"`
}

type columnProfile struct {
	Name        string   `json:"name"`
	Type        typeName `json:"type"`
	NotNull     bool     `json:"not_null,omitempty"`
	Level       int      `json:"level,omitempty"`
	Unsupported string   `json:"unsupported,omitempty"`

	Distinct float64 `json:"distinct,omitempty"`
	Nulls    float64 `json:"nulls,omitempty"`
	Min      float64 `json:"min,omitempty"`
	Max      float64 `json:"max,omitempty"`
	Ascends  bool    `json:"ascends,omitempty"`
}

func newProfile(fields []table.Field) *profile {
	p := &profile{}
	for _, f := range fields {
		p.Columns = append(p.Columns, columnProfile{Name: f.Name, Type: typeName(f.Type), NotNull: f.NotNull, Level: f.Level, Unsupported: f.Unsupported})
	}
	return p
}

func (p *profile) fields() (fields []table.Field) {
	for _, c := range p.Columns {
		fields = append(fields, table.Field{Name: c.Name, Type: value.Type(c.Type), NotNull: c.NotNull, Level: c.Level, Unsupported: c.Unsupported})
	}
	return fields
}

// stats matches columns by name, because the declaration may have changed since.
func (p *profile) stats(t *ir.Table) *ir.TableStats {
	if p == nil {
		return nil
	}
	stats := &ir.TableStats{Rows: p.Rows, Fields: make([]ir.FieldStats, len(t.Fields))}
	for i, f := range t.Fields {
		if at := slices.IndexFunc(p.Columns, func(c columnProfile) bool { return c.Name == f.Name && c.Type == typeName(f.Type) }); at >= 0 {
			c := p.Columns[at]
			stats.Fields[i] = ir.FieldStats{Distinct: c.Distinct, Nulls: c.Nulls, Min: c.Min, Max: c.Max, Ascends: c.Ascends}
		}
	}
	return stats
}

// A typeName is a type that is stored as SQL spells it.
type typeName value.Type

func (t typeName) MarshalText() ([]byte, error) { return []byte(value.Type(t).String()), nil }

func (t *typeName) UnmarshalText(text []byte) error {
	parsed, err := value.ParseType(string(text))
	if err != nil {
		return fmt.Errorf("unknown type %q", text)
	}
	*t = typeName(parsed)
	return nil
}

package sql

import (
	"context"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/output"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// A Surveyor is a Catalog that can look at the files of a location.
type Surveyor interface {
	// FirstFile returns the path of the first, or "".
	FirstFile(location string) string
}

const formatsHint = "the formats are csv, json, parquet and text"

func checkLocation(location lex.Token) string {
	if scheme := storage.Scheme(location.Text); scheme != "" && scheme != "s3" {
		panic(location.Unsupported("a location at " + scheme + "://").WithHint("name a local path, or one that begins with s3://"))
	}
	if location.Text == "" {
		panic(location.Errorf("the location is empty"))
	}
	if bucket, _, _ := strings.Cut(strings.TrimPrefix(location.Text, "s3://"), "/"); storage.Scheme(location.Text) != "" && strings.Contains(bucket, ":") {
		panic(location.Errorf("a location cannot hold credentials or a port").WithHint("set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"))
	}
	return location.Text
}

// locate sets t's location, and what its name implies.
func (s *script) locate(t *ir.Table, location lex.Token) {
	if t.Location = checkLocation(location); s.interactive && storage.IsStdin(t.Location) {
		panic(location.Errorf("the shell reads statements from standard input, and no table").WithHint("use rddc run"))
	}
	if t.Format == nil {
		t.Format = s.format(location, s.formatAt(location))
	}
	if output.Extension(t.Location) == ".tsv" && t.Format.Name() == "csv" {
		setOption(t, location, "delimiter", "\t")
	}
}

// formatAt goes by the location's name, or else by what is written there or is there now.
func (s *script) formatAt(location lex.Token) string {
	name := output.FormatOf(location.Text)
	if w, _ := s.lastWrite(location.Text); name == "" && w != nil {
		return w.Format.Name()
	}
	if surveyor, ok := s.catalog.(Surveyor); ok && name == "" {
		name = output.FormatOf(surveyor.FirstFile(location.Text))
	}
	if name == "" || name == "text" { // DuckDB would take a .txt for CSV
		panic(location.Errorf("cannot tell the format of '%s' from its name", location.Text).
			WithHint("declare the table with USING csv, json, parquet or text"))
	}
	return name
}

// partition notes that the named fields are in the names of folders.
func partition(t *ir.Table, columns []lex.Token) {
	var fields []int
	for _, column := range columns {
		i := keyField(&t.Table, column, fields)
		if fields = append(fields, i); t.Fields[i].Type.IsNested() {
			panic(column.Errorf("column %q is a %s, which cannot name a folder", column.Text, t.Fields[i].Type))
		}
		t.Fields[i].Level = len(fields)
	}
}

func (s *script) format(at lex.Token, name string) table.Format {
	format, ok := s.catalog.Format(name)
	if !ok {
		panic(at.Unsupported("the format " + name).WithHint(formatsHint))
	}
	return format
}

func setOption(t *ir.Table, at lex.Token, name, value string) {
	if t.Format == nil {
		panic(at.Errorf("options need a format").WithHint("add USING csv, json, parquet or text"))
	}
	if err := hive.CheckOption(t.Format, name, value); err != nil {
		panic(at.Errorf("%v", err))
	}
	if t.Options == nil {
		t.Options = table.Options{}
	}
	t.Options[name] = value
}

func (s *script) infer(t *ir.Table, at lex.Token) {
	w, alone := s.lastWrite(t.Location)
	written := w != nil && w.Format.Name() == t.Format.Name()
	var err error
	if !written || !alone {
		t.Inferred = true
		err = s.catalog.Infer(t)
	}
	if written && (alone || err != nil) {
		describeWritten(t, w)
	} else if err != nil && t.Format.Name() == "text" { // whose one column does not depend on the files
		t.Fields, _ = t.Format.Infer(context.Background(), nil, nil)
	} else if err != nil {
		panic(at.Errorf("%v", err))
	}
	if len(t.Fields) == 0 {
		panic(at.Errorf("found no columns in '%s'", t.Location).WithHint("declare them with CREATE TABLE"))
	}
}

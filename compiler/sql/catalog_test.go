package sql

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/table"
)

// schema declares the tables that the tests' queries read.
const schema = `
CREATE TABLE t (a INT, b INT, s VARCHAR);
CREATE TABLE u (a INT, c INT);
CREATE TABLE v (a BIGINT, day DATE);
`

// fakeCatalog finds the same fields in every file, unless its name says otherwise.
type fakeCatalog struct{}

func (fakeCatalog) Format(name string) (table.Format, bool) {
	return fakeFormat{name: name}, name == "csv" || name == "json" || name == "parquet"
}

func (fakeCatalog) OutputFormat(name string) (table.OutputFormat, bool) {
	return fakeOutput{csv.Output, name}, name == "csv" || name == "json" || name == "parquet"
}

type fakeOutput struct {
	table.OutputFormat
	name string
}

func (f fakeOutput) Name() string { return f.name }

func (fakeCatalog) Infer(t *ir.Table) error {
	if strings.Contains(t.Location, "missing") {
		return errors.New(t.Location + ": no files found")
	}
	t.Fields = []table.Field{{Name: "id", Type: ir.BigInt}}
	if strings.Contains(t.Location, "nested") {
		t.Fields = append(t.Fields, table.Field{Name: "tags", Unsupported: "LIST"})
	}
	return nil
}

type fakeFormat struct {
	table.Format
	name string
}

func (f fakeFormat) Name() string { return f.name }

func (f fakeFormat) Check(option, _ string) error {
	if option != "header" && option != "delimiter" {
		return fmt.Errorf("%s has no option %q", f.name, option)
	}
	return nil
}

func bind(text string) (*ir.Script, error) {
	return Bind([]File{{"schema.sql", schema}, {"q.sql", text}}, fakeCatalog{})
}

func mustBind(t *testing.T, text string) *ir.Script {
	t.Helper()
	script, err := bind(text)
	require.NoError(t, err)
	verify(t, script)
	return script
}

// verify checks what the optimiser may assume of every bound query.
func verify(t *testing.T, script *ir.Script) {
	t.Helper()
	for _, q := range script.Queries {
		require.NoError(t, ir.Verify(q.Plan), q.Text)
		given := ir.Gives(q.Plan)
		for _, out := range q.Outputs {
			require.True(t, given.Has(out.Column), q.Text)
			require.NotEqual(t, ir.Unknown, out.Column.T, q.Text)
		}
	}
}

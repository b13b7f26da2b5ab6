package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

func TestTables(t *testing.T) {
	script := mustBind(t, `
		CREATE TABLE IF NOT EXISTS Visits (ip VARCHAR(15) NOT NULL, n INT NULL, cost NUMERIC(12,2), PRIMARY KEY (cost))
			LOCATION 'logs/*.gz' OPTIONS (HEADER false, 'delimiter' = '|') USING CSV;
		CREATE TABLE pages LOCATION 'pages.ndjson.zst';
		CACHE TABLE visits;
		SELECT x.id FROM 'dir/x.TSV.gz', "dir/x.TSV.gz" AS y;`)
	var tables []table.Table
	for _, t := range script.Tables[3:] {
		tables = append(tables, t.Table)
	}
	inferred := []table.Field{{Name: "id", Type: ir.BigInt}}
	assert.Equal(t, []table.Table{
		{
			Name: "Visits", Format: fakeFormat{name: "csv"}, Location: "logs/*.gz", Cached: true,
			Options: table.Options{"header": "false", "delimiter": "|"},
			Fields: []table.Field{
				{Name: "ip", Type: ir.Varchar, NotNull: true},
				{Name: "n", Type: ir.Integer},
				{Name: "cost", Type: value.DecimalOf(12, 2), NotNull: true},
			},
		},
		{Name: "pages", Format: fakeFormat{name: "json"}, Location: "pages.ndjson.zst", Inferred: true, Fields: inferred},
		{
			Name: "dir/x.TSV.gz", Format: fakeFormat{name: "csv"}, Location: "dir/x.TSV.gz", Inferred: true, Fields: inferred,
			Options: table.Options{"delimiter": "\t"},
		},
	}, tables)
	assert.Nil(t, script.Tables[0].Format)
}

func TestAnnotations(t *testing.T) {
	script := mustBind(t, "\uFEFF-- about the file\r\n--name: First :one\r\n-- Says one.\r\n--\r\n-- Really.\r\nSELECT\r\n1 ; ;\r\n\r\nSELECT 2 -- name: no\r\n")
	require.Len(t, script.Queries, 2)
	first, second := script.Queries[0], script.Queries[1]
	assert.Equal(t, []any{"First", ir.One, "Says one.\n\nReally.", "SELECT\r\n1", "q.sql:6"}, []any{first.Name, first.Mode, first.Doc, first.Text, first.Origin.String()})
	assert.Equal(t, []any{"", "SELECT 2", "q.sql:9"}, []any{second.Name, second.Text, second.Origin.String()})
}

func TestParamsAreInSourceOrder(t *testing.T) {
	q := mustBind(t, "SELECT @Since, a + :n FROM v WHERE day >= @since AND a = sqlc.arg(id) LIMIT $most").Queries[0]
	assert.Equal(t, []*ir.Param{
		{Name: "Since", T: ir.Date}, {Name: "n", T: ir.BigInt}, {Name: "id", T: ir.BigInt}, {Name: "most", T: ir.BigInt},
	}, q.Params)
}

func TestErrorsNameTheirFiles(t *testing.T) {
	_, err := Bind([]File{{"a.sql", "SELECT x"}, {"b.sql", "SELECT 1;\nSELECT 'é', y"}}, fakeCatalog{})
	var list diag.List
	require.ErrorAs(t, err, &list)
	require.Len(t, list, 2)
	assert.Equal(t, []any{"a.sql", 1, 8}, []any{list[0].File, list[0].Line, list[0].Column})
	assert.Equal(t, []any{"b.sql", 2, 13}, []any{list[1].File, list[1].Line, list[1].Column})
}

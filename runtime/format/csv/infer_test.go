package csv

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

func TestInferredTypes(t *testing.T) {
	dir := t.TempDir()
	for values, want := range map[string]string{
		"true,FALSE":                       "BOOLEAN",
		"yes,no":                           "VARCHAR",
		"0,1,,-9223372036854775808":        "BIGINT",
		"1,9223372036854775808":            "VARCHAR",
		"1,007":                            "VARCHAR",
		"1.5,00.5":                         "VARCHAR",
		"+4412345":                         "VARCHAR",
		"0x1F":                             "VARCHAR",
		"1,0.5,.097,1e3,NaN":               "DOUBLE",
		"0.5,9007199254740993":             "VARCHAR",
		"12E999":                           "VARCHAR",
		"2026-01-31,2026/2/1":              "DATE",
		"2026-01-31,2026-01-31T10:00:00Z":  "TIMESTAMP",
		"2026-01-31 10:00:00+02:00":        "TIMESTAMP_WITH_TIME_ZONE",
		"10:00:00,23:59:59.5":              "TIME",
		"10:00":                            "VARCHAR",
		"2026-01-31 10:00:00.123456789":    "VARCHAR",
		"1-2-3":                            "VARCHAR",
		"1234 5 6":                         "VARCHAR",
		"2026-01-31,31/01/2026":            "VARCHAR",
		",":                                "VARCHAR",
		strings.Repeat("1,", 20479) + ".5": "DOUBLE",
	} {
		file := texttest.Write(t, dir, "t", "a\n"+strings.ReplaceAll(values, ",", "\n"))
		fields, err := Format.Infer(t.Context(), []table.File{file}, nil)
		require.NoError(t, err)
		assert.Equal(t, texttest.Fields("a "+want), fields, "%.40s", values)
	}
}

func TestValueAfterTheSample(t *testing.T) {
	for _, c := range [][3]string{
		{"1", "007", "BIGINT"}, {"1", "0.5", "BIGINT"}, {"0.5", "12345678901234567", "DOUBLE"},
		{"2026-01-01", "2026-01-01 10:00:00", "DATE"}, {"true", "y", "BOOLEAN"},
	} {
		texttest.Case{
			Name: c[1], Text: "a\n" + strings.Repeat(c[0]+"\n", 30000) + c[1],
			Error: `t:30002: column "a": "` + c[1] + `" is not a ` + c[2] + ", the type inferred from the first rows; declare",
		}.Check(t, format{scan.Sizes{Batch: 1024}})
	}
}

func TestColumnsMatchByNameAcrossFiles(t *testing.T) {
	dir := t.TempDir()
	one, empty := texttest.Write(t, dir, "1", "a,b\n1,x\n"), texttest.Write(t, dir, "2", "")
	two := texttest.Write(t, dir, "3", "c;A\ntrue;0.5\n")

	tab := &table.Table{Format: Format}
	got, err := texttest.Rows(tab, one, empty, two)
	require.NoError(t, err)
	assert.Equal(t, texttest.Fields("a DOUBLE, b VARCHAR, c BOOLEAN"), tab.Fields)
	assert.Equal(t, rows("1|x|∅", "0.5|∅|1"), got)

	_, err = texttest.Rows(tab, one)
	assert.ErrorContains(t, err, `no file has the column "c"`)
	_, err = texttest.Rows(tab, one, two, texttest.Write(t, dir, "4", "a,d\n1,2\n"))
	assert.ErrorContains(t, err, `4:1: column "d" was not there`)
	_, err = texttest.Rows(&table.Table{Format: Format, Fields: texttest.Fields("b VARCHAR")}, one, two)
	assert.ErrorContains(t, err, `3:1: the header has no column "b"`)
}

package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

// The last text is of 1.1 MB in one row, for which writers have dropped the values before it.
const everyType = `SELECT n, n % 2 = 0 AS a, n::TINYINT AS b, n::SMALLINT AS c, n::INTEGER AS d, n::UTINYINT AS e, n::UINTEGER AS f, n::UBIGINT AS g,
	(n / 4)::FLOAT AS h, n / 3 AS i, (n / 4)::DECIMAL(9,2) AS j, (-n)::DECIMAL(18,3) AS k, (-n)::DECIMAL(38,10) AS l,
	DATE '1969-12-30' + n::INTEGER AS m, TIME '12:30:01.5' AS o, TIMESTAMP '1969-12-31 23:59:59.000001' AS p,
	'2026-01-01 01:02:03.123456789'::TIMESTAMP_NS AS q, '2026-01-01 01:02:03+02'::TIMESTAMPTZ AS r, INTERVAL 3 DAY AS s,
	'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID AS t, '\x00\xFF'::BLOB AS u, [n, NULL] AS v, {'x': n, 'y': ['é']} AS w, MAP {'k': n} AS x,
	repeat('x', [3, 1100000, NULL, 2][n]) AS y FROM range(1, 5) r(n)`

func TestDuckDBReadsOurParquet(t *testing.T) {
	dir := t.TempDir()
	compiler, file := filepath.Join(dir, "rddc"), oracle.Quote(filepath.Join(dir, "all.parquet"))
	require.NoError(t, oracle.BuildCompiler(compiler))
	require.NoError(t, race.Command(compiler, "run", "-c", "COPY ("+everyType+") TO "+file, "--cache-dir", dir).Run())
	db, err := oracle.Open("")
	require.NoError(t, err)
	defer func() { assert.NoError(t, db.Close()) }()
	for _, query := range []string{"SELECT column_name, column_type FROM (DESCRIBE FROM %s)", "SELECT md5(coalesce(COLUMNS(*)::VARCHAR, 'none')) FROM %s"} {
		want, err := oracle.Texts(db, fmt.Sprintf(query, "("+everyType+")"))
		require.NoError(t, err)
		got, err := oracle.Texts(db, fmt.Sprintf(query, file))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

//go:build shared

package sql

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sharedFiles(t *testing.T, pattern string) []File {
	paths, err := filepath.Glob(filepath.Join(os.Getenv("RDDC_SHARED"), "data", pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var files []File
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		files = append(files, File{path, string(text)})
	}
	return files
}

func TestFaultQueriesBind(t *testing.T) {
	for _, tables := range sharedFiles(t, "faults/0[12]*/tables.sql") {
		queries := sharedFiles(t, filepath.Join("faults", filepath.Base(filepath.Dir(tables.Name)), "q*.sql"))
		script, err := Bind(append([]File{tables}, queries...), fakeCatalog{})
		require.NoError(t, err)
		verify(t, script)
	}
}

var (
	logicTable = regexp.MustCompile(`(?m)^CREATE TABLE[^;]*?\)\n\n`)
	logicQuery = regexp.MustCompile(`(?m)^(onlyif .*\n)?(?:skipif .*\n)*query .*\n((?:.+\n)+?)----`)
)

func TestSQLLogicTestQueriesBind(t *testing.T) {
	for _, file := range append(sharedFiles(t, "sqllogictest/*.test"), sharedFiles(t, "sqllogictest/random/*/*.test")...) {
		text := strings.ReplaceAll(file.Text, "\r", "")
		tables := File{"tables.sql", strings.Join(logicTable.FindAllString(text, -1), ";")}
		total := 0
		for _, match := range logicQuery.FindAllStringSubmatch(text, -1) {
			if match[1] != "" {
				continue
			}
			total++
			if script, err := Bind([]File{tables, {"q.sql", match[2]}}, fakeCatalog{}); err == nil {
				verify(t, script)
			} else {
				// SQLite allows an ungrouped column, and DuckDB does not.
				assert.ErrorContains(t, err, "must be in GROUP BY")
			}
		}
		require.NotZero(t, total, file.Name)
	}
}

package rddc_test

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc"
	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/catalog"
	"github.com/rddc/rddc/compiler/dsl"
)

// importsOf returns what a file imports, with the module's own packages as "./folder".
func importsOf(t *testing.T, text []byte) (paths []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	require.NoError(t, err)
	for _, spec := range file.Imports {
		paths = append(paths, strings.Replace(strings.Trim(spec.Path.Value, `"`), rddc.Module, ".", 1))
	}
	return paths
}

// importGraph returns the imports of each package, on all platforms together.
func importGraph(t *testing.T) map[string][]string {
	graph := map[string][]string{}
	for name, text := range rddc.Source() {
		require.NotRegexp(t, `_test\.go$|testdata|\.[sc]$`, name)
		if pkg := strings.TrimSuffix("./"+path.Dir(name), "/."); path.Ext(name) == ".go" {
			graph[pkg] = append(graph[pkg], importsOf(t, text)...)
		}
	}
	return graph
}

func within(pkg string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return strings.HasPrefix(pkg+"/", tree+"/") })
}

func TestImportsRunOneWay(t *testing.T) {
	// What each tree may import of the module, beside itself and the runtime.
	layers := map[string][]string{
		"./runtime":        {},
		"./templates":      {},
		"./ir":             {},
		"./compiler/diag":  {},
		"./compiler/sql":   {"./ir", "./compiler/diag"},
		"./compiler/dsl":   {"./ir", "./compiler/diag"},
		"./compiler/opt":   {"./ir"},
		"./compiler/lower": {"./ir"},
		"./codegen":        {"./ir"},
		"./cmd":            {"./compiler"},
	}
	soleImporters := map[string]string{
		"github.com/dave/jennifer": "./codegen/internal/emit",
		"github.com/pingcap":       "./compiler/sql",
		"github.com/parquet-go":    "./runtime/format/parquet ./runtime/rdd/parquetio",
		"golang.org/x/tools":       "./compiler/dsl",
		"github.com/minio":         "./runtime/storage/s3",
		"go.temporal.io":           "./runtime/cluster",
		"github.com/spf13":         "./cmd",
		"hash/maphash":             "nothing",
		"C":                        "nothing",
	}
	for pkg, imports := range importGraph(t) {
		for _, imported := range imports {
			for layer, allowed := range layers {
				if within(pkg, layer) && within(imported, ".") {
					assert.True(t, within(imported, append(allowed, layer, "./runtime")...), "%s imports %s", pkg, imported)
				}
			}
			for library, importer := range soleImporters {
				assert.False(t, within(imported, library) && !within(pkg, strings.Fields(importer)...), "%s imports %s", pkg, imported)
			}
		}
	}
}

func TestS3IsLinkedWhereAScriptNamesIt(t *testing.T) {
	for script, want := range map[string]bool{
		"CREATE TABLE t (n INTEGER) LOCATION 's3://b/t.csv'; -- name: Q :many\nFROM t": true,
		"-- name: Q :exec\nCOPY (SELECT 1) TO 's3://b/t.csv'":                          true,
		"-- name: Q :exec\nCOPY (SELECT 's3://b') TO 't.csv'":                          false,
	} {
		files := []compiler.File{{Text: strings.Replace(script, "; ", ";\n", 1)}}
		unit, err := compiler.Compile(files, new(catalog.Recorded), "")
		require.NoError(t, err)
		job, err := unit.Job()
		require.NoError(t, err)
		assert.Equal(t, want, job["s3.go"] != nil, script)
		functions, err := compiler.CompilePackage("p", new(dsl.Package), files, new(catalog.Recorded))
		require.NoError(t, err)
		assert.Equal(t, want, slices.Contains(importsOf(t, functions.Source), "./runtime/storage/s3"), script)
	}
}

func TestEncodingsAreLinkedWhereAScriptNamesOne(t *testing.T) {
	for options, want := range map[string]bool{"encoding 'shift_jis'": true, "header 'false'": false} {
		files := []compiler.File{{Text: "CREATE TABLE t (n INTEGER) USING csv OPTIONS (" + options + ") LOCATION 't';\n-- name: Q :many\nFROM t"}}
		unit, err := compiler.Compile(files, new(catalog.Recorded), "")
		require.NoError(t, err)
		job, err := unit.Job()
		require.NoError(t, err)
		reusable, _, err := unit.ReusableJob("rddc")
		require.NoError(t, err)
		functions, err := compiler.CompilePackage("p", new(dsl.Package), files, new(catalog.Recorded))
		require.NoError(t, err)
		for _, source := range [][]byte{job[compiler.JobFile], reusable[compiler.JobFile], functions.Source} {
			assert.Equal(t, want, slices.Contains(importsOf(t, source), "./runtime/format/charset"), options)
		}
	}
}

func TestJobLinksOnlyItsFormats(t *testing.T) {
	graph := importGraph(t)
	packages := map[string]string{"csv": "./runtime/format/csv", "json": "./runtime/format/jsonl", "parquet": "./runtime/format/parquet"}
	for format := range packages {
		script := "CREATE TABLE t (n INTEGER) USING " + format + " LOCATION 't'; CACHE TABLE t;\n-- name: Q :many\nSELECT n FROM t"
		unit, err := compiler.Compile([]compiler.File{{Text: script}}, new(catalog.Recorded), "")
		require.NoError(t, err)
		job, err := unit.Job()
		require.NoError(t, err)
		reusable, _, err := unit.ReusableJob("rddc")
		require.NoError(t, err)
		assert.NotContains(t, importsOf(t, reusable[compiler.JobFile]), packages[format], "a loader reads a cached table")
		functions, err := compiler.CompilePackage("p", new(dsl.Package), []compiler.File{{Text: script}}, new(catalog.Recorded))
		require.NoError(t, err)

		linked := map[string]bool{}
		for pending := slices.Concat(importsOf(t, job[compiler.JobFile]), importsOf(t, functions.Source), []string{"./runtime/job/report", "./runtime/job/profile"}); len(pending) > 0; pending = pending[1:] {
			if !linked[pending[0]] {
				linked[pending[0]], pending = true, append(pending, graph[pending[0]]...)
			}
		}
		for other, pkg := range packages {
			assert.Equal(t, other == format, linked[pkg], "%s in a job that reads %s", pkg, format)
		}
		for pkg := range linked {
			assert.False(t, within(pkg, ".") && !within(pkg, "./runtime") || within(pkg, "testing", "net/http", "html/template", "text/template"), "a job links %s", pkg)
			assert.False(t, within(pkg, "./runtime/output", "./runtime/internal/publish", "golang.org/x/text"), "a job that only reads UTF-8 links %s", pkg)
		}
	}
}

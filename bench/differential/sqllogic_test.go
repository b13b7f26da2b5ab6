//go:build shared

package differential

import (
	"crypto/md5"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/oracle"
)

var perFile = flag.Int("sqllogic", 20, "how many queries to take from each sqllogictest file; 0 for all")

// A record is one query of a sqllogictest file.
type record struct {
	types, sort, sql string
	want             []string
}

// TestSQLLogic runs those of SQLite's queries that DuckDB answers as SQLite does.
func TestSQLLogic(t *testing.T) {
	root := filepath.Join(os.Getenv("RDDC_SHARED"), "data", "sqllogictest")
	selects, _ := filepath.Glob(filepath.Join(root, "*.test"))
	random, _ := filepath.Glob(filepath.Join(root, "random", "*", "*.test"))
	require.NotEmpty(t, selects)
	for _, path := range slices.Concat(selects, random) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".test"), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			statements, records := parseRecords(string(text))
			if slices.Contains(selects, path) { // they count on SQLite's division
				for i := range records {
					records[i].sql = strings.ReplaceAll(records[i].sql, "/", "//")
				}
			}
			rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
			if *perFile > 0 {
				records = records[:min(*perFile, len(records))]
			}
			runRecords(t, statements, records)
		})
	}
}

func runRecords(t *testing.T, statements []string, records []record) {
	db, w := setUp(t)
	for _, statement := range statements {
		_, err := db.Exec(statement)
		require.NoError(t, err)
	}
	w.Schema = exportTables(t, db, w.Dir)
	all := len(records)
	records = slices.DeleteFunc(records, func(r record) bool {
		answer, err := oracle.Ask(db, r.sql)
		return err != nil || r.check(answer.Rows) != nil
	})
	for batch := range slices.Chunk(records, jobSize(records)) {
		var texts []string
		for _, r := range batch {
			texts = append(texts, r.sql)
		}
		programs := w.Compile(texts)
		for i, result := range oracle.RunAll(programs, 2, make([][]string, len(programs))) {
			out, err := result.Out, result.Err
			var rows [][]string
			if err == nil {
				rows, err = oracle.ParseJSONL(out)
			}
			if err == nil {
				err = batch[i].check(rows)
			}
			if err != nil {
				t.Errorf("%s;\n%.1500v", batch[i].sql, err)
			}
		}
		oracle.Discard(programs)
	}
	t.Logf("%d queries; %d more are left out, as DuckDB does not give SQLite's answer", len(records), all-len(records))
}

// jobSize puts more short queries in a job, since linking it would else cost more than compiling them.
func jobSize(records []record) int {
	size := 1
	for _, r := range records {
		size += len(r.sql)
	}
	return max(queriesPerJob/2, 60_000*len(records)/size)
}

// exportTables writes each table to a file, and returns rddc's declarations.
func exportTables(t *testing.T, db *sql.DB, dir string) (schema string) {
	names, err := oracle.Texts(db, "SHOW TABLES")
	require.NoError(t, err)
	for _, name := range names {
		path := oracle.Quote(filepath.Join(dir, name[0]+".parquet"))
		_, err := db.Exec("COPY " + name[0] + " TO " + path)
		require.NoError(t, err)
		schema += "CREATE TABLE " + name[0] + " LOCATION " + path + ";\n"
	}
	return schema
}

var (
	commentLine = regexp.MustCompile(`(?m)^#.*\n`)
	blankLines  = regexp.MustCompile(`\n\s*\n`)
)

func parseRecords(text string) (statements []string, records []record) {
	text = commentLine.ReplaceAllString(strings.ReplaceAll(text, "\r", ""), "")
	for _, block := range blankLines.Split(strings.TrimSpace(text), -1) {
		for strings.HasPrefix(block, "skipif") { // none names rddc, nor does any onlyif
			_, block, _ = strings.Cut(block, "\n")
		}
		head, body, _ := strings.Cut(block, "\n")
		switch words := append(strings.Fields(head), "nosort"); words[0] {
		case "statement":
			statements = append(statements, body)
		case "query":
			query, want, _ := strings.Cut(body, "\n----")
			records = append(records, record{words[1], words[2], query, strings.FieldsFunc(want, func(r rune) bool { return r == '\n' })})
		}
	}
	return statements, records
}

func (r record) check(rows [][]string) error {
	for _, row := range rows {
		if len(row) != len(r.types) {
			return fmt.Errorf("got %d columns, want %d", len(row), len(r.types))
		}
		for i, value := range row {
			row[i] = render(value, r.types[i])
		}
	}
	if r.sort == "rowsort" {
		slices.SortFunc(rows, slices.Compare)
	}
	got := slices.Concat(rows...)
	if r.sort == "valuesort" {
		slices.Sort(got)
	}
	hashed := fmt.Sprintf("%d values hashing to %x", len(got), md5.Sum([]byte(strings.Join(got, "\n")+"\n")))
	if !slices.Equal(got, r.want) && !slices.Equal([]string{hashed}, r.want) {
		return fmt.Errorf("got %q, want %q", got, r.want)
	}
	return nil
}

// render covers the two column types that the files use.
func render(value string, columnType byte) string {
	switch {
	case value == oracle.Null:
		return "NULL"
	case columnType == 'I':
		f, _ := strconv.ParseFloat(value, 64)
		return fmt.Sprint(int32(int64(f)))
	case value == "":
		return "(empty)"
	}
	return value
}

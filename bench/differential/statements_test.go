//go:build shared

package differential

import (
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// sections cuts a file at the lines that begin with the mark, and names each part by the rest of its line.
func sections(t *testing.T, path, mark string) (names []string, texts map[string]string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	texts = map[string]string{}
	for _, section := range strings.Split(string(text), "\n"+mark)[1:] {
		name, body, _ := strings.Cut(section, "\n")
		names, texts[name] = append(names, name), strings.TrimSpace(body)
	}
	return names, texts
}

// TestEverydayStatements runs the shared statements, which are in Spark's, Hive's and DuckDB's dialects.
func TestEverydayStatements(t *testing.T) {
	titles, statements := sections(t, filepath.Join(os.Getenv("RDDC_SHARED"), "data", "statements.sql"), "-- #")
	require.Len(t, titles, 64)
	_, notes := sections(t, "testdata/statements.sql", "-- == ")
	db, w := setUp(t)
	t.Chdir(w.Dir)
	w.Vet = false // which works only inside the checkout
	for _, dir := range []string{"data/visits", "data/feed"} {
		require.NoError(t, os.MkdirAll(dir, 0o700))
	}
	_, err := db.Exec(notes["tables"])
	require.NoError(t, err)
	w.Schema = exportTables(t, db, w.Dir) + notes["declarations"] + "\n"

	var numbers, queries, writers []string
	for _, title := range titles {
		number, statement := title[:2], strings.ReplaceAll(statements[title], "'/data/", "'data/")
		switch refusal, then := notes[number+" is refused for"], notes[number+" is followed by"]; {
		case refusal != "":
			assert.ErrorContains(t, w.Compile([]string{strings.TrimSuffix(statement, ";")})[0].Err, refusal)
			continue
		case strings.HasPrefix(statement, "COPY"), strings.HasPrefix(statement, "INSERT"):
			writers, statement = append(writers, statement), then
		case then != "":
			w.Schema, statement = w.Schema+statement+"\n", then
		}
		query := fmt.Sprintf(cmp.Or(notes[number+" stands in"], "%s"), strings.TrimSuffix(statement, ";"))
		numbers, queries = append(numbers, number), append(queries, query)
	}
	out, err := exec.Command(w.Compiler, "run", "--cache-dir", w.Dir, "-c", w.Schema+strings.Join(writers, "\n")).CombinedOutput()
	require.NoError(t, err, string(out))
	for i, program := range w.Compile(queries) {
		equivalent, differs := notes[numbers[i]+" means"]
		if !differs {
			equivalent = queries[i]
		}
		assert.NoError(t, checkStatement(t, db, program, equivalent, strings.Fields(notes[numbers[i]+" takes"])), "#%s", numbers[i])
	}
	t.Logf("%d statements ran", len(queries))
}

func checkStatement(t *testing.T, db *sql.DB, program oracle.Program, equivalent string, flags []string) error {
	answer, err := oracle.Ask(db, equivalent)
	if err != nil {
		return err
	}
	assert.NotEmpty(t, answer.Rows, equivalent)
	out, err := program.Run(2, flags...)
	if err != nil {
		return err
	}
	rows, err := oracle.ParseJSONL(out)
	if err != nil {
		return err
	}
	return answer.Check(rows)
}

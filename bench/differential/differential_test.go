package differential

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/oracle"
)

var (
	seed  = flag.Uint64("seed", 1, "of the tables and queries")
	count = flag.Int("queries", 200, "how many random queries to run")
	quick = flag.Bool("quick", false, "neither vet nor optimise the generated Go")
	keep  = flag.String("keep", "", "leave the tables, scripts and DuckDB's database in this new `folder`")
)

const queriesPerJob = 200

// compiler is the rddc command of this checkout.
var compiler string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "rddc")
	if err == nil {
		compiler = filepath.Join(dir, "rddc")
		err = oracle.BuildCompiler(compiler)
	}
	if err == nil {
		m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

// setUp returns an empty DuckDB, and a workshop that has no tables yet.
func setUp(t *testing.T) (*sql.DB, *oracle.Workshop) {
	dir := cmp.Or(*keep, t.TempDir())
	require.NoError(t, os.MkdirAll(dir, 0o700))
	db, err := oracle.Open(filepath.Join(dir, "oracle.duckdb"))
	require.NoError(t, err)
	_, err = db.Exec("SET threads = 1; SET TimeZone = 'UTC'")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db, &oracle.Workshop{Compiler: compiler, Dir: dir, Vet: !*quick, Quick: *quick}
}

type question struct {
	*Query
	answer *oracle.Answer // nil if the query fails
}

func TestRandomQueries(t *testing.T) {
	db, w := setUp(t)
	g, database, err := New(*seed, w.Dir)
	require.NoError(t, err)
	_, err = db.Exec(database.DuckDB)
	require.NoError(t, err)
	w.Schema = database.RDDC

	var refused, withRows int
	for batch := range slices.Chunk(make([]question, *count), queriesPerJob) {
		for i := 0; i < len(batch); {
			q := g.Next()
			answer, err := oracle.Ask(db, q.Inlined())
			if err != nil && !q.MayFail {
				refused++
				t.Logf("DuckDB refuses a query: %.100q: %.300s", err, q.SQL)
				require.Less(t, refused, 10+*count/5)
				continue
			}
			if err != nil {
				answer = nil
			} else if len(answer.Rows) > 0 {
				withRows++
			}
			batch[i], i = question{q, answer}, i+1
		}
		checkAll(t, w, batch)
		clear(batch)
	}
	t.Logf("%d queries, %d of them with rows; DuckDB refused %d more", *count, withRows, refused)
}

func checkAll(t *testing.T, w *oracle.Workshop, batch []question) {
	fails := func(q question) bool { return q.answer == nil }
	answered := slices.DeleteFunc(slices.Clone(batch), fails)
	batch = append(answered, slices.DeleteFunc(batch, func(q question) bool { return !fails(q) })...)
	var texts []string
	var flags [][]string
	for _, q := range batch {
		texts, flags = append(texts, q.SQL), append(flags, q.Flags())
	}
	programs := w.Compile(texts)
	defer oracle.Discard(programs)
	alone, together := oracle.RunAll(programs, 1, flags), oracle.RunAll(programs, 7, flags)
	for i, q := range batch {
		if err := cmp.Or(programs[i].Err, q.check(alone[i], together[i])); err != nil {
			t.Errorf("%s;\n%q\n%.1500v", q.SQL, q.Flags(), err)
		}
	}
}

// check takes the results with one worker and with several.
func (q question) check(alone, together oracle.Result) error {
	switch err := cmp.Or(alone.Err, together.Err); {
	case q.answer == nil && (alone.Err == nil || together.Err == nil):
		return errors.New("it fails in DuckDB, but not here")
	case q.answer == nil && !strings.Contains(err.Error(), "panic"):
		return nil
	case err != nil:
		return err
	case !bytes.Equal(alone.Out, together.Out):
		return errors.New("the output depends on the number of workers")
	}
	rows, err := oracle.ParseJSONL(alone.Out)
	switch {
	case err != nil:
		return err
	case q.Ordered:
		return q.answer.CheckOrdered(rows)
	}
	return q.answer.Check(rows)
}

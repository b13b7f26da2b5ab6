package differential

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"flag"
	"fmt"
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

const queriesPerJob = 50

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
		var texts []string
		for i := 0; i < len(batch); {
			q := g.Next()
			answer, err := oracle.Ask(db, q.Inlined())
			if err != nil && !q.MayFail {
				refused++
				t.Logf("DuckDB refuses a query: %.150q", err)
				require.Less(t, refused, 10+*count/5)
				continue
			}
			if err != nil {
				answer = nil
			} else if len(answer.Rows) > 0 {
				withRows++
			}
			batch[i], texts, i = question{q, answer}, append(texts, q.SQL), i+1
		}
		for i, program := range w.Compile(texts) {
			if err := batch[i].check(program); err != nil {
				t.Errorf("%s;\n%q\n%.1500v", batch[i].SQL, batch[i].Flags(), err)
			}
		}
		clear(batch)
	}
	t.Logf("%d queries, %d of them with rows; DuckDB refused %d more", *count, withRows, refused)
}

func (q question) check(program oracle.Program) error {
	out, err := program.Run(2, q.Flags()...)
	switch {
	case q.answer == nil && err == nil:
		return errors.New("it fails in DuckDB, but not here")
	case q.answer == nil && program.Err == nil && !strings.Contains(err.Error(), "panic"):
		return nil
	case err != nil:
		return err
	}
	for _, workers := range []int{1, 7} {
		if again, err := program.Run(workers, q.Flags()...); err != nil || !bytes.Equal(out, again) {
			return errors.Join(fmt.Errorf("the output for %d workers is not that for 2", workers), err)
		}
	}
	rows, err := oracle.ParseJSONL(out)
	switch {
	case err != nil:
		return err
	case q.Ordered:
		return q.answer.CheckOrdered(rows)
	}
	return q.answer.Check(rows)
}

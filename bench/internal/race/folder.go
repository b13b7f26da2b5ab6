package race

import (
	"database/sql"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/bench/internal/oracle"
)

var root = flag.String("dir", filepath.Join(os.TempDir(), "rddc-bench"), "where to keep the data and the jobs")

// A Folder holds one set of data, the jobs over it, and the compiler that built them.
type Folder struct{ dir string }

// NewFolder returns the folder of a name under -dir, with this checkout's compiler in it.
func NewFolder(name string) (Folder, error) {
	dir, err := filepath.Abs(filepath.Join(*root, name))
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return Folder{}, err
	}
	f := Folder{dir}
	return f, oracle.BuildCompiler(f.Path("rddc"))
}

// Path returns the path of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(f.dir, name) }

// Rddc runs the compiler in a directory.
func (f Folder) Rddc(dir string, args ...string) error {
	cmd := Command(f.Path("rddc"), args...)
	cmd.Dir = dir
	return cmd.Run()
}

// Generate has fill make the data in a new DuckDB database, unless an earlier run has.
func (f Folder) Generate(database string, fill func(*sql.DB) error) error {
	if _, err := os.Stat(f.Path("complete")); err == nil {
		return nil
	}
	log.Printf("generating %s", f.dir)
	db, err := f.Create(database)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(db), db.Close()); err != nil {
		return err
	}
	return os.WriteFile(f.Path("complete"), nil, 0o666)
}

// Create makes an empty DuckDB database, in place of what an interrupted run has left.
func (f Folder) Create(database string) (*sql.DB, error) {
	if err := errors.Join(os.RemoveAll(f.Path(database)), os.RemoveAll(f.Path(database+".wal"))); err != nil {
		return nil, err
	}
	return oracle.Open(f.Path(database))
}

// Export writes a table or a query in parentheses to a file, in the format of its extension.
func (f Folder) Export(db *sql.DB, rows, file string) error {
	_, err := db.Exec("COPY " + rows + " TO " + oracle.Quote(f.Path(file)))
	return err
}

// Declare returns the statement that gives rddc a Parquet file of the folder as a table.
func (f Folder) Declare(table, file string) string {
	return "CREATE TABLE " + table + " USING parquet LOCATION " + oracle.Quote(f.Path(file)) + ";\n"
}

// Draws defines macros that give seeded random numbers for row i, independent for each
// stream below 32: pick is a whole number below n, and uniform a fraction. A number's word
// has six letters.
const Draws = `
CREATE TEMP MACRO draw(i, stream) AS (hash(i::BIGINT * 32 + stream) >> 11)::BIGINT;
CREATE TEMP MACRO pick(i, stream, n) AS draw(i, stream) % n;
CREATE TEMP MACRO uniform(i, stream) AS draw(i, stream) / pow(2, 53);
CREATE TEMP MACRO letters(n) AS substr('babecodadedienerfagohainkalalelimamemonaneonpararerisasetatetove', 1 + 2 * (n % 32), 2);
CREATE TEMP MACRO word(n) AS letters(n) || letters(n // 32) || letters(n // 1024);
`

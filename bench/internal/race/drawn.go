package race

import (
	"database/sql"
	"fmt"
)

// Draw runs a script that makes so many rows from [Draws], and exports each of its tables to
// a Parquet file. The script has the number in a variable.
func (f Folder) Draw(db *sql.DB, script, variable string, rows float64, tables ...string) error {
	if _, err := db.Exec(fmt.Sprintf("SET VARIABLE %s = %.0f;", variable, rows) + Draws + script); err != nil {
		return err
	}
	for _, table := range tables {
		if err := f.Export(db, table, table+".parquet"); err != nil {
			return err
		}
	}
	return nil
}

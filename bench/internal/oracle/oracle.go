// Package oracle asks DuckDB for answers, and compares those of rddc with them.
package oracle

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2" // the driver
)

// Open opens a database file, or one in memory if the path is empty.
func Open(path string) (*sql.DB, error) { return open(path, "automatic") }

// OpenReadOnly opens a database file that other processes may read too.
func OpenReadOnly(path string) (*sql.DB, error) { return open(path, "read_only") }

func open(path, mode string) (*sql.DB, error) {
	db, err := sql.Open("duckdb", path+"?autoinstall_known_extensions=false&access_mode="+mode)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Quote returns s as a SQL string.
func Quote(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

// Null stands for NULL among the texts of a row.
const Null = "\x00NULL"

// An Answer is the result of a query, as text.
type Answer struct {
	Types []string
	Rows  [][]string
}

// Ask runs a query in DuckDB.
func Ask(db *sql.DB, query string) (*Answer, error) {
	query = strings.TrimRight(query, "; \n")
	described, err := Texts(db, "DESCRIBE FROM ("+query+"\n)")
	if err != nil {
		return nil, err
	}
	answer := &Answer{}
	var casts []string
	for i, column := range described {
		cast := "#%d::VARCHAR"
		if isNested(column[1]) {
			cast = "to_json(#%d)::VARCHAR"
		}
		answer.Types, casts = append(answer.Types, column[1]), append(casts, fmt.Sprintf(cast, i+1))
	}
	answer.Rows, err = Texts(db, "SELECT "+strings.Join(casts, ", ")+" FROM ("+query+"\n)")
	for _, row := range answer.Rows {
		for i, text := range row {
			if isNested(answer.Types[i]) && text != Null {
				row[i] = normalJSON([]byte(text))
			}
		}
	}
	return answer, err
}

func isNested(sqlType string) bool {
	return strings.HasSuffix(sqlType, "]") || strings.HasPrefix(sqlType, "STRUCT") || strings.HasPrefix(sqlType, "MAP")
}

// normalJSON spells equal JSON values alike.
func normalJSON(text []byte) string {
	var v any
	if json.Unmarshal(text, &v) == nil {
		text, _ = json.Marshal(v)
	}
	return string(text)
}

// Texts returns the rows of a query whose values are strings or plain numbers.
func Texts(db *sql.DB, query string) (texts [][]string, err error) {
	err = Each(db, query, func(values []any) {
		row := make([]string, len(values))
		for i, v := range values {
			if row[i] = fmt.Sprint(v); v == nil {
				row[i] = Null
			}
		}
		texts = append(texts, row)
	})
	return texts, err
}

// Each fetches every row of a query.
func Each(db *sql.DB, query string, visit func([]any)) error {
	rows, err := db.Query(query)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(targets...); err == nil {
			visit(values)
		}
	}
	if err != nil {
		return err
	}
	return rows.Err()
}

// ParseJSONL returns the rows that a job printed with --format jsonl.
func ParseJSONL(output []byte) (rows [][]string, err error) {
	for line := range bytes.Lines(output) {
		decoder := json.NewDecoder(bytes.NewReader(line))
		_, err := decoder.Token() // the brace
		var row []string
		for err == nil && decoder.More() {
			var v json.RawMessage
			if _, err = decoder.Token(); err == nil { // the key
				err = decoder.Decode(&v)
			}
			row = append(row, valueText(v))
		}
		if err != nil {
			return nil, fmt.Errorf("%q: %w", line, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func valueText(v json.RawMessage) (text string) {
	switch {
	case string(v) == "null":
		return Null
	case json.Unmarshal(v, &text) == nil:
		return text
	case bytes.ContainsAny(v, "[{"):
		return normalJSON(v)
	}
	return string(v)
}

// Check compares rows with the answer, in any order.
func (a *Answer) Check(rows [][]string) error {
	sorted := func(rows [][]string) [][]string {
		return slices.SortedFunc(slices.Values(rows), func(x, y []string) int { return slices.Compare(a.sortKey(x), a.sortKey(y)) })
	}
	return (&Answer{a.Types, sorted(a.Rows)}).CheckOrdered(sorted(rows))
}

func (a *Answer) sortKey(row []string) []string {
	key := slices.Clone(row)
	for i := range min(len(key), len(a.Types)) {
		if f, err := parseFloat(key[i]); err == nil && a.Types[i] != "VARCHAR" {
			key[i] = strconv.FormatFloat(f+0, 'e', 5, 64)
			if a.tolerance(i) == 0 {
				key = append(key, normalDecimal(row[i]))
			}
		}
	}
	return key
}

// CheckOrdered compares rows with the answer, one by one.
func (a *Answer) CheckOrdered(rows [][]string) error {
	if len(rows) != len(a.Rows) {
		return fmt.Errorf("got %d rows, want %d", len(rows), len(a.Rows))
	}
	for r, want := range a.Rows {
		same := len(rows[r]) == len(want)
		for i := 0; same && i < len(want); i++ {
			same = a.Same(i, rows[r][i], want[i])
		}
		if !same {
			return fmt.Errorf("row %d: got %q, want %q", r+1, rows[r], want)
		}
	}
	return nil
}

// Same compares two values of a column: floats to within the error of summing them
// in another order, and all else exactly.
func (a *Answer) Same(column int, got, want string) bool {
	if strings.HasPrefix(a.Types[column], "DECIMAL") {
		return got == normalDecimal(want)
	}
	x, errX := parseFloat(got)
	y, errY := parseFloat(want)
	if tolerance := a.tolerance(column); tolerance > 0 && errX == nil && errY == nil {
		return x == y || math.IsNaN(x) && math.IsNaN(y) || !math.IsInf(y, 0) && math.Abs(x-y) <= tolerance*max(math.Abs(y), 1e-3)
	}
	return got == want
}

func parseFloat(text string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
}

func (a *Answer) tolerance(column int) float64 {
	return map[string]float64{"DOUBLE": 1e-10, "FLOAT": 1e-6}[a.Types[column]]
}

// normalDecimal adds the zero that DuckDB leaves out before some points.
func normalDecimal(text string) string {
	if digits, ok := strings.CutPrefix(strings.TrimPrefix(text, "-"), "."); ok {
		return strings.TrimSuffix(text, "."+digits) + "0." + digits
	}
	return text
}

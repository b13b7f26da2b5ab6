package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMistakesInWrites(t *testing.T) {
	const declared = "CREATE TABLE p (n INT NOT NULL, s VARCHAR) USING csv PARTITIONED BY (y INT, m INT) LOCATION 'p';\n"
	for statement, problem := range map[string]string{
		"COPY t FROM 'a.csv'":                                "COPY ... FROM is not supported",
		"COPY t TO 'a'":                                      "cannot tell the format",
		"COPY t TO ''":                                       "the location is empty",
		"COPY t TO 'gs://b/a.csv'":                           "gs:// is not supported",
		"COPY t TO 'a' (FORMAT orc)":                         "the format orc is not supported",
		"COPY t TO 'a.csv' (heder)":                          `"heder" is not an option for writing`,
		"COPY t TO 'a.csv' (header, header)":                 "given twice",
		"COPY t TO 'a.csv' (append)":                         "only to a folder",
		"COPY t TO 'a' (FORMAT csv, append, overwrite)":      "only one of",
		"COPY t TO 'a' (FORMAT csv, file_size_bytes 'big')":  "must be a size",
		"COPY t TO 'a' (FORMAT csv, PARTITION_BY (z))":       `no column "z"`,
		"COPY t TO 'a' (FORMAT csv, PARTITION_BY (a, b, s))": "leaves none",
		"COPY t (z) TO 'a.csv'":                              `"z"`,
		"-- name: X :many\nCOPY t TO 'a.csv'":                "gives no rows",
		"CREATE TABLE c (n INT); INSERT INTO c SELECT n FROM p; INSERT INTO p (n) FROM c; FROM c": `table "c" was made from files that`,
		"FROM t; INSERT INTO t SELECT 1, 2, 'a'":                                                  "has no files to write to",
		"INSERT INTO p VALUES (1)":                                                                "takes 4: n, s, y, m",
		"INSERT INTO p (s) VALUES ('a')":                                                          `"n" is NOT NULL`,
		"INSERT INTO p PARTITION (s = 'a') VALUES (1, 2, 3)":                                      `not partitioned by "s"`,
		"INSERT INTO p PARTITION (m = 1) VALUES (1, 'a', 2)":                                      `unless "y"`,
		"INSERT INTO p PARTITION (y = 1.5) VALUES (1, 'a', 2)":                                    "not a value of type INTEGER",
		"INSERT OR REPLACE INTO p VALUES (1, 'a', 2, 3)":                                          "INSERT OR REPLACE is not supported",
		"INSERT INTO p VALUES (1, 'a', 2, 3) RETURNING n":                                         "not supported",
		"CREATE TABLE c AS FROM p; INSERT INTO p FROM c;FROM c":                                   `table "c" was made from files that the statement at q.sql:2 has changed`,
	} {
		_, err := bind(declared + statement)
		assert.ErrorContains(t, err, problem, statement)
	}
}

func TestATableGetsTheColumnsThatWereWritten(t *testing.T) {
	script := mustBind(t, "COPY v TO 'missing' (FORMAT csv, PARTITION_BY a, DELIMITER ';'); FROM './missing/*/*.csv'")
	read := script.Queries[1].Tables[0]
	assert.Equal(t, "day", read.Fields[0].Name)
	assert.Equal(t, 1, read.Fields[1].Level)
	assert.Equal(t, ";", read.Options["delimiter"])
}

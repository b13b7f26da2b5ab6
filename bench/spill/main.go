// Command spill runs queries that hold ten times their memory limit. It reports the peak
// of their anonymous memory, and their time against that with no limit. It needs Linux.
package main

import (
	"bytes"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	limit = flag.Int("limit", 128, "the memory limit, in `MiB`")
	times = flag.Float64("times", 10, "how many times the limit the rows take")
	runs  = flag.Int("runs", 1, "how often to time each query")
	check = flag.Bool("check", true, "also compare the answers with DuckDB's, which takes as long as all the rest")
	only  = flag.String("queries", "", "which queries to run (default: all)")
)

// A row is three numbers and a text of 16 bytes, with its header. Half of them have the same hot key.
const (
	rowBytes = 3*8 + 16 + 16
	events   = `(SELECT draw(i, 0) AS id, CASE WHEN i %% 2 = 0 THEN 7 ELSE draw(i - 1, 0) END AS hot,
	pick(i, 1, 100000) AS amount, printf('%%016x', hash(pick(i, 2, %d))) AS tag FROM range(%[1]d) t(i))`
)

const sorted = "Sort" // prints all its rows, which DuckDB does not check

var queries = []race.Query{
	{Name: "Group", Text: `SELECT count(*), sum(n * n), sum(total % 7), max(top), max(tag)
FROM (SELECT tag, count(*) AS n, sum(amount) AS total, max(id) AS top FROM events GROUP BY tag)`},
	{Name: "Join", Text: `SELECT count(*), sum(a.amount * b.amount % 7), count(*) FILTER (WHERE a.tag < b.tag), max(a.hot + b.hot)
FROM events a JOIN events b ON a.id = b.id`},
	{Name: "HotKey", Text: `SELECT count(*), count(b.id), sum(a.amount + b.amount), count(*) FILTER (WHERE a.tag < b.tag)
FROM (SELECT CASE WHEN amount = 5 AND id % 100 = 0 THEN 7 ELSE id END AS id, amount, tag FROM events) a LEFT JOIN events b ON a.id = b.hot`},
	{Name: sorted, Text: "SELECT * FROM events ORDER BY tag, id"},
	{Name: "Window", Text: `SELECT sum(running % 7), count(*) FILTER (WHERE before < tag)
FROM (SELECT tag, sum(hot % 10) OVER w AS running, lag(tag) OVER w AS before FROM events WINDOW w AS (PARTITION BY amount ORDER BY id, tag))`},
	{Name: "OneWindow", Text: `SELECT sum(running % 7), count(*) FILTER (WHERE before < tag)
FROM (SELECT tag, sum(amount + hot % 10) OVER w AS running, lag(tag) OVER w AS before FROM events WINDOW w AS (ORDER BY id, tag))`},
}

// writes returns the statements that write all rows to a folder. They print nothing.
func writes(folder string) []race.Query {
	to := " TO " + oracle.Quote(folder) + " (FORMAT parquet, OVERWRITE"
	return []race.Query{
		{Name: "Write", Text: "COPY events" + to + ")"},
		{Name: "Partitions", Text: "COPY (SELECT *, amount % 5000 AS part FROM events)" + to + ", PARTITION_BY (part))"},
	}
}

func main() { race.Main(run) }

func run() error {
	const database = "spill.duckdb"
	rows := int(float64(*limit<<20) * *times / rowBytes)
	data, err := race.NewFolder(fmt.Sprint("spill-", rows))
	if err != nil {
		return err
	}
	written := data.Path("written")
	defer func() { _ = os.RemoveAll(written) }()
	picked, err := race.Pick(slices.Concat(queries, writes(written)), *only)
	if err != nil {
		return err
	}
	err = data.Generate(database, func(db *sql.DB) error {
		file := oracle.Quote(data.Path("events.parquet"))
		_, err := db.Exec(race.Draws + "COPY " + fmt.Sprintf(events, rows) + " TO " + file + "; CREATE VIEW events AS FROM " + file)
		return err
	})
	if err != nil {
		return err
	}
	job, err := data.Compile("job", "cache", data.Declare("events", "events.parquet"), picked)
	if err != nil {
		return err
	}
	db, err := oracle.OpenReadOnly(data.Path(database))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	fmt.Printf("%d rows, %g times %d MiB\n%-10s %12s %8s %12s %8s %7s %9s\n", rows, *times, *limit,
		"query", "no limit ms", "MiB", "limited ms", "MiB", "slower", "of limit")
	for _, q := range picked {
		if err := measure(db, job, q, written); err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
	}
	return nil
}

// An outcome is the best time and the highest peak of some runs.
type outcome struct {
	took    time.Duration
	peak    float64
	printed []byte
}

func (o *outcome) add(job race.Job, q race.Query) error {
	var printed bytes.Buffer
	cmd, sum := job.Command(q, "jsonl"), crc32.NewIEEE()
	if cmd.Stdout = &printed; q.Name == sorted {
		cmd = job.Command(q, "csv")
		cmd.Stdout = sum
	}
	start := time.Now()
	peak, err := race.Watch(cmd)
	if took := time.Since(start); o.took == 0 || took < o.took {
		o.took = took
	}
	if o.peak, o.printed = max(o.peak, peak/(1<<20)), printed.Bytes(); q.Name == sorted {
		o.printed = sum.Sum(nil)
	}
	return err
}

func measure(db *sql.DB, job race.Job, q race.Query, written string) error {
	var free, held outcome
	limited := job
	limited.Flags = []string{"--memory-limit", fmt.Sprint(*limit, "MiB")}
	for range max(1, *runs) {
		if err := errors.Join(free.add(job, q), held.add(limited, q)); err != nil {
			return err
		}
		if !bytes.Equal(free.printed, held.printed) {
			return fmt.Errorf("the limit changes the result from %q to %q", free.printed, held.printed)
		}
	}
	if *check && q.Name != sorted {
		if err := compare(db, q, held.printed, written); err != nil {
			return err
		}
	}
	fmt.Printf("%-10s %12d %8.0f %12d %8.0f %7.2f %9.2f\n", q.Name, free.took.Milliseconds(), free.peak,
		held.took.Milliseconds(), held.peak, held.took.Seconds()/free.took.Seconds(), held.peak/float64(*limit))
	return nil
}

// compare holds what a query has printed or written against DuckDB's answer.
func compare(db *sql.DB, q race.Query, printed []byte, written string) error {
	got, err := oracle.ParseJSONL(printed)
	if strings.HasPrefix(q.Text, "COPY ") {
		const digest = "SELECT count(*), bit_xor(hash(id, hot, amount, tag)) FROM "
		q.Text = digest + "events"
		got, err = oracle.Texts(db, digest+oracle.Quote(written+"/**/*.parquet"))
	}
	want, askErr := oracle.Ask(db, q.Text)
	if err := errors.Join(err, askErr); err != nil {
		return err
	}
	return want.Check(got)
}

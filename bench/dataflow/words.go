package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/corpus"
	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

const (
	fullTextBytes  = 250e6
	fullVocabulary = 1e6
)

// DuckDB writes the same lines as the job, since fetching a million rows through its
// driver would be slower. Of its ways to read text, read_csv alone is parallel.
const countWords = `COPY (
	SELECT word, count(*) FROM (
		SELECT unnest(string_split(line, ' ')) AS word
		FROM read_csv(%s, columns = {line: 'VARCHAR'}, header = false, auto_detect = false, delim = '\t', quote = '', escape = '')
	) GROUP BY word
) TO %s (FORMAT csv, HEADER false, DELIMITER '\t')`

func (b bench) wordCount() (contest, error) {
	text, counts := b.Path("words.txt"), b.Path("counts.tsv")
	want, err := generateText(text)
	if err != nil {
		return contest{}, err
	}
	job, err := b.build("wordcount")
	if err != nil {
		return contest{}, err
	}
	db, err := oracle.Open("")
	if err != nil {
		return contest{}, err
	}
	ours := func() (race.Result, error) {
		out, err := os.Create(counts)
		if err != nil {
			return race.Result{}, err
		}
		took, err := race.Timed(out, race.Command(job, "--input", text))
		return readCounts(counts, took, errors.Join(err, out.Close()))
	}
	theirs := func() (race.Result, error) {
		start := time.Now()
		_, err := db.Exec(fmt.Sprintf(countWords, oracle.Quote(text), oracle.Quote(counts)))
		return readCounts(counts, time.Since(start), err)
	}
	_, err = theirs() // to warm it
	call := fmt.Sprintf("Workloads.wordCount(sc, %q)", text)
	return contest{
		title: fmt.Sprintf("Word count over %.1f MB", float64(scaled(fullTextBytes))/1e6),
		want:  want,
		sides: []race.Side{{Name: "rddc", Run: ours}, {Name: "DuckDB", Run: theirs}},
		spark: &race.SparkCall{Warm: call, Timed: call},
		close: db.Close,
	}, err
}

// A tally sums up the counts of words, in any order.
type tally struct{ words, sum int64 }

func (t *tally) add(word string, count int64) {
	t.words, t.sum = t.words+1, t.sum+mix(int64(crc32.ChecksumIEEE([]byte(word)))<<31+count)
}

func (t tally) String() string { return fmt.Sprintf("%d/%d", t.words, t.sum) }

// readCounts returns the result of a run that wrote its counts to path, and removes them.
func readCounts(path string, took time.Duration, runErr error) (race.Result, error) {
	if runErr != nil {
		return race.Result{}, runErr
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return race.Result{}, err
	}
	var t tally
	for line := range strings.Lines(string(text)) {
		word, digits, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		count, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return race.Result{}, fmt.Errorf("%q is not a word, a tab and a count", line)
		}
		t.add(word, count)
	}
	return race.Result{Answer: t.String(), Took: took}, os.Remove(path)
}

// generateText writes the text unless it is there, and returns the tally of its words.
func generateText(path string) (string, error) {
	if answer, err := os.ReadFile(path + ".answer"); err == nil {
		return string(answer), nil
	}
	log.Printf("generating %s", path)
	text := corpus.New(scaled(fullVocabulary))
	if err := text.Write(path, scaled(fullTextBytes)); err != nil {
		return "", err
	}
	var t tally
	for word, count := range text.Counts() {
		t.add(word, count)
	}
	return t.String(), os.WriteFile(path+".answer", []byte(t.String()), 0o666)
}

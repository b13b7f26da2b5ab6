package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/rddc/rddc/bench/internal/corpus"
)

// generateRecords fills a folder with files of about so many records, unless an earlier run has.
func generateRecords(dir string, rows int) error {
	complete := filepath.Join(dir, "complete")
	if _, err := os.Stat(complete); err == nil {
		return nil
	}
	log.Printf("generating %s", dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	d := draws{rand.New(rand.NewPCG(3, 4)), rows}
	err := errors.Join(
		writeLines(filepath.Join(dir, "access.log"), "", rows, d.hit),
		writeLines(filepath.Join(dir, "orders.csv"), "id,email,region,product,day,quantity,cents\n", rows, d.order),
		writeLines(filepath.Join(dir, "customers.csv"), "email,name,country\n", rows/10, d.customer),
		writeLines(filepath.Join(dir, "events.jsonl"), "", rows, d.event),
		writeDocuments(filepath.Join(dir, "documents.txt"), rows),
	)
	if err != nil {
		return err
	}
	return os.WriteFile(complete, nil, 0o666)
}

func writeLines(path, header string, n int, line func(w io.Writer, i int)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 1<<20) // keeps its first error for Flush
	_, _ = w.WriteString(header)
	for i := range n {
		line(w, i)
	}
	return errors.Join(w.Flush(), file.Close())
}

// writeDocuments numbers the lines of a text that has some three words for each record.
func writeDocuments(path string, rows int) error {
	if err := corpus.New(int64(rows/10)).Write(path, 20*int64(rows)); err != nil {
		return err
	}
	text, err := os.ReadFile(path)
	lines := strings.SplitAfter(string(text), "\n")
	return errors.Join(err, writeLines(path, "", len(lines)-1, func(w io.Writer, i int) { _, _ = fmt.Fprintf(w, "%d\t%s", i, lines[i]) }))
}

// draws makes the lines of files with so many rows.
type draws struct {
	*rand.Rand
	rows int
}

// skewed returns a number below n. The lowest hundredth of them come up a fifth of the time.
func (d draws) skewed(n int) int { return int(math.Pow(d.Float64(), 3) * float64(n)) }

// hot is more skewed still: each power of ten is as likely as the next.
func (d draws) hot(n int) int { return int(math.Pow(float64(n), d.Float64())) }

func (d draws) oneOf(words string) string {
	all := strings.Split(words, " ")
	return all[d.skewed(len(all))]
}

// hit makes a line of a log that is only roughly in order, and has no time twice.
func (d draws) hit(w io.Writer, i int) {
	const start, day = 1_767_225_600_000, 86_400_000
	item := d.skewed(d.rows / 4)
	_, _ = fmt.Fprintf(w, "10.%d.%d.%d user%d %d %s /shop/department-%d/products/item-%d %s %d\n",
		d.IntN(256), d.IntN(256), d.IntN(256), d.skewed(d.rows/20), start+(i^0x1555)*max(1, day/d.rows),
		d.oneOf("GET POST PUT"), item%40, item, d.oneOf("200 200 200 304 404 500"), d.IntN(50_000))
}

func email(customer int) string {
	return fmt.Sprintf("c%x@mail%d.example.com", uint64(mix(int64(customer)))>>24, customer%7)
}

// order names some customers that are not on file.
func (d draws) order(w io.Writer, i int) {
	_, _ = fmt.Fprintf(w, "%d,%s,%s,product-%d,%d,%d,%d\n", i+1, email(d.hot(d.rows/8)),
		d.oneOf("europe-west north-america asia-pacific europe-north south-america africa"), d.skewed(d.rows/2000+10), d.IntN(365), 1+d.IntN(9), d.IntN(100_000))
}

func (d draws) customer(w io.Writer, i int) {
	_, _ = fmt.Fprintf(w, "%s,%s %d,%s\n", email(i), d.oneOf("Ada Grace Edsger Barbara Niklaus"), i, d.oneOf("US DE JP BR IN FR GB NG SE CA"))
}

func (d draws) event(w io.Writer, i int) {
	_, _ = fmt.Fprintf(w, `{"id":%d,"device":"device-%d","action":%q,"millis":%d,"version":"4.%d"}`+"\n",
		i, d.skewed(d.rows/50), d.oneOf("view scroll click search share rate buy return"), d.IntN(5000), d.IntN(12))
}

package main

import (
	"fmt"
	"hash/crc64"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rddc/rddc/bench/internal/corpus"
)

// A digest sums up lines of a word and its total, in any order.
type digest struct{ lines, sum uint64 }

func (d *digest) add(batch int, line string) {
	sum := crc64.Update(uint64(batch), crc64.MakeTable(crc64.ECMA), []byte(line))
	d.lines, d.sum = d.lines+1, d.sum+sum
}

// generate writes a file for each batch unless they are there, and returns the digest of the
// totals that each changes.
func generate(folder string) (string, error) {
	if answer, err := os.ReadFile(folder + ".answer"); err == nil {
		return string(answer), nil
	}
	log.Printf("generating %s", folder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	// A million words for 250 MB, as in the batch word count.
	text, totals := corpus.New(max(100, int64(*megabytes*float64(*batches)*4000))), map[string]int64{}
	var d digest
	for batch := range *batches {
		if err := text.Write(filepath.Join(folder, fmt.Sprintf("%05d.txt", batch)), max(1, int64(*megabytes*1e6))); err != nil {
			return "", err
		}
		for word, total := range text.Counts() {
			if total != totals[word] {
				totals[word] = total
				d.add(batch, word+","+strconv.FormatInt(total, 10))
			}
		}
	}
	return fmt.Sprint(d), os.WriteFile(folder+".answer", fmt.Append(nil, d), 0o666)
}

// check reads the batches' folders in an output.
func check(output, want string) error {
	var d digest
	for batch := range *batches {
		files, err := filepath.Glob(filepath.Join(output, fmt.Sprintf("batch=%010d", batch), "part-*"))
		if err != nil {
			return err
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			for line := range strings.FieldsSeq(strings.TrimPrefix(string(text), "Key,Value\n")) {
				d.add(batch, line)
			}
		}
	}
	if got := fmt.Sprint(d); got != want {
		return fmt.Errorf("%s has the lines and the sum %s, want %s", output, got, want)
	}
	return nil
}

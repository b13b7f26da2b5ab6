package main

import (
	"iter"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
)

// A Document is a numbered line of words.
type Document struct {
	ID    int32
	Words []string
}

func parseDocument(line string) Document {
	number, text, _ := strings.Cut(line, "\t")
	id, _ := strconv.Atoi(number)
	return Document{int32(id), strings.Fields(text)}
}

func checksumOfPostings(word string, ids []int32) int64 {
	sum := int64(0)
	for _, id := range ids {
		sum += int64(id)
	}
	return blend(mark(word), blend(int64(len(ids)), sum))
}

// Index lists the documents that have each word.
var Index = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	documents := rdd.Map(rdd.ReadLines(c, data+"/documents.txt"), parseDocument)
	mentions := rdd.FlatMap(documents, func(d Document) iter.Seq[rdd.Pair[string, int32]] {
		return func(yield func(rdd.Pair[string, int32]) bool) {
			for _, word := range d.Words {
				if !yield(rdd.KV(word, d.ID)) {
					return
				}
			}
		}
	})
	postings := rdd.AggregateByKey(mentions, []int32(nil),
		func(ids []int32, id int32) []int32 { return append(ids, id) },
		func(a, b []int32) []int32 { return append(a, b...) })
	return rdd.Map(postings, func(p rdd.Pair[string, []int32]) int64 { return checksumOfPostings(p.Key, p.Value) }).Reduce(add)
})

const rounds = 10

// score counts the words of a document that are longer than a limit.
func score(d Document, limit int) (n int64) {
	for _, word := range d.Words {
		if len(word) > limit {
			n++
		}
	}
	return n * int64(d.ID)
}

// Rounds reads cached documents again and again, each time by the result of the last.
var Rounds = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	documents := rdd.Map(rdd.ReadLines(c, data+"/documents.txt"), parseDocument).Cache()
	var sum int64
	for range rounds {
		limit := int(sum & 7)
		total, err := rdd.Map(documents, func(d Document) int64 { return score(d, limit) }).Reduce(add)
		if err != nil {
			return 0, err
		}
		sum = blend(sum, total)
	}
	return sum, nil
})

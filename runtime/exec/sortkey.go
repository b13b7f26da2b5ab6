package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/key"
)

// A SortKey gives one key of a row, as an integer or as a text, and whether it is NULL.
type SortKey[R any] struct {
	Word             func(*R) (int64, bool)
	Text             func(*R) (string, bool)
	Desc, NullsFirst bool
}

// Each key makes two columns: the first orders NULLs, and is empty if there are none.
const columnsPerKey = 2

// A keyReader fills the columns of one key.
type keyReader func(rows array, nulls, values *ranksort.Column)

func readKey(k SortKey[AnyRow], chunk array, nulls, values *ranksort.Column) {
	rows := strideOf(chunk)
	words := resetKey(chunk.len(), k.Text != nil, k.Desc, nulls, values)
	if k.Text != nil {
		for i := range words {
			text, null := k.Text(rows.at(i))
			if values.Texts[i] = text; null {
				setNull(i, k.NullsFirst, nulls, values)
			}
		}
		return
	}
	flip := -key.Bool(k.Desc)
	for i := range words {
		word, null := k.Word(rows.at(i))
		if words[i] = word ^ flip; null {
			setNull(i, k.NullsFirst, nulls, values)
		}
	}
}

func resetKey(n int, isText, desc bool, nulls, values *ranksort.Column) []int64 {
	if nulls.Words, values.Words, values.Desc = nulls.Words[:0], mem.Sized(values.Words, n), desc; isText {
		values.Texts = mem.Sized(values.Texts, n)
	}
	return values.Words
}

func setNull(row int, first bool, nulls, values *ranksort.Column) {
	if len(nulls.Words) == 0 {
		nulls.Words = mem.Sized(nulls.Words, len(values.Words))
		clear(nulls.Words)
	}
	if nulls.Words[row], values.Words[row] = 1-2*key.Bool(first), 0; len(values.Texts) > 0 {
		values.Texts[row] = ""
	}
}

// keyReaders are the keys of an order, whatever the type of its rows.
type keyReaders []keyReader

func readersOf[R any](keys []SortKey[R]) keyReaders {
	return newReaders(*(*[]SortKey[AnyRow])(unsafe.Pointer(&keys)))
}

func newReaders(keys []SortKey[AnyRow]) (readers keyReaders) {
	for _, k := range keys {
		readers = append(readers, func(rows array, nulls, values *ranksort.Column) { readKey(k, rows, nulls, values) })
	}
	return readers
}

// read returns the columns of some rows, in the memory of earlier ones.
func (keys keyReaders) read(rows array, columns []ranksort.Column) []ranksort.Column {
	if n := columnsPerKey * len(keys); cap(columns) < n {
		columns = make([]ranksort.Column, n)
	}
	columns = columns[:columnsPerKey*len(keys)]
	for i, read := range keys {
		read(rows, &columns[columnsPerKey*i], &columns[columnsPerKey*i+1])
	}
	return columns
}

// hashKeys sets a hash for each row of some keys' columns. To it a NULL is a zero.
func hashKeys(columns []ranksort.Column, hashes []int64) {
	clear(hashes)
	for at := 1; at < len(columns); at += columnsPerKey {
		c := &columns[at]
		for i, text := range c.Texts {
			c.Words[i] = key.HashString(text)
		}
		for i, word := range c.Words {
			hashes[i] = int64(key.Mix(uint64(hashes[i]), word))
		}
	}
}

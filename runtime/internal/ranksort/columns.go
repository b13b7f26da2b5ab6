package ranksort

import (
	"encoding/binary"
	"math"
	"strings"
)

// A Column holds one key of some rows, as words or as texts. With neither, all rows tie.
type Column struct {
	Words []int64 // they ascend; beside Texts they are scratch space
	Texts []string
	Desc  bool // of Texts
}

// Word returns the word of a row, in a column that has no texts.
func (c *Column) Word(row int) int64 {
	if len(c.Words) == 0 {
		return 0
	}
	return c.Words[row]
}

// Compare orders row i of a and row j of b, starting at a column. It also returns the
// first column in which they differ, or the number of columns.
func Compare(a []Column, i int, b []Column, j, from int) (order, column int) {
	for column = from; column < len(a); column++ {
		x, y := &a[column], &b[column]
		if len(x.Texts) > 0 {
			if order = x.compareTexts(x.Texts[i], y.Texts[j]); order != 0 {
				return order, column
			}
		} else if v, w := x.Word(i), y.Word(j); v < w {
			return -1, column
		} else if v > w {
			return 1, column
		}
	}
	return 0, column
}

func (c *Column) compareTexts(a, b string) int {
	if c.Desc {
		a, b = b, a
	}
	return strings.Compare(a, b)
}

// A word of a text holds this many of its bytes, and then how many it had left.
const textBytes = 7

// textWord returns a word that orders texts by their first bytes. Two texts with the
// same word are equal, unless they continue.
func (c *Column) textWord(s string) int64 {
	var word uint64
	if len(s) > textBytes {
		word = binary.BigEndian.Uint64([]byte(s[:8]))&^0xFF | (textBytes + 1)
	} else {
		for i := range len(s) {
			word |= uint64(s[i]) << (56 - 8*i)
		}
		word |= uint64(len(s))
	}
	if c.Desc {
		word = ^word
	}
	return int64(word) ^ math.MinInt64
}

// sharedPrefix returns the longest text that both start with.
func sharedPrefix(a, b string) string {
	if strings.HasPrefix(b, a) {
		return a
	}
	n := 0
	for n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

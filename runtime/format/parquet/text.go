package parquet

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/value"
)

// union returns the bits that are set in any of the words.
func union(words []uint64) uint64 {
	var a, b uint64
	for ; len(words) >= 8; words = words[8:] {
		a |= words[0] | words[1] | words[2] | words[3]
		b |= words[4] | words[5] | words[6] | words[7]
	}
	for _, w := range words {
		a |= w
	}
	return a | b
}

func checkText(s *column.Strings, t value.Type) error {
	if err := checkUTF8(s); err != nil || t.Kind != value.JSON {
		return err
	}
	for i := range s.Starts {
		if text := s.At(i); !jsontoken.Valid(text) {
			return &valueError{i, fmt.Sprintf("%.40q is not valid JSON; to read it, declare the column as VARCHAR", text)}
		}
	}
	return nil
}

func checkUTF8(s *column.Strings) error {
	// One pass over the buffer clears ASCII text, with any short lengths that lie in it.
	whole, rest := words(s.Data)
	var seen uint64
	for some := range slices.Chunk(whole, 512) {
		if seen = union(some); seen&(0x80*lanes[uint8]()) != 0 {
			break
		}
	}
	for _, b := range rest {
		seen |= uint64(b)
	}
	if seen&(0x80*lanes[uint8]()) == 0 {
		return nil
	}
	for i := range s.Starts {
		if text := s.At(i); !utf8.ValidString(text) {
			return &valueError{i, fmt.Sprintf("%.40q is not valid UTF-8", text)}
		}
	}
	return nil
}

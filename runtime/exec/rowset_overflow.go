package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/key"
)

// An overflow lets a rowSet go on in a mapped file once it is over the memory limit.
type overflow struct {
	space     *spill.Space
	textBytes int

	swap   *spill.Swap // nil until then
	memory *mem.Arena
	texts  []byte // room for more
	sum    uint64 // of all that is in the file, which changes too often to be sealed
}

func (s *rowSet) bytes() int { return len(s.present)*(bytesPerKey+16*len(s.keys)) + s.textBytes }

// moveToFile adds the members again in their order, so each keeps its number.
func (s *rowSet) moveToFile() {
	members, present := s.members, s.present
	if members == nil {
		members = []ranksort.Column{{}, {Words: s.numbered}}
	}
	s.swap, s.sum = s.space.NewSwap(), 0
	s.memory, s.members, s.present, s.slots, s.numbers, s.numbered = mem.ArenaOver(s.swap.Make), nil, nil, nil, hash.Numbering{}, nil
	s.columns = make([]ranksort.Column, len(members))
	for start := 0; start < len(present); start += column.Window {
		end := min(start+column.Window, len(present))
		for i, m := range members {
			if c := &s.columns[i]; len(m.Texts) > 0 {
				c.Texts, c.Words = m.Texts[start:end], mem.Sized(c.Words, end-start)
			} else if len(m.Words) > 0 {
				c.Words = m.Words[start:end]
			}
		}
		s.findRows(end - start)
	}
	s.columns, s.sum = nil, s.sum+total(present)
	copy(s.present, present)
}

// grown is mem.Grow in an arena.
func grown[T any](memory *mem.Arena, s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(mem.MakeIn[T](memory, max(len(s)+n, 2*cap(s)))[:0], s...)
}

func (o *overflow) keepText(text string) string {
	if o.textBytes += len(text); o.swap == nil {
		return text
	}
	if o.sum += uint64(key.HashString(text)); text == "" {
		return ""
	}
	if len(text) > len(o.texts) {
		o.texts = o.swap.Make(max(len(text), 1<<20))
	}
	kept := unsafe.String(&o.texts[0], copy(o.texts, text))
	o.texts = o.texts[len(text):]
	return kept
}

// check returns an error if the file no longer holds what was added.
func (s *rowSet) check() error {
	if s.swap == nil {
		return nil
	}
	sum := total(s.present) + total(s.slots)
	for _, m := range s.members {
		sum += total(m.Words)
		for _, text := range m.Texts {
			sum += uint64(key.HashString(text))
		}
	}
	if sum != s.sum {
		return s.swap.Damaged()
	}
	return nil
}

func total[T int64 | uint64](words []T) (sum uint64) {
	for _, word := range words {
		sum += uint64(word)
	}
	return sum
}

// Package gather holds the aggregates that must see all of their values at once.
//
// A state only collects. Its result is a string that holds the values, which functions
// such as [DiscWord] and [Join] then read. So three percentiles of a column gather it once.
package gather

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// A bag is a sequence that only grows. Exchanges copy states, and a retried task merges
// the same ones again, so no value that any copy can see is ever overwritten.
type bag[T any] struct {
	count int
	only  T // while there is just one: most partial groups are of one row
	last  *chunk[T]
}

type chunk[T any] struct {
	owner mem.Owner
	used  int // only for the owner to read

	before *chunk[T]
	start  int // how many values come before
	values []T
}

const (
	minChunk  = 4
	maxChunk  = 1 << 15
	minShared = 128 // fewer values are cheaper to copy than to link to
)

func (b *bag[T]) add(v T) {
	switch c := b.last; {
	case b.count == 0:
		b.only = v
	case c != nil && c.owner.Is(unsafe.Pointer(b)) && c.start+c.used == b.count && c.used < len(c.values):
		c.values[c.used] = v
		c.used++
	default:
		b.grow(v)
	}
	b.count++
}

func (b *bag[T]) grow(v T) {
	size := minChunk
	if b.last != nil && b.last.owner.Is(unsafe.Pointer(b)) {
		size = min(max(4*minChunk, 2*len(b.last.values)), maxChunk)
	}
	c := newChunk[T](size)
	c.before, c.start, c.owner = b.last, b.count, mem.OwnerAt(unsafe.Pointer(b))
	if b.last == nil {
		c.start, c.values[0], c.used = 0, b.only, 1
	}
	c.values[c.used] = v
	b.last, c.used = c, c.used+1
}

// newChunk makes the small ones, of which there may be millions, in one allocation.
func newChunk[T any](size int) *chunk[T] {
	switch size {
	case minChunk:
		whole := new(struct {
			chunk[T]
			room [minChunk]T
		})
		whole.values = whole.room[:]
		return &whole.chunk
	case 4 * minChunk:
		whole := new(struct {
			chunk[T]
			room [4 * minChunk]T
		})
		whole.values = whole.room[:]
		return &whole.chunk
	}
	return &chunk[T]{values: mem.Make[T](size)}
}

// parts appends the runs of values to a list, from the last to the first.
func (b *bag[T]) parts(list [][]T) [][]T {
	if b.count == 1 {
		return append(list, unsafe.Slice(&b.only, 1))
	}
	for c, end := b.last, b.count; c != nil; c, end = c.before, c.start {
		list = append(list, c.values[:end-c.start])
	}
	return list
}

func (b *bag[T]) merge(other *bag[T]) {
	if other.count == 1 {
		b.add(other.only)
		return
	}
	for _, part := range slices.Backward(other.parts(make([][]T, 0, 8))) {
		if len(part) < minShared || b.last == nil {
			for _, v := range part {
				b.add(v)
			}
			continue
		}
		b.last = &chunk[T]{before: b.last, start: b.count, values: part}
		b.count += len(part)
	}
}

// all returns the values in order. The caller must not change them.
func (b *bag[T]) all() []T {
	switch {
	case b.count == 1:
		return []T{b.only}
	case b.count > 1 && b.last.before == nil:
		return b.last.values[:b.count]
	}
	all := mem.Make[T](b.count)
	for c, end := b.last, b.count; c != nil; c, end = c.before, c.start {
		copy(all[c.start:end], c.values)
	}
	return all
}

// pack and unpack view values without pointers as a string, and back.
func pack[T any](values []T) string { return mem.Text(mem.Bytes(values)) }

func unpack[T any](gathered string) []T { return mem.View[T](mem.TextBytes(gathered)) }

// Words gathers values of one word. Floats come as [RankOf] gives them.
type Words struct{ bag[int64] }

// Add takes one value.
func (s *Words) Add(n int64) { s.add(n) }

// Merge takes the values of another state.
func (s *Words) Merge(t *Words) { s.merge(&t.bag) }

// Result returns the values.
func (s *Words) Result() string { return pack(s.all()) }

// Wides gathers values of two words.
type Wides struct{ bag[value.Int128] }

// Add takes one value.
func (s *Wides) Add(v value.Int128) { s.add(v) }

// Merge takes the values of another state.
func (s *Wides) Merge(t *Wides) { s.merge(&t.bag) }

// Result returns the values.
func (s *Wides) Result() string { return pack(s.all()) }

// Texts gathers strings.
type Texts struct{ bag[string] }

// Add takes one value, whose bytes must stay as they are.
func (s *Texts) Add(text string) { s.add(text) }

// Merge takes the values of another state.
func (s *Texts) Merge(t *Texts) { s.merge(&t.bag) }

// Result returns the values.
func (s *Texts) Result() string {
	texts := s.all()
	return packTexts(len(texts), func(i int) string { return texts[i] })
}

// packTexts puts each text behind its length.
func packTexts(count int, at func(int) string) string {
	size := count
	for i := range count {
		n := len(at(i))
		size += n + min(n>>7, binary.MaxVarintLen64)
	}
	packed := mem.Make[byte](size)[:0]
	for i := range count {
		text := at(i)
		packed = append(binary.AppendUvarint(packed, uint64(len(text))), text...)
	}
	return mem.Text(packed)
}

// cutText returns the first of some gathered texts, and the others.
func cutText(gathered string) (text, rest string) {
	length, width := binary.Uvarint(mem.TextBytes(gathered))
	return gathered[width:][:length], gathered[width:][length:]
}

func unpackTexts(gathered string) (texts []string) {
	for gathered != "" {
		var text string
		text, gathered = cutText(gathered)
		texts = append(texts, text)
	}
	return texts
}

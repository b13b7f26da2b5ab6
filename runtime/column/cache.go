package column

import (
	"slices"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A Cache lets a loop evaluate a costly expression once for each combination of its
// columns' codes in a batch, and not once for each row. Where the encodings give no
// small codes it knows nothing, at the price of a branch. Its zero value is ready.
type Cache[T any] struct {
	codes   []int64 // of the selected rows, or none
	entries []Cached[T]
	cacheMemory
}

// cacheMemory is the part of a Cache that is the same for every type.
type cacheMemory struct {
	batch      int64  // the cursor's count of them, when the entries were last cleared
	dictionary uint64 // for whose codes the entries are, if there is just one
	buffer     []int64
	texts      mem.Texts
}

// Cached is the value of an expression.
type Cached[T any] struct {
	Value T
	Null  bool
	known bool
}

// Prepare must be called for each window of the cursor, with the expression's columns.
func (m *Cache[T]) Prepare(c *Cursor, columns ...int) {
	var size int
	if m.codes, size = m.prepare(c, columns); size > 0 {
		m.entries = slices.Grow(m.entries[:0], size)[:size]
		clear(m.entries)
	}
}

// prepare returns the rows' codes and, if they have a new meaning, how many there can be.
func (m *cacheMemory) prepare(c *Cursor, columns []int) (codes []int64, fresh int) {
	size := c.combinations(columns)
	if size == 0 || size*minRepeats > c.batch.Rows {
		return nil, 0
	}
	if m.batch != c.Counts.Blocks {
		dictionary := uint64(0)
		if len(columns) == 1 && c.vector(columns[0]).Nulls == nil {
			dictionary = c.DictionaryID(columns[0])
		}
		if dictionary == 0 || dictionary != m.dictionary {
			fresh = 1 + size
			m.texts.Reuse()
		}
		m.batch, m.dictionary = c.Counts.Blocks, dictionary
	}
	if m.buffer == nil {
		m.buffer = make([]int64, Window)
	}
	return c.combine(m.buffer, columns), fresh
}

// Find returns the value for the i-th selected row, or nil if it is yet to be computed.
func (m *Cache[T]) Find(i int) *Cached[T] {
	if uint(i) < uint(len(m.codes)) {
		if entry := &m.entries[m.codes[i]]; entry.known {
			return entry
		}
	}
	return nil
}

// Active reports whether values can be stored in this window.
func (m *Cache[T]) Active() bool { return m.codes != nil }

// Store notes the value for the i-th selected row. A string must come from Keep.
func (m *Cache[T]) Store(i int, v T, null bool) { m.entries[m.codes[i]] = Cached[T]{v, null, true} }

// Keep returns a copy of s that lasts as long as the entries do.
func (m *cacheMemory) Keep(s string) string { return m.texts.Keep(s) }

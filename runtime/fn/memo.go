package fn

import "strings"

// A Memo prepares patterns, formats and paths that may differ from row to row, and
// remembers the latest.
type Memo[T any] struct {
	prepare func(string) T
	known   map[string]T
}

const maxMemoized = 64

// NewMemo returns a Memo of what prepare gives.
func NewMemo[T any](prepare func(string) T) *Memo[T] { return &Memo[T]{prepare, map[string]T{}} }

// Of returns the prepared form of a text.
func (m *Memo[T]) Of(text string) T {
	prepared, ok := m.known[text]
	if !ok {
		if len(m.known) == maxMemoized {
			clear(m.known)
		}
		text = strings.Clone(text) // it may be borrowed
		prepared = m.prepare(text)
		m.known[text] = prepared
	}
	return prepared
}

package jsonl

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
)

// The values of key.column that are not columns.
const (
	unwanted = -1 // a field that the query does not read
	unknown  = -2 // no field
)

// maxKeys bounds what a splitter remembers, since keys may be data themselves.
const maxKeys = 4096

// A key is the text that leads from one value to the next, such as `, "id": `,
// and what it has been found to mean.
type key struct {
	// words holds the start of text, and masks says how much of each word it fills.
	words, masks [3]uint64
	text         string

	column int  // among those being read
	exact  bool // the name is the field's to the letter, case and all
	next   *key // the key that came after this one last time
}

// isAt reports whether text has k at a position.
func (k *key) isAt(text []byte, at int) bool {
	next := (*[24]byte)(text[at:])[:]
	if (jsontoken.Word(next, 0)^k.words[0])&k.masks[0]|(jsontoken.Word(next, 8)^k.words[1])&k.masks[1]|(jsontoken.Word(next, 16)^k.words[2])&k.masks[2] != 0 {
		return false
	}
	n := len(k.text)
	return n <= len(next) || at+n <= len(text) && string(text[at:at+n]) == k.text
}

// keyFor returns the key with the given text, in which quoted is the name.
func (s *splitter) keyFor(text, quoted []byte) (k *key, remembered bool) {
	if k := s.keys[string(text)]; k != nil {
		return k, true
	}
	s.name = jsontoken.AppendString(s.name[:0], quoted)
	field, exact := s.exact[string(s.name)]
	known := exact
	if !known {
		s.lower = appendLower(s.lower[:0], s.name)
		field, known = s.folded[string(s.lower)]
	}
	s.spare = key{column: unknown, exact: exact}
	if known {
		s.spare.column = max(slices.Index(s.wanted, field), unwanted)
	}
	if len(s.keys) >= maxKeys || len(text) > 1<<10 {
		return &s.spare, false
	}
	k = new(s.spare)
	k.text = string(text)
	for i, c := range text[:min(len(text), 8*len(k.words))] {
		k.words[i/8] |= uint64(c) << (i % 8 * 8)
		k.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	s.keys[k.text] = k
	return k, true
}

// appendLower is strings.ToLower without its allocation.
func appendLower(out, name []byte) []byte {
	for _, r := range string(name) {
		out = utf8.AppendRune(out, unicode.ToLower(r))
	}
	return out
}

// nameIn returns the name in a key's text.
func nameIn(text []byte) string {
	return string(jsontoken.AppendString(nil, text[bytes.IndexByte(text, '"'):bytes.LastIndexByte(text, '"')+1]))
}

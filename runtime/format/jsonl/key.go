package jsonl

import (
	"bytes"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// The values of key.column that are not columns.
const (
	unwanted = -1 // a field that the query does not read
	unknown  = -2 // no field
)

// maxKeys bounds what a splitter remembers, since keys may be data themselves.
const maxKeys = 4096

// keyBytes is the size of a key's words.
const keyBytes = 24

// A key is the text that leads from one value to the next, such as `, "id": `,
// and what it has been found to mean.
type key struct {
	// words holds the start of text, and masks says how much of each word it fills.
	words, masks [3]uint64
	text         string

	inner  *scope // if its value is entered
	column int    // among those being read
	exact  bool   // the name is the field's to the letter, case and all
	next   *key   // the key that came after this one last time
}

// beginsAt reports whether a padded text has k's words at a position.
func (k *key) beginsAt(text []byte, at int) bool {
	next := (*[3]uint64)(unsafe.Pointer((*[keyBytes]byte)(text[at:])))
	return (next[0]^k.words[0])&k.masks[0]|(next[1]^k.words[1])&k.masks[1]|(next[2]^k.words[2])&k.masks[2] == 0
}

// keyFor returns the key with the given text, in which quoted is the name.
func (s *splitter) keyFor(in *scope, text, quoted []byte) (k *key, remembered bool) {
	if k := in.keys[string(text)]; k != nil {
		return k, true
	}
	s.name = jsontoken.AppendString(s.name[:0], quoted)
	in.spare = s.meaningIn(in, s.name)
	if s.remembered >= maxKeys || len(text) > 1<<10 {
		return &in.spare, false
	}
	k, s.remembered = new(in.spare), s.remembered+1
	k.text = string(text)
	copy(mem.Bytes(k.masks[:]), bytes.Repeat([]byte{0xff}, copy(mem.Bytes(k.words[:]), text)))
	in.keys[k.text] = k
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

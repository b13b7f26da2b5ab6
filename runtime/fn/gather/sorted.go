package gather

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

// The ORDER BY of an aggregate becomes one string for each row, whose bytes sort as the
// row should. Each of its items adds a mark and, unless it is NULL, the value.
const (
	NullFirst = "<"
	present   = '='
	NullLast  = ">"
)

// WordKey returns the part of a sort key that stands for a value of one word.
func WordKey(b *fn.Buffer, n int64, desc bool) string {
	return b.Finish(appendWord(append(b.Start(9), present), n, desc))
}

// WordRank is [WordKey] as a number, which leaves room for NULL at either end.
func WordRank(n int64, desc bool) value.Int128 { return value.Widen(n ^ -fn.BoolToInt64(desc)) }

// WideKey is [WordKey] for two words.
func WideKey(b *fn.Buffer, v value.Int128, desc bool) string {
	return b.Finish(appendWord(appendWord(append(b.Start(17), present), v.Hi, desc), int64(v.Lo^1<<63), desc))
}

func appendWord(to []byte, n int64, desc bool) []byte {
	return binary.BigEndian.AppendUint64(to, uint64(n^-key.Bool(desc))^1<<63)
}

// TextKey is [WordKey] for a string. Two zeros end it, which is less than any byte in it.
func TextKey(b *fn.Buffer, s string, desc bool) string {
	flip := byte(-key.Bool(desc))
	text := append(b.Start(len(s)+3), present)
	for i := range len(s) {
		if text = append(text, s[i]^flip); s[i] == 0 {
			text = append(text, 1^flip)
		}
	}
	return b.Finish(append(text, flip, flip))
}

// SortedTexts gathers strings in the order of their sort keys. Ties keep theirs.
type SortedTexts struct{ bag[keyed] }

type keyed struct{ text, key string }

// Add takes one value. The bytes of both strings must stay as they are.
func (s *SortedTexts) Add(text, key string) { s.add(keyed{text, key}) }

// Merge takes the values of another state.
func (s *SortedTexts) Merge(t *SortedTexts) { s.merge(&t.bag) }

// Result returns the values as [Texts] does.
func (s *SortedTexts) Result() string {
	type place struct {
		head  int64 // of the key, which mostly spares reading it
		mark  byte
		index uint32
	}
	all := s.all()
	order := append(make([]place, 0, 32), make([]place, len(all))...)
	for i, v := range all {
		order[i] = place{key.StringRank(v.key[1:]), v.key[0], uint32(i)}
	}
	slices.SortFunc(order, func(a, b place) int {
		switch {
		case a.mark != b.mark:
			return int(a.mark) - int(b.mark)
		case a.head != b.head:
			return cmp.Compare(a.head, b.head)
		}
		return cmp.Or(strings.Compare(all[a.index].key, all[b.index].key), cmp.Compare(a.index, b.index))
	})
	return packTexts(len(all), func(i int) string { return all[order[i].index].text })
}

// Join returns gathered texts with a separator between them.
func Join(b *fn.Buffer, gathered, separator string) string {
	text, rest := cutText(gathered)
	if rest == "" {
		return text
	}
	joined := append(b.Start(len(gathered)), text...)
	for rest != "" {
		text, rest = cutText(rest)
		fn.CheckSize("string_agg", len(joined)+len(separator)+len(text))
		joined = append(append(joined, separator...), text...)
	}
	return b.Finish(joined)
}

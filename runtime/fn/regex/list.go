package regex

import (
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

// ExtractAll returns the list of what a group matches in each match, with NULL where it takes no
// part. As in DuckDB, here an empty match counts even if it touches the one before.
func ExtractAll(b *fn.Buffer, s string, group int32, re *Regexp) string {
	if int(group) > re.groups {
		fn.Failf("regexp_extract_all needs group %d, and the pattern has %d", group, re.groups)
	}
	list := b.Build(len(s) + 8)
	list.Open()
	re.eachTouching(s, func(m match) {
		if int(2*group) >= len(m) || m[2*group] < 0 {
			list.Null()
		} else {
			list.Text(m.group(s, int(group)))
		}
	})
	list.Close()
	return b.Built()
}

// Split returns the list of the texts between the matches. As in DuckDB, each search starts
// afresh on what is left, and an empty match at its start cuts off one character.
func Split(b *fn.Buffer, s string, re *Regexp) string {
	list := b.Build(2*len(s) + 8)
	for list.Open(); s != ""; {
		m := re.firstFrom(s, 0, allOffsets)
		if m == nil {
			break
		}
		end, next := m[0], m[1]
		if next == 0 {
			if _, end = utf8.DecodeRuneInString(s); end == len(s) {
				break
			}
			next = end
		}
		list.Text(s[:end])
		s = s[next:]
	}
	list.Text(s)
	list.Close()
	return b.Built()
}

package regex

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

// Replace returns s with the first match, or with the option g every match, changed
// to the replacement. In that, \0 to \9 stand for groups and \\ for a backslash.
func Replace(b *fn.Buffer, s, replacement string, re *Regexp) string {
	refers := strings.Contains(replacement, `\`) && re.CheckReplacement(replacement)
	text, done := b.Start(len(s)+len(replacement)), -1
	replace := func(m match) {
		if text = append(text, s[max(done, 0):m[0]]...); refers {
			text = m.expand(text, s, replacement)
		} else {
			text = append(text, replacement...)
		}
		done = m[1]
		fn.CheckSize("regexp_replace", len(text)+len(s)-done)
	}
	if re.global {
		re.each(s, replace)
	} else if m := re.first(s, allOffsets); m != nil {
		replace(m)
	}
	if done < 0 {
		return s
	}
	return b.Finish(append(text, s[done:]...))
}

// CheckReplacement fails if a backslash in the replacement means nothing, and reports
// whether there is any.
func (re *Regexp) CheckReplacement(replacement string) (refers bool) {
	for i := 0; i < len(replacement); i++ {
		if replacement[i] != '\\' {
			continue
		}
		if i++; i == len(replacement) || replacement[i] != '\\' && int(replacement[i]-'0') > min(re.groups, MaxGroup) {
			fn.Failf("in the replacement %s, a backslash must be followed by another or by a group from 0 to %d",
				fn.Quote(replacement), min(re.groups, MaxGroup))
		}
		refers = true
	}
	return refers
}

func (m match) expand(text []byte, s, replacement string) []byte {
	for i := 0; i < len(replacement); i++ {
		c := replacement[i]
		if c == '\\' {
			if i++; replacement[i] != '\\' {
				text = append(text, m.group(s, int(replacement[i]-'0'))...)
				fn.CheckSize("regexp_replace", len(text))
				continue
			}
		}
		text = append(text, c)
	}
	return text
}

// Count returns how many matches there are in s.
func Count(s string, re *Regexp) (n int32) {
	re.each(s, func(match) { n++ })
	return n
}

// Escape returns the pattern that matches just s.
func Escape(b *fn.Buffer, s string) string {
	text := b.Start(2 * len(s))
	for i := range len(s) {
		switch c := s[i]; {
		case c == 0:
			text = append(text, `\x00`...)
		case c >= utf8.RuneSelf || syntax.IsWordChar(rune(c)):
			text = append(text, c)
		default:
			text = append(text, '\\', c)
		}
	}
	fn.CheckSize("regexp_escape", len(text))
	return b.Finish(text)
}

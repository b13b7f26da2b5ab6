package fn

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A Pattern is a compiled LIKE pattern. Goroutines may share one.
//
// It is the segments between the pattern's % signs. Each matches a fixed number
// of characters, so the leftmost match of each is always the best and matching
// never goes back.
type Pattern struct {
	segments   []segment
	ignoreCase bool
	infix      string // if the pattern is just this between two % signs
}

// A segment is one or more pieces in a row.
type segment []piece

// A piece is some _ signs and the literal text after them.
type piece struct {
	blanks int
	text   string
}

// CompileLike compiles a pattern. The escape is one character, or "" for none.
// It fails if the pattern ends in the middle of an escape sequence.
func CompileLike(pattern, escape string) *Pattern {
	p := &Pattern{}
	var current segment
	var blanks int
	var text []byte
	endPiece := func() {
		current, blanks, text = append(current, piece{blanks, string(text)}), 0, text[:0]
	}
	endSegment := func() {
		endPiece()
		p.segments, current = append(p.segments, current), nil
	}
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case escape != "" && strings.HasPrefix(pattern[i:], escape):
			if i += len(escape); i == len(pattern) {
				panic(errorf("the LIKE pattern %s ends with its escape character", show(pattern)))
			}
			text = append(text, pattern[i])
		case c == '%':
			endSegment()
		case c == '_':
			if len(text) > 0 {
				endPiece()
			}
			blanks++
		default:
			text = append(text, c)
		}
	}
	endSegment()
	return p
}

// CompileILike is like [CompileLike] for a pattern that ignores case.
func CompileILike(pattern, escape string) *Pattern {
	p := CompileLike(pattern, escape)
	for _, seg := range p.segments {
		for i := range seg {
			seg[i].text = strings.ToLower(seg[i].text)
		}
	}
	if texts := p.Literals(); len(texts) == 3 && texts[0] == "" && texts[2] == "" {
		p.infix = texts[1]
	}
	p.ignoreCase = true
	return p
}

// Required returns texts that every match contains, longest first. None is empty.
func (p *Pattern) Required() (texts []string) {
	for _, piece := range slices.Concat(p.segments...) {
		if !p.ignoreCase && piece.text != "" {
			texts = append(texts, piece.text)
		}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	return texts
}

// Literals returns the texts between the pattern's % signs if they are all
// there is to it, and nil if it has a _ or ignores case.
func (p *Pattern) Literals() []string {
	var texts []string
	for _, seg := range p.segments {
		if p.ignoreCase || len(seg) > 1 || seg[0].blanks > 0 {
			return nil
		}
		texts = append(texts, seg[0].text)
	}
	return texts
}

// ILike is [Like] for a pattern from [CompileILike].
func ILike(b *Buffer, s string, p *Pattern) bool { return Like(mem.Text(lowered(b, s)), p) }

// Like reports whether all of s matches a pattern from [CompileLike].
func Like(s string, p *Pattern) bool {
	if p.infix != "" {
		return strings.Contains(s, p.infix)
	}
	last := len(p.segments) - 1
	s, ok := p.segments[0].cutPrefix(s)
	if !ok || last == 0 {
		return ok && s == ""
	}
	s, ok = p.segments[last].cutSuffix(s)
	for i := 1; ok && i < last; i++ {
		s, ok = p.segments[i].cutThrough(s)
	}
	return ok
}

// cutPrefix returns what follows a match of seg at the start of s.
func (seg segment) cutPrefix(s string) (rest string, ok bool) {
	for _, piece := range seg {
		if s, ok = dropChars(s, piece.blanks); !ok {
			return "", false
		}
		if s, ok = strings.CutPrefix(s, piece.text); !ok {
			return "", false
		}
	}
	return s, true
}

// cutSuffix returns what precedes a match of seg at the end of s.
func (seg segment) cutSuffix(s string) (rest string, ok bool) {
	for i := len(seg) - 1; i >= 0; i-- {
		if s, ok = strings.CutSuffix(s, seg[i].text); !ok {
			return "", false
		}
		for range seg[i].blanks {
			if s == "" {
				return "", false
			}
			s = s[:beforeChars(s, 1)]
		}
	}
	return s, true
}

// cutThrough returns what follows the leftmost match of seg in s.
func (seg segment) cutThrough(s string) (rest string, ok bool) {
	first := seg[0]
	for s, ok = dropChars(s, first.blanks); ok; {
		i := strings.Index(s, first.text)
		if i < 0 {
			break
		}
		if rest, ok := seg[1:].cutPrefix(s[i+len(first.text):]); ok {
			return rest, true
		}
		s, ok = dropChars(s[i:], 1)
	}
	return "", false
}

// dropChars returns s without its first n characters, if it has so many.
func dropChars(s string, n int) (rest string, ok bool) {
	for ; n > 0 && s != ""; n-- {
		for s = s[1:]; s != "" && !utf8.RuneStart(s[0]); {
			s = s[1:]
		}
	}
	return s, n == 0
}

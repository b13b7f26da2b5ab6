package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

// An alphabet sorts characters into the few classes that a program can tell apart.
type alphabet struct {
	ascii   [utf8.RuneSelf]uint32
	barred  [utf8.RuneSelf]bool // no match has this character
	starts  []rune              // of the ranges within which all characters are alike
	classes []uint32            // of those ranges
	samples []rune              // a character of each class
}

// The class and the character that stand for what is beyond the text.
const (
	endClass = 0
	outside  = -1
)

// maxComparisons bounds the work of making an alphabet.
const maxComparisons = 1 << 18

// learn finds the classes of a program, and reports whether that was little enough work.
func (a *alphabet) learn(prog *syntax.Prog) bool {
	var tests []*syntax.Inst
	a.starts = []rune{0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	for i := range prog.Inst {
		if inst := &prog.Inst[i]; len(inst.Rune) > 0 {
			tests, a.starts = append(tests, inst), appendBounds(a.starts, inst)
		}
		if len(a.starts) > maxComparisons {
			return false
		}
	}
	slices.Sort(a.starts)
	if a.starts = slices.Compact(a.starts); len(a.starts)*len(tests) > maxComparisons {
		return false
	}
	a.samples = []rune{endClass: outside}
	bySignature := map[string]uint32{}
	for _, r := range a.starts {
		signature := []byte{byte(kindOf(r))}
		for _, inst := range tests {
			signature = append(signature, byte(fn.BoolToInt64(inst.MatchRune(r))))
		}
		if bySignature[string(signature)] == 0 {
			bySignature[string(signature)], a.samples = uint32(len(a.samples)), append(a.samples, r)
		}
		a.classes = append(a.classes, bySignature[string(signature)])
	}
	for c := range a.ascii {
		a.ascii[c] = a.classOf(rune(c))
		a.barred[c] = !slices.ContainsFunc(tests, func(inst *syntax.Inst) bool { return inst.MatchRune(rune(c)) })
	}
	return true
}

// appendBounds appends the characters at which an instruction's answer may change.
func appendBounds(bounds []rune, inst *syntax.Inst) []rune {
	if len(inst.Rune) > 1 {
		for pair := range slices.Chunk(inst.Rune, 2) {
			bounds = append(bounds, pair[0], pair[1]+1)
		}
		return bounds
	}
	for r := inst.Rune[0]; ; { // in each of its cases
		bounds = append(bounds, r, r+1)
		if r = unicode.SimpleFold(r); r == inst.Rune[0] {
			return bounds
		}
	}
}

func (a *alphabet) classOf(r rune) uint32 {
	i, exact := slices.BinarySearch(a.starts, r)
	if !exact {
		i--
	}
	return a.classes[i]
}

// reachBack returns the first offset, from the given one on, at which a match that goes on to end could start.
func (a *alphabet) reachBack(s string, from, end int) int {
	for end > from && (s[end-1] >= utf8.RuneSelf || !a.barred[s[end-1]]) {
		end--
	}
	return end
}

// decode returns the class and the length of the first character of s, or of its end.
func (a *alphabet) decode(s string) (class uint32, width int) {
	if s == "" {
		return endClass, 1
	}
	r, width := utf8.DecodeRuneInString(s)
	return a.classOf(r), width
}

// A kind is what assertions such as ^ and \b can see of a character.
type kind uint8

const (
	edgeOfText kind = iota
	lineEnd
	wordChar
	otherChar
	kinds
)

var kindSamples = [kinds]rune{outside, '\n', 'a', ' '}

func kindOf(r rune) kind {
	switch {
	case r == outside:
		return edgeOfText
	case r == '\n':
		return lineEnd
	case syntax.IsWordChar(r):
		return wordChar
	}
	return otherChar
}

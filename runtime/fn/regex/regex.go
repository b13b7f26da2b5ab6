// Package regex holds SQL's functions of regular expressions.
//
// The syntax and the matches are those of package regexp, which parses and compiles
// the patterns. But that package has no deterministic automaton, and is several times
// slower than one. So this builds one as the text calls for it, and leaves to regexp
// only what would make it too large. Either way a search takes linear time.
package regex

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

// MaxGroup is the number of the last group that can be extracted or referred to.
const MaxGroup = 9

// A Regexp is a compiled pattern with its options. It learns as it is used, so
// goroutines must not share one.
type Regexp struct {
	tree     *syntax.Regexp
	groups   int
	prefix   string // every match starts with it
	required string // every match contains it
	global   bool   // replace all matches
	keep     bool   // extract the whole text if there is no match

	fast *automaton // nil once it has grown too large

	slow, resumed *regexp.Regexp
}

// Compile compiles a pattern, or fails. Each option is a letter, as in DuckDB.
func Compile(pattern, options string) *Regexp { return newRegexp(parse(pattern, options), options) }

// CompileWhole is like [Compile] for a pattern that must match all of a text.
func CompileWhole(pattern, options string) *Regexp {
	parts := []*syntax.Regexp{{Op: syntax.OpBeginText}, parse(pattern, options), {Op: syntax.OpEndText}}
	return newRegexp(&syntax.Regexp{Op: syntax.OpConcat, Sub: parts}, options)
}

func parse(pattern, options string) *syntax.Regexp {
	flags, source := syntax.Perl, pattern
	for _, option := range options {
		switch option {
		case 'i':
			flags |= syntax.FoldCase
		case 'c':
			flags &^= syntax.FoldCase
		case 's':
			flags |= syntax.DotNL
		case 'm', 'n', 'p':
			flags &^= syntax.DotNL
		case 'l':
			source = regexp.QuoteMeta(pattern)
		}
	}
	tree, err := syntax.Parse(source, flags)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		fn.Failf("cannot read the regular expression %s: %s in %s", fn.Quote(pattern), fault.Code, fn.Quote(fault.Expr))
	}
	return tree
}

func newRegexp(tree *syntax.Regexp, options string) *Regexp {
	prog, _ := syntax.Compile(tree.Simplify()) // whatever parses compiles
	re := &Regexp{tree: tree, groups: tree.MaxCap(), required: required(tree), fast: newAutomaton(prog)}
	re.prefix, _ = prog.Prefix()
	re.global, re.keep = strings.Contains(options, "g"), strings.Contains(options, "k")
	return re
}

// required returns the longest literal that a match cannot do without.
func required(tree *syntax.Regexp) (longest string) {
	switch op := tree.Op; {
	case op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0:
		if text := string(tree.Rune); !strings.ContainsRune(text, utf8.RuneError) { // which any bad byte matches
			return text
		}
	case op == syntax.OpConcat, op == syntax.OpCapture, op == syntax.OpPlus, op == syntax.OpRepeat && tree.Min > 0:
		for _, part := range tree.Sub {
			if text := required(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// Required returns a text that every match contains, or "".
func (re *Regexp) Required() string { return re.required }

// earliest returns the first offset, from the given one on, at which a match could start, or -1.
func (re *Regexp) earliest(s string, from int) int {
	if len(re.required) > len(re.prefix) {
		skipped := strings.Index(s[from:], re.required)
		if skipped < 0 {
			return -1
		}
		if re.fast != nil && !re.fast.anchored && re.prefix == "" {
			return re.fast.reachBack(s, from, from+skipped)
		}
	}
	if re.prefix == "" {
		return from
	}
	if skipped := strings.Index(s[from:], re.prefix); skipped >= 0 {
		return from + skipped
	}
	return -1
}

// fallBack gives up the automaton for good.
func (re *Regexp) fallBack() *regexp.Regexp {
	if re.slow == nil {
		re.fast, re.slow = nil, compileSlow(re.tree.String())
	}
	return re.slow
}

func compileSlow(pattern string) *regexp.Regexp {
	slow, err := regexp.Compile(pattern)
	if err != nil {
		fn.Fail("a regular expression is too large")
	}
	return slow
}

// Match reports whether re matches some part of s.
func Match(s string, re *Regexp) bool {
	from := re.earliest(s, 0)
	if from < 0 {
		return false
	}
	if re.fast != nil {
		if outcome := re.fast.match(s, from); outcome != gaveUp {
			return outcome == found
		}
	}
	return re.fallBack().MatchString(s)
}

// Extract returns what a group matches in the first match, or "". Group 0 is all of it.
func Extract(s string, group int32, re *Regexp) string {
	if m := re.first(s, 3<<uint32(2*group)); m != nil && int(group) <= re.groups {
		return m.group(s, int(group))
	}
	if re.keep {
		return s
	}
	return ""
}

// A match holds the offsets at which each group starts and ends, or -1 for a group
// that took no part.
type match []int

func (m match) group(s string, n int) string {
	if 2*n >= len(m) || m[2*n] < 0 { // a group that is repeated no times is not compiled
		return ""
	}
	return s[m[2*n]:m[2*n+1]]
}

// first returns the leftmost match, which is good until the next search, or nil. Of its
// offsets, only the wanted ones need be right.
func (re *Regexp) first(s string, wanted uint32) match {
	from := re.earliest(s, 0)
	if from < 0 {
		return nil
	}
	return re.firstFrom(s, from, wanted)
}

// each visits the matches in s that do not overlap. As in package regexp, an empty
// one does not count if it touches the one before.
func (re *Regexp) each(s string, visit func(match)) {
	lastEnd := -1
	re.eachTouching(s, func(m match) {
		if m[1] > lastEnd {
			visit(m)
			lastEnd = m[1]
		}
	})
}

// eachTouching is like each, with the empty matches that it leaves out.
func (re *Regexp) eachTouching(s string, visit func(match)) {
	for from := re.earliest(s, 0); from >= 0; {
		m := re.firstFrom(s, from, allOffsets)
		if m != nil {
			visit(m)
		}
		from = re.after(s, m)
	}
}

// firstFrom returns the first match that starts at or after an offset.
func (re *Regexp) firstFrom(s string, from int, wanted uint32) match {
	if re.fast != nil {
		if m, outcome := re.fast.find(s, from, wanted); outcome != gaveUp {
			return m
		}
	}
	if from == 0 {
		return re.fallBack().FindStringSubmatchIndex(s)
	}
	// Package regexp cannot start within a text, so it is shown the character before, to pass over.
	if re.resumed == nil {
		re.resumed = compileSlow(`^(?s:.)(?s:.*?)(` + re.fallBack().String() + `)`)
	}
	_, width := utf8.DecodeLastRuneInString(s[:from])
	m := re.resumed.FindStringSubmatchIndex(s[from-width:])
	if m == nil {
		return nil
	}
	for i := range m {
		if m[i] >= 0 {
			m[i] += from - width
		}
	}
	return m[2:]
}

// after returns the first offset at which the match that follows m could start, or -1.
func (re *Regexp) after(s string, m match) int {
	if m == nil || m[0] == len(s) {
		return -1
	}
	from := m[1]
	if m[0] == from {
		_, width := utf8.DecodeRuneInString(s[from:])
		return from + width
	}
	return re.earliest(s, from)
}

// Package jsonpath holds the functions that look into JSON, and make it.
package jsonpath

import (
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
)

// Trust says what to make of a document that may be malformed.
type Trust uint8

// The degrees of trust.
const (
	Checked  Trust = iota // it is read to its end, and a mistake is an error
	Trusted               // it is of the type JSON, and is read only as far as needed
	Forgiven              // a mistake gives NULL
)

// A Path says where in a document to look. It holds scratch space, so it serves one task.
type Path struct {
	steps []step
	many  bool // it has a wildcard
	trust Trust

	text, own []byte // the document, padded, and the path's memory for that
	valid     bool   // it is known to be
	found     []jsontoken.Value
	outline   [][3]int // for a buffer's Members
}

// A step leads into an object by a key, into an array by an index, or into either.
type step struct {
	inObject, inArray, all bool
	key                    string
	index                  int // from the end if negative
}

// Compile reads $.key[0], a pointer such as /key/0, or else one plain key. It fails if a
// path that starts with $ is malformed.
func Compile(source string, trust Trust) *Path {
	p := &Path{trust: trust}
	switch {
	case source == "":
	case source[0] == '$':
		for rest := source[1:]; rest != ""; {
			s, after, ok := cutStep(rest)
			if !ok {
				fn.Failf("the JSON path %s is malformed at %s", fn.Quote(source), fn.Quote(rest))
			}
			p.steps, p.many, rest = append(p.steps, s), p.many || s.all, after
		}
	case source[0] == '/':
		for key := range strings.SplitSeq(source[1:], "/") {
			index, err := strconv.ParseUint(key, 10, 31)
			key = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
			p.steps = append(p.steps, step{inObject: true, inArray: err == nil && (key == "0" || key[0] != '0'), key: key, index: int(index)})
		}
	default:
		p.steps = []step{{inObject: true, key: source}}
	}
	return p
}

// Many reports whether the path has a wildcard, and so may find any number of values.
func (p *Path) Many() bool { return p.many }

func cutStep(s string) (_ step, rest string, ok bool) {
	switch {
	case strings.HasPrefix(s, ".*"):
		return step{inObject: true, all: true}, s[2:], true
	case strings.HasPrefix(s, "[*]"):
		return step{inArray: true, all: true}, s[3:], true
	case strings.HasPrefix(s, `."`):
		return cutQuoted(s[2:])
	case strings.HasPrefix(s, "['"): // as Spark has it
		key, rest, ok := strings.Cut(s[2:], "']")
		return step{inObject: true, key: key}, rest, ok
	case s[0] == '.':
		end := 1 + strings.IndexAny(s[1:]+".", ".[")
		return step{inObject: true, key: s[1:end]}, s[end:], end > 1
	}
	digits, rest, ok := strings.Cut(s[1:], "]")
	if strings.HasPrefix(digits, "#-") {
		digits = digits[1:]
	}
	index, err := strconv.Atoi(digits)
	return step{inArray: true, index: index}, rest, ok && s[0] == '[' && err == nil
}

func cutQuoted(s string) (_ step, rest string, ok bool) {
	var key []byte
	for i := 0; i < len(s); i++ {
		if s[i] == '"' {
			return step{inObject: true, key: string(key)}, s[i+1:], true
		}
		if strings.HasPrefix(s[i:], `\"`) || strings.HasPrefix(s[i:], `\\`) {
			i++
		}
		key = append(key, s[i])
	}
	return step{}, "", false
}

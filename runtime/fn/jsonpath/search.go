package jsonpath

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
)

// search returns what the path finds in a document. It checks and searches in one pass,
// and builds no tree. Several paths into one document check it only once.
func (p *Path) search(b *fn.Buffer, document string) []jsontoken.Value {
	p.found, p.outline, p.valid = p.found[:0], p.outline[:0], p.trust == Trusted
	if jsontoken.IsPadded(b.Document, document) {
		if p.text, p.valid = b.Document, true; len(b.Members) > 0 && len(p.steps) > 0 && p.steps[0].inObject && !p.steps[0].all {
			return p.searchMember(b.Members)
		}
	} else {
		p.own = jsontoken.Pad(p.own, document)
		p.text = p.own
	}
	end := p.descend(jsontoken.SkipSpace(p.text, 0), 0)
	if p.done() {
		return p.found
	}
	if end = jsontoken.SkipEnd(p.text, end); end >= 0 {
		if !p.valid {
			b.Document, p.own, b.Members, p.outline = p.own, b.Document, p.outline, b.Members
		}
		return p.found
	}
	if p.trust != Forgiven {
		fn.Failf("malformed JSON at byte %d of %s", ^end+1, fn.Quote(document))
	}
	return nil
}

// searchMember goes straight to the member that the first step names.
func (p *Path) searchMember(members [][3]int) []jsontoken.Value {
	for _, m := range members {
		if p.steps[0].hasKey(p.text[m[0]:m[1]]) {
			p.descend(m[2], 1)
			break
		}
	}
	return p.found
}

func (p *Path) done() bool { return p.valid && len(p.found) > 0 && !p.many }

// descend passes a value to which so many steps have led, as jsontoken's functions do.
func (p *Path) descend(at, depth int) int {
	if opener := p.text[at]; depth < len(p.steps) && depth < jsontoken.MaxDepth {
		if s := &p.steps[depth]; opener == '{' && s.inObject || opener == '[' && s.inArray {
			return p.members(at, depth, s)
		}
	}
	end, kind := jsontoken.SkipValue(p.text, at, depth)
	if depth == len(p.steps) && end >= 0 {
		p.found = append(p.found, jsontoken.Value{Start: at, End: end, Kind: kind})
	}
	return end
}

func (p *Path) members(at, depth int, s *step) int {
	text, closer, wanted := p.text, p.text[at]+(']'-'['), s.index
	if closer == ']' && wanted < 0 {
		if end, _ := jsontoken.SkipValue(text, at, depth); end < 0 {
			return end
		}
		wanted += count(text, at)
	}
	if at = jsontoken.SkipSpace(text, at+1); text[at] == closer {
		return at + 1
	}
	for index, matched := 0, false; ; index++ {
		matches := index == wanted
		if closer == '}' {
			keyEnd, start := jsontoken.SkipKey(text, at)
			if start < 0 {
				return start
			}
			if depth == 0 {
				p.outline = append(p.outline, [3]int{at, keyEnd, start})
			}
			matches, at = !matched && s.hasKey(text[at:keyEnd]), start
		}
		if matches || s.all {
			if at, matched = p.descend(at, depth+1), true; p.done() {
				return at
			}
		} else {
			at, _ = jsontoken.SkipValue(text, at, depth+1)
		}
		if at < 0 {
			return at
		}
		switch at = jsontoken.SkipSpace(text, at); text[at] {
		case closer:
			return at + 1
		case ',':
			at = jsontoken.SkipSpace(text, at+1)
		default:
			return ^at
		}
	}
}

// hasKey rules out most keys by their length or first letter, which no escape can mend.
func (s *step) hasKey(quoted []byte) bool {
	if len(quoted)-2 < len(s.key) || s.key != "" && quoted[1] != s.key[0] && quoted[1] != '\\' {
		return false
	}
	return string(jsontoken.Content(quoted)) == s.key
}

func count(text []byte, at int) (members int) {
	for range jsontoken.Members(text, at) {
		members++
	}
	return members
}

// first returns the one value that the path finds, if there is one.
func (p *Path) first(b *fn.Buffer, document string) (jsontoken.Value, bool) {
	if p.many {
		fn.Fail("a JSON path with a wildcard must be a constant")
	}
	if found := p.search(b, document); len(found) > 0 {
		return found[0], true
	}
	return jsontoken.Value{}, false
}

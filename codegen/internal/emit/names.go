package emit

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Names makes Go identifiers of any text. None equals another of its scope or of one
// around it, a keyword, or a predeclared name.
type Names struct {
	outer   *Names
	taken   map[string]bool
	shunned []string       // free for inner scopes, but not for this one
	last    map[string]int // the number last tried after each stem
}

// NewNames returns an empty scope, such as the fields of a struct.
func NewNames() *Names { return newNames(nil) }

func newNames(taken []string) *Names {
	n := &Names{taken: map[string]bool{}, last: map[string]int{}}
	for _, name := range taken {
		n.taken[name] = true
	}
	return n
}

// Inner returns a scope inside n.
func (n *Names) Inner() *Names {
	inner := NewNames()
	inner.outer = n
	return inner
}

// Local returns a new name that is not exported, such as orderKey for "order_key". Where the
// text is an expression, its constants have no part in the name.
func (n *Names) Local(text string) string {
	if strings.ContainsAny(text, "'0123456789") {
		text = constants.ReplaceAllString(text, " ")
	}
	name := camel(text, unicode.ToLower)
	if name == "" || !unicode.IsLetter([]rune(name)[0]) || token.IsExported(name) {
		name = "v" + name
	}
	return n.unique(name)
}

var constants = regexp.MustCompile(`'[^']*'|\b\d\w*`)

// Exported returns a new exported name, such as OrderKey for "order_key".
func (n *Names) Exported(text string) string {
	name := camel(text, unicode.ToUpper)
	if !token.IsExported(name) {
		name = "X" + name
	}
	return n.unique(name)
}

// shun keeps this scope from making the names, which must be sorted. Code that is
// spliced in may declare them, and would then hide whatever had them here.
func (n *Names) shun(names []string) { n.shunned = names }

// Shuns reports whether shun was given the name.
func (n *Names) Shuns(name string) bool {
	_, found := slices.BinarySearch(n.shunned, name)
	return found
}

// Claim takes exactly the given name, and reports whether it was free.
func (n *Names) Claim(name string) bool {
	for scope := n; scope != nil; scope = scope.outer {
		if scope.taken[name] {
			return false
		}
	}
	n.taken[name] = true
	return !token.IsKeyword(name) && types.Universe.Lookup(name) == nil && name != "init" && name != "main"
}

func (n *Names) unique(stem string) string {
	name := stem
	for n.Shuns(name) || !n.Claim(name) {
		n.last[stem] = max(n.last[stem]+1, 2)
		name = stem + strconv.Itoa(n.last[stem])
	}
	return name
}

// release lets a name be used again, once its variable's block has ended.
func (n *Names) release(name string) { delete(n.taken, name) }

// Names made of long expressions are cut after the word that passes this length.
const longName = 32

var initialisms = map[string]bool{"id": true, "ip": true, "url": true, "uri": true, "uuid": true, "json": true, "http": true, "api": true, "sql": true}

func camel(text string, first func(rune) rune) string {
	var name []rune
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(name) > longName {
			break
		}
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		start := unicode.ToUpper
		if len(name) == 0 {
			start = first
		}
		if initialisms[word] {
			word = strings.Map(start, word)
		}
		runes := []rune(word)
		name = append(append(name, start(runes[0])), runes[1:]...)
	}
	return string(name)
}

package coding

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

// URLEncode returns s with each byte but letters, digits and -._~ as % and two digits.
func URLEncode(b *fn.Buffer, s string) string {
	text := b.Start(len(s) + len(s)/2)
	for i := range len(s) {
		if c := s[i]; c|0x20-'a' < 26 || c-'0' < 10 || c == '-' || c == '.' || c == '_' || c == '~' {
			text = append(text, c)
		} else {
			text = append(text, '%', digits[c>>4], digits[c&15])
		}
	}
	fn.CheckSize("url_encode", len(text))
	return b.Finish(text)
}

// URLDecode undoes [URLEncode]. Unlike package url, it leaves alone a + and a % that has no digits.
func URLDecode(b *fn.Buffer, s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	text := b.Start(len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) {
			if code, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		text = append(text, c)
	}
	if !utf8.Valid(text) {
		fn.Failf("%s does not decode to UTF-8", fn.Quote(s))
	}
	return b.Finish(text)
}

// URLPart returns a part of a URL as it is written there, or NULL if it has none. It splits
// as appendix B of RFC 3986 does, and so finds no URL malformed.
func URLPart(url, part string) (string, bool) {
	rest, fragment, hasFragment := strings.Cut(url, "#")
	path, query, hasQuery := strings.Cut(rest, "?")
	scheme, authority := "", ""
	if i := strings.IndexByte(path, ':'); i > 0 && !strings.Contains(path[:i], "/") {
		scheme, path = path[:i], path[i+1:]
	}
	if after, ok := strings.CutPrefix(path, "//"); ok {
		authority, _, _ = strings.Cut(after, "/")
		path = after[len(authority):]
	}
	at := strings.LastIndexByte(authority, '@')
	switch part {
	case "PROTOCOL":
		return scheme, scheme != ""
	case "AUTHORITY":
		return authority, authority != ""
	case "USERINFO":
		return authority[:max(at, 0)], at >= 0
	case "HOST":
		host := authority[at+1:]
		if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
			host = host[:port]
		}
		return host, host != ""
	case "PATH":
		return path, true
	case "FILE":
		return rest[len(rest)-len(path)-len(query)-int(fn.BoolToInt64(hasQuery)):], true
	case "QUERY":
		return query, hasQuery
	case "REF":
		return fragment, hasFragment
	}
	return "", false
}

// URLParameter returns the first value of a key in the part QUERY, or NULL.
func URLParameter(url, part, key string) (string, bool) {
	query, _ := URLPart(url, part)
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok && name == key && part == "QUERY" {
			return value, true
		}
	}
	return "", false
}

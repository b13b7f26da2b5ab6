package jsonpath

import (
	"strconv"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/jsonvalue"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

func (p *Path) compact(b *fn.Buffer, v jsontoken.Value) string {
	return b.Finish(jsonvalue.AppendCompact(b.Start(v.End-v.Start), p.text, v))
}

func (p *Path) plain(b *fn.Buffer, document string, v jsontoken.Value) (string, bool) {
	switch v.Kind {
	case jsontoken.Missing, jsontoken.Null:
		return "", false
	case jsontoken.Quoted:
		return document[v.Start+1 : v.End-1], true
	case jsontoken.Escaped:
		return b.Finish(jsontoken.AppendString(b.Start(v.End-v.Start), p.text[v.Start:v.End])), true
	}
	return p.compact(b, v), true
}

// Extract returns the JSON at a path.
func Extract(b *fn.Buffer, document string, p *Path) (string, bool) {
	v, ok := p.first(b, document)
	return p.compact(b, v), ok
}

// Text is like [Extract], but takes a string out of its quotes and gives NULL for null.
func Text(b *fn.Buffer, document string, p *Path) (string, bool) {
	v, _ := p.first(b, document)
	return p.plain(b, document, v)
}

// Scalar is like [Extract], but gives NULL for null, an array or an object.
func Scalar(b *fn.Buffer, document string, p *Path) (string, bool) {
	v, ok := p.first(b, document)
	return p.compact(b, v), ok && v.Kind != jsontoken.Nested && v.Kind != jsontoken.Null
}

// Matches returns the list of all the JSON that a path with wildcards finds.
func Matches(b *fn.Buffer, document string, p *Path) string {
	out := b.Build(len(document))
	out.Open()
	var text []byte
	for _, v := range p.search(b, document) {
		text = jsonvalue.AppendCompact(text[:0], p.text, v)
		out.Text(mem.Text(text))
	}
	out.Close()
	return b.Built()
}

// SparkText is like [Text], but gives an array of what a wildcard finds if that is several values.
func SparkText(b *fn.Buffer, document string, p *Path) (string, bool) {
	found := p.search(b, document)
	switch {
	case len(found) == 0:
		return "", false
	case !p.many:
		return p.plain(b, document, found[0])
	case len(found) == 1:
		return p.compact(b, found[0]), true
	}
	text, separator := b.Start(len(document)), byte('[')
	for _, v := range found {
		text, separator = jsonvalue.AppendCompact(append(text, separator), p.text, v), ','
	}
	return b.Finish(append(text, ']')), true
}

// Exists reports whether there is anything at a path.
func Exists(b *fn.Buffer, document string, p *Path) bool {
	_, ok := p.first(b, document)
	return ok
}

// Length returns the length of the array at a path, or 0 for any other value.
func Length(b *fn.Buffer, document string, p *Path) (value.Int128, bool) {
	v, ok := p.first(b, document)
	if !ok || p.text[v.Start] != '[' {
		return value.Int128{}, ok
	}
	return value.Widen(int64(count(p.text, v.Start))), true
}

// Keys returns the list of the keys of the object at a path, which is empty for any other value.
func Keys(b *fn.Buffer, document string, p *Path) (string, bool) {
	v, ok := p.first(b, document)
	out := b.Build(len(document))
	if out.Open(); ok && p.text[v.Start] == '{' {
		for key := range jsontoken.Members(p.text, v.Start) {
			out.Text(mem.Text(jsontoken.Content(key)))
		}
	}
	out.Close()
	return b.Built(), ok
}

// Type names the type of what is at a path.
func Type(b *fn.Buffer, document string, p *Path) (string, bool) {
	v, ok := p.first(b, document)
	if !ok {
		return "", false
	}
	token := document[v.Start:v.End]
	if name, ok := typesByLetter[token[0]]; ok {
		return name, true
	}
	if _, err := strconv.ParseUint(token, 10, 64); err == nil {
		return "UBIGINT", true
	}
	if _, err := strconv.ParseInt(token, 10, 64); err == nil {
		return "BIGINT", true
	}
	return "DOUBLE", true
}

var typesByLetter = map[byte]string{'{': "OBJECT", '[': "ARRAY", '"': "VARCHAR", 'n': "NULL", 't': "BOOLEAN", 'f': "BOOLEAN"}

// Valid reports whether a text is JSON.
func Valid(document string) bool { return jsontoken.Valid(document) }

// Index returns the path of an array's element, counted from 0 or back from -1.
func Index(b *fn.Buffer, index int64) string {
	return b.Finish(append(strconv.AppendInt(append(b.Start(32), "$["...), index, 10), ']'))
}

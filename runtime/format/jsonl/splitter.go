package jsonl

import (
	"bytes"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/textfile"
)

// maxRows keeps a batch small when lines are short but the table is wide.
const maxRows = 4096

// A span is where a row has the value of a column.
type span struct {
	start, end uint32
	kind       jsontoken.Kind
	exact      bool // as its key was
}

// A splitter finds the values of some fields in each line.
type splitter struct {
	*syntax
	wanted []int // fields

	keys  map[string]*key // by their text
	root  key             // its next is the key that lines begin with
	spare key             // stands for a key that is not remembered

	lines       []byte
	starts      []uint32 // of each row's object
	spans       []span   // row by row
	name, lower []byte   // scratch
}

var splitters = sync.Pool{New: func() any { return &splitter{keys: make(map[string]*key)} }}

func (s *syntax) NewSplitter(fields []int) scan.Splitter {
	sp := splitters.Get().(*splitter)
	sp.syntax, sp.wanted = s, fields
	return sp
}

func (s *splitter) Release() {
	clear(s.keys)
	s.syntax, s.lines, s.root = nil, nil, key{}
	splitters.Put(s)
}

func (s *splitter) Split(_ int, lines []byte, _ bool) (rows, used int, fault *textfile.Fault) {
	s.lines, s.starts, s.spans = lines, s.starts[:0], s.spans[:0]
	text, width := lines[:len(lines)+textfile.Padding], len(s.wanted)
	for used = skipBlankLines(lines, 0); used < len(lines) && rows < maxRows; rows++ {
		s.starts = append(s.starts, uint32(used))
		s.spans = slices.Grow(s.spans, width)[:(rows+1)*width]
		row := s.spans[rows*width:]
		clear(row)
		if used, fault = s.object(text, used, row); fault != nil {
			return 0, 0, encodingFirst(lines, fault)
		}
		used = skipBlankLines(lines, used+1)
	}
	return rows, used, textfile.CheckUTF8(lines[:used])
}

// object fills a row from the object at a position, and returns the end of its line.
func (s *splitter) object(text []byte, start int, row []span) (int, *textfile.Fault) {
	for at, previous := start, &s.root; ; {
		lead, k := at, previous.next
		switch {
		case k != nil && k.beginsAt(text, at) && (len(k.text) <= keyBytes || bytes.HasPrefix(text[at:], []byte(k.text))):
			at = jsontoken.SkipSpace(text, at+len(k.text))
		case text[at] == '}' && isLineEnd(text[at+1]) && at != start:
			return at + 1, nil
		default:
			name, end := skipMember(text, at, at == start)
			if end < 0 {
				return 0, syntaxFault(text, start, ^end)
			}
			if name == nil {
				return end, nil
			}
			var remembered bool
			if k, remembered = s.keyFor(text[at:end], name); remembered {
				previous.next = k
			}
			if k.column == unknown && s.table.Inferred {
				return 0, textfile.Faultf(at, "the key %s is not in the first rows, from which the table's columns "+
					"were inferred; declare the columns, to read it or to pass over it", textfile.Excerpt(nameIn(text[at:end])))
			}
			at = end
		}
		end, kind := 0, jsontoken.Bare
		switch c := text[at]; { // the usual values are spared a call
		case c == '"':
			end, kind = jsontoken.SkipString(text, at)
		case c-'0' <= 9:
			end = jsontoken.SkipNumber(text, at)
		default:
			end, kind = jsontoken.SkipValue(text, at, 1)
		}
		if end < 0 {
			return 0, syntaxFault(text, start, ^end)
		}
		if k.column >= 0 {
			value := &row[k.column]
			if value.kind != jsontoken.Missing && (value.exact == k.exact || s.table.Inferred) {
				return 0, textfile.Faultf(at, "column %q has a second value, under the key %s",
					s.table.Fields[s.wanted[k.column]].Name, textfile.Excerpt(nameIn(text[lead:at])))
			}
			if value.kind == jsontoken.Missing || k.exact {
				*value = span{uint32(at), uint32(end), kind, k.exact}
			}
		}
		at, previous = end, k
	}
}

func (s *splitter) Cells(i int, c *cell.Cells) {
	c.Reset(s.lines, len(s.starts))
	whole := cell.TakesJSON(s.table.Fields[s.wanted[i]].Type)
	spans, width, starts, ends := s.spans[i:], len(s.wanted), c.Starts[:len(s.starts)], c.Ends[:len(s.starts)]
	for row := range starts {
		switch value := &spans[row*width]; {
		case value.kind <= jsontoken.Null:
			c.SetNull(row, s.starts[row])
		case value.kind < jsontoken.Quoted || whole:
			starts[row], ends[row] = value.start, value.end
		case value.kind == jsontoken.Quoted:
			starts[row], ends[row] = value.start+1, value.end-1
		default:
			content := s.lines[value.start+1 : value.end-1]
			starts[row], ends[row] = value.start+1, value.start+1+uint32(len(jsontoken.AppendUnescaped(content[:0], content)))
		}
	}
}

func (s *splitter) Start(row int) int { return int(s.starts[row]) }

// syntaxFault describes the wrong byte at a position, in the object at start.
func syntaxFault(text []byte, start, at int) *textfile.Fault {
	rest := text[at : at+bytes.IndexAny(text[at:], "\r\n")]
	switch opened := bytes.Count(text[start:at], []byte("[")) + bytes.Count(text[start:at], []byte("{")); {
	case len(rest) == 0:
		return textfile.Faultf(at, "invalid JSON: the line ends inside an object; JSON Lines has one whole object on each line")
	case at == start && rest[0] == '[':
		return textfile.Faultf(at, "the line begins an array, but JSON Lines has one object on each line; jq -c '.[]' converts one to the other")
	case at == start:
		return textfile.Faultf(at, "the line is not a JSON object: %s", textfile.Excerpt(string(rest)))
	case opened >= jsontoken.MaxDepth && (rest[0] == '[' || rest[0] == '{'):
		return textfile.Faultf(at, "JSON is nested deeper than the limit of %d", jsontoken.MaxDepth)
	}
	return textfile.Faultf(at, "invalid JSON at byte %d of the object: %s", at-start+1, textfile.Excerpt(string(rest)))
}

// encodingFirst prefers, to a fault in a line, the wrong encoding that explains it.
func encodingFirst(lines []byte, fault *textfile.Fault) *textfile.Fault {
	if other := textfile.CheckUTF8(lines[:fault.At+textfile.LineLength(lines[fault.At:])]); other != nil {
		return other
	}
	return fault
}

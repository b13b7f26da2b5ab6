package jsonl

import (
	"bytes"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// maxRows keeps a batch small when lines are short but the table is wide.
const maxRows = 4096

// A span is where a row has the value of a column.
type span struct {
	start, end uint32
	kind       jsontoken.Kind
	exact      bool // as its key was
}

// A grid holds a span for each column of some rows.
type grid struct {
	starts []uint32 // of each row's value
	spans  []span   // row by row
}

// add returns a new row, in which all is missing.
func (g *grid) add(start, width int) []span {
	g.starts = append(g.starts, uint32(start))
	row := column.Extend(&g.spans, width)
	clear(row)
	return row
}

func (g *grid) truncate(rows, width int) { g.starts, g.spans = g.starts[:rows], g.spans[:rows*width] }

// A splitter finds the values of some parts of the table in each line.
type splitter struct {
	*syntax
	columns []int // the numbers of the parts, of which the first so many are wanted
	parts   []table.Part
	wanted  int

	line       scope
	scopes     map[int]*scope // by their part
	remembered int            // keys, in all of them

	lines          []byte
	rows, elements grid
	parents        []uint16 // the row of each element
	fault          *textfile.Fault
	name, lower    []byte // scratch
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

func (s *syntax) NewSplitter(parts []int) scan.Splitter {
	sp := splitters.Get().(*splitter)
	sp.syntax, sp.line, sp.scopes = s, scope{depth: 1, read: true, keys: map[string]*key{}}, map[int]*scope{}
	sp.chooseColumns(parts)
	return sp
}

func (s *splitter) Release() {
	s.syntax, s.lines, s.line, s.scopes, s.remembered = nil, nil, scope{}, nil, 0
	splitters.Put(s)
}

func (s *splitter) Split(_ int, lines []byte, _ bool) (rows, used int, fault *textfile.Fault) {
	s.lines, s.parents, s.fault = lines, s.parents[:0], nil
	s.rows.truncate(0, 0)
	s.elements.truncate(0, 0)
	text := lines[:len(lines)+textfile.Padding]
	for used = skipBlankLines(lines, 0); used < len(lines) && rows < maxRows; rows++ {
		if used = s.object(text, used, &s.line, s.rows.add(used, len(s.columns))); used >= 0 {
			if used = skipToLineEnd(text, used); used < 0 {
				s.failSyntax(text, ^used)
			}
		}
		if used < 0 {
			return 0, 0, encodingFirst(lines, s.fault)
		}
		used = skipBlankLines(lines, used+1)
	}
	return rows, used, textfile.CheckUTF8(lines[:used])
}

func (s *splitter) Cells(i int, c *cell.Cells) {
	part, g, width := &s.parts[i], &s.rows, len(s.columns)
	if part.Repeats() {
		g = &s.elements
	}
	c.Reset(s.lines, len(g.starts))
	if len(g.starts) == 0 {
		return
	}
	spans, starts, ends := g.spans[i:], c.Starts[:len(g.starts)], c.Ends[:len(g.starts)]
	c.JSON = cell.TakesJSON(part.Type) || len(part.Path) > 0 && part.Type.Layout() == value.Strings && anyUnquoted(spans, width)
	for row := range starts {
		switch value := &spans[row*width]; {
		case value.kind <= jsontoken.Null:
			c.SetNull(row, g.starts[row])
		case value.kind < jsontoken.Quoted || c.JSON:
			starts[row], ends[row] = value.start, value.end
		case value.kind == jsontoken.Quoted:
			starts[row], ends[row] = value.start+1, value.end-1
		default:
			content := s.lines[value.start+1 : value.end-1]
			starts[row], ends[row] = value.start+1, value.start+1+uint32(len(jsontoken.AppendUnescaped(content[:0], content)))
		}
	}
}

// anyUnquoted looks down a column for a value that is no string. Inside a nested value,
// its text is not the file's but the compact one.
func anyUnquoted(spans []span, width int) bool {
	for i := 0; i < len(spans); i += width {
		if kind := spans[i].kind; kind == jsontoken.Bare || kind == jsontoken.Nested {
			return true
		}
	}
	return false
}

func (s *splitter) Start(row int) int { return int(s.rows.starts[row]) }

// Parents implements scan.Unnester.
func (s *splitter) Parents() []uint16 { return s.parents }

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

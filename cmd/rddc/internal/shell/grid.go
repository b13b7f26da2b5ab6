package shell

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/rddc/rddc/runtime/watch"
)

// A grid takes a result as lines of cells between tabs, the first its header, and lays it out
// to fit a terminal. It keeps only the rows that it will show, however many there are.
type grid struct {
	columns []column
	maxRows int

	partial    []byte   // of a line
	head, tail [][]byte // the tail is a ring
	rows       int      // with the header
}

type column struct {
	kind    string
	numeric bool
	width   int
	cells   []string // the name, the kind, and each row's
}

func (g *grid) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if g.partial = append(g.partial, line...); line[len(line)-1] != '\n' {
			break
		}
		switch whole := g.partial[:len(g.partial)-1]; {
		case len(g.head) <= (g.maxRows+1)/2:
			g.head, g.partial = append(g.head, whole), nil
		case len(g.tail) < g.maxRows/2:
			g.tail, g.partial = append(g.tail, whole), nil
		case len(g.tail) > 0:
			oldest := &g.tail[(g.rows-len(g.head))%len(g.tail)]
			*oldest, g.partial = whole, (*oldest)[:0]
		default:
			g.partial = g.partial[:0]
		}
		g.rows++
	}
	return len(text), nil
}

const (
	more = "…"

	// A column of text is cut down to this width before any is left out.
	leastWidth = 14
	margins    = 3 // beside each column
)

// print writes the grid, and returns what there is to say of its size.
func (g *grid) print(to io.Writer, width int) (facts []string) {
	lines, rows := g.head, g.rows-1
	if facts = []string{watch.Quantity(rows, "row")}; rows > g.maxRows {
		lines = append(lines, bytes.Repeat([]byte(more+"\t"), len(g.columns)))
		facts[0] += fmt.Sprintf(" (%d shown)", g.maxRows)
	}
	for i := range g.tail {
		lines = append(lines, g.tail[(g.rows-len(g.head)+i)%len(g.tail)])
	}
	for i, line := range lines {
		for j, cell := range strings.Split(string(line), "\t")[:len(g.columns)] {
			c := &g.columns[j]
			if c.cells, c.width = append(c.cells, cell), max(c.width, uniseg.StringWidth(cell)); i == 0 {
				c.cells, c.width = append(c.cells, c.kind), max(c.width, min(uniseg.StringWidth(c.kind), leastWidth))
			}
		}
	}
	shown, left := fit(g.columns, cmp.Or(max(width, 0), 80))
	if left > 0 {
		facts = append(facts, fmt.Sprintf("%d columns (%d shown)", len(g.columns), len(g.columns)-left))
	}
	var text strings.Builder
	rule := func(left, between, right string) {
		for i, c := range shown {
			text.WriteString(map[bool]string{true: left, false: between}[i == 0] + strings.Repeat("─", c.width+2))
		}
		text.WriteString(right + "\n")
	}
	rule("┌", "┬", "┐")
	for i := range shown[0].cells {
		if i == 2 {
			rule("├", "┼", "┤")
		}
		for _, c := range shown {
			text.WriteString("│ " + c.pad(c.cells[i]) + " ")
		}
		text.WriteString("│\n")
	}
	rule("└", "┴", "┘")
	_, _ = io.WriteString(to, text.String()) // there is nowhere to say so
	return facts
}

// fit narrows the widest columns of text. If that is not enough it leaves out some in the
// middle, and says how many. A number is never cut while a column can go instead.
func fit(columns []column, width int) (shown []column, left int) {
	narrowest := func(c column) int { return map[bool]int{true: c.width, false: min(c.width, leastWidth)}[c.numeric] }
	total := func(widthOf func(column) int) int {
		sum := 1
		for _, c := range shown {
			sum += widthOf(c) + margins
		}
		return sum
	}
	gap := column{width: 1, cells: slices.Repeat([]string{more}, len(columns[0].cells))}
	for kept := min(len(columns), max(width/(margins+1), 1)); kept > 0; kept-- {
		if shown, left = slices.Clone(columns), len(columns)-kept; left > 0 {
			shown = slices.Replace(shown, (kept+1)/2, (kept+1)/2+left, gap)
		}
		if total(narrowest) <= width {
			break
		}
	}
	for most := width; most > 0; most-- {
		for i, c := range shown {
			if !c.numeric || most < leastWidth {
				shown[i].width = min(c.width, most)
			}
		}
		if total(func(c column) int { return c.width }) <= width {
			break
		}
	}
	return shown, left
}

// pad returns a cell in exactly the column's width.
func (c column) pad(cell string) string {
	width := uniseg.StringWidth(cell)
	if width > c.width {
		end, clusters := 0, uniseg.NewGraphemes(cell)
		for width = 1; clusters.Next() && width+clusters.Width() <= c.width; width += clusters.Width() {
			_, end = clusters.Positions()
		}
		cell = cell[:end] + more
	}
	if c.numeric {
		return strings.Repeat(" ", c.width-width) + cell
	}
	return cell + strings.Repeat(" ", c.width-width)
}

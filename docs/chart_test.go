// Package docs_test draws the README's chart and checks the manual's links.
package docs_test

import (
	"fmt"
	"html"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A figure is one row of the summary in benchmarks.md.
type figure struct {
	work, peer, text string
	ratio, goal      float64 // a goal of 0 is none
}

// summary reads the first table of a page: work, peer, ratio and goal.
func summary(t *testing.T, page string) (figures []figure) {
	_, rows, _ := strings.Cut(page, "|---|\n")
	rows, _, _ = strings.Cut(rows, "\n\n")
	for row := range strings.Lines(strings.NewReplacer("`", "", "**", "").Replace(rows)) {
		cells := strings.Split(strings.Trim(row, "|\n"), "|")
		require.Len(t, cells, 4, row)
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		number := func(text string) float64 {
			n, err := strconv.ParseFloat(text, 64)
			require.True(t, err == nil && n > 0, "%q is not a positive number, in %s", text, row)
			return n
		}
		f := figure{work: cells[0], peer: cells[1], text: cells[2], ratio: number(cells[2])}
		if cells[3] != "" {
			f.goal = number(cells[3])
		}
		figures = append(figures, f)
	}
	require.NotEmpty(t, figures)
	return figures
}

// The chart has its own background, since a page's theme need not be the system's.
const style = `text{font:13px system-ui,sans-serif;fill:#1f2328} .title{font-weight:600}
.panel{fill:#fff} .grid{stroke:#d8dee4} .par,.goal{stroke:#1f2328} .goal{fill:#fff}
.win{fill:#2f81d8} .loss{fill:#d9560b}
@media (prefers-color-scheme:dark){text{fill:#e6edf3} .panel,.goal{fill:#0d1117} .grid{stroke:#30363d} .par,.goal{stroke:#e6edf3}}`

// chart draws a bar for each figure on a log scale, from 1x to its ratio, under a heading for each peer.
func chart(figures []figure) string {
	const width, left, right, top, row = 860, 420, 830, 52, 20
	low, high := 0.5, 2.0
	for _, f := range figures {
		low, high = min(low, f.ratio), max(high, f.ratio, f.goal)
	}
	x := func(ratio float64) float64 {
		return math.Round(left + (right-left)*math.Log(ratio/low)/math.Log(high/low))
	}
	var bars, grid strings.Builder
	text := func(to *strings.Builder, x, y float64, attributes, text string) {
		fmt.Fprintf(to, "<text x=\"%g\" y=\"%g\" %s>%s</text>\n", x, y+4, attributes, html.EscapeString(text))
	}
	goal := func(x, y float64) { fmt.Fprintf(&bars, "<path class=\"goal\" d=\"M%g %gl5 5l-5 5l-5-5z\"/>\n", x, y-5) }
	const start, middle = `text-anchor="start"`, `text-anchor="middle"`

	text(&bars, 16, 20, `class="title"`, "rddc's speed, as a multiple of the peer's (log scale)")
	goal(right-36, 20)
	text(&bars, right-26, 20, start, "goal")
	y := float64(top)
	for i, f := range figures {
		if i == 0 || f.peer != figures[i-1].peer {
			text(&bars, 16, y+6, `class="title"`, "Against "+f.peer)
			y += row + 6
		}
		class, from, to := "win", x(1), x(f.ratio)
		if f.ratio < 1 {
			class, from, to = "loss", to, from
			text(&bars, x(1)+6, y, start, "slower")
		}
		text(&bars, 28, y, start, f.work)
		text(&bars, left-16, y, `class="title" text-anchor="end"`, f.text+"x")
		fmt.Fprintf(&bars, "<rect class=%q x=\"%g\" y=\"%g\" width=\"%g\" height=\"14\"/>\n", class, from, y-7, max(to-from, 2))
		if f.goal > 0 {
			goal(x(f.goal), y)
		}
		y += row
	}
	for _, tick := range []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500} {
		class := "grid"
		if tick == 1 {
			class = "par"
		}
		if low <= tick && tick <= high {
			fmt.Fprintf(&grid, "<path class=%q d=\"M%g %dV%g\"/>\n", class, x(tick), top, y-6)
			text(&grid, x(tick), top-10, middle, fmt.Sprintf("%gx", tick))
			text(&grid, x(tick), y+4, middle, fmt.Sprintf("%gx", tick))
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%g" viewBox="0 0 %[1]d %[2]g">
<!-- Made from the first table of benchmarks.md by: UPDATE=1 go test ./docs -->
<style>%s</style>
<rect class="panel" width="100%%" height="100%%" rx="6"/>
%s%s</svg>
`, width, y+24, style, &grid, &bars)
}

func TestChartIsUpToDate(t *testing.T) {
	page, err := os.ReadFile("benchmarks.md")
	require.NoError(t, err)
	drawn := chart(summary(t, string(page)))
	if os.Getenv("UPDATE") == "1" {
		require.NoError(t, os.WriteFile("speed.svg", []byte(drawn), 0o666))
	}
	held, err := os.ReadFile("speed.svg")
	require.NoError(t, err)
	require.Equal(t, string(held), drawn, "if the change is right, run with UPDATE=1")
}

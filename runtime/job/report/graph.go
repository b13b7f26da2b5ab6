package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/watch"
)

// The sizes of a graph, in pixels.
const (
	nodeWidth, nodeHeight = 168, 34
	nodeGapX, nodeGapY    = 12, 14
)

// A graph has the stages in layers, each above those that read it.
type graph struct {
	Width, Height int
	Nodes         []node
	Edges         []string // SVG paths
}

type node struct {
	X, Y                int
	Label, Detail, Hint string
	Share               int // pixels of its width, for its share of all task time
	Troubled            bool
}

// newGraph takes the stages in order of their start. It draws only the edges that follow
// that order, so a loop's stages, which read each other, appear as its first round.
func newGraph(stages []*watch.Stage) (g graph) {
	places, total := map[string]int{}, 1e-9
	inputs := make([][]int, len(stages))
	for i, s := range stages {
		for _, name := range s.Inputs {
			if from, earlier := places[name]; earlier {
				inputs[i] = append(inputs[i], from)
			}
		}
		places[s.Name], total = i, total+s.TaskSeconds
	}
	// Each stage is as low as it can be, which keeps edges short.
	heights, top := make([]int, len(stages)), 0
	for i := range slices.Backward(stages) {
		for _, from := range inputs[i] {
			heights[from] = max(heights[from], heights[i]+1)
		}
		top = max(top, heights[i])
	}
	filled := make([]int, top+1)
	for i, s := range stages {
		n := newNode(s, total)
		n.X, n.Y = 1+filled[heights[i]]*(nodeWidth+nodeGapX), 1+(top-heights[i])*(nodeHeight+nodeGapY)
		filled[heights[i]]++
		g.Nodes, g.Width, g.Height = append(g.Nodes, n), max(g.Width, n.X+nodeWidth+1), max(g.Height, n.Y+nodeHeight+1)
		for _, from := range inputs[i] {
			x, y, toX := g.Nodes[from].X+nodeWidth/2, g.Nodes[from].Y+nodeHeight, n.X+nodeWidth/2
			if n.Y-y > nodeGapY { // it passes beside the layers between
				x, toX = x+nodeWidth/2, toX+nodeWidth/4
				g.Edges = append(g.Edges, fmt.Sprintf("M%d %dh%dV%dH%dV%d", x, y-nodeHeight/2, nodeGapX/2, n.Y-nodeGapY*2/3, toX, n.Y))
				g.Width = max(g.Width, x+nodeGapX)
			} else {
				g.Edges = append(g.Edges, fmt.Sprintf("M%d %dv%dH%dV%d", x, y, nodeGapY/3, toX, n.Y))
			}
		}
	}
	return g
}

func newNode(s *watch.Stage, total float64) node {
	label := s.Name
	if i := slices.IndexFunc(s.Fused, func(name string) bool { return strings.HasPrefix(name, "scan ") }); i >= 0 {
		label += ": " + s.Fused[i]
	}
	return node{
		Share: int(nodeWidth * s.TaskSeconds / total),
		Label: shortened(label, 25), Detail: watch.Quantity(s.Tasks, "task") + ", " + watch.Seconds(s.TaskSeconds),
		Hint: strings.Join(append([]string{s.Name}, s.Fused...), " ← "), Troubled: s.Retries+s.Recomputed > 0,
	}
}

func (m *markup) graph(g graph) {
	m.line(`<h3>Stages <small>shaded by their share of the time</small></h3>`)
	m.line(`<svg role="img" aria-label="The graph of the stages" width="%d" height="%d">`, g.Width, g.Height)
	for _, path := range g.Edges {
		m.line(`<path class="edge" d="%s"/>`, path)
	}
	for _, n := range g.Nodes {
		m.line(`<g transform="translate(%d %d)"><title>%s</title>`, n.X, n.Y, n.Hint)
		m.line(`<rect class="%s" width="%d" height="%d" rx="4"/>`, map[bool]string{false: "node", true: "node troubled"}[n.Troubled], nodeWidth, nodeHeight)
		m.line(`<rect class="share" width="%d" height="%d" rx="4"/>`, n.Share, nodeHeight)
		m.line(`<text x="8" y="14">%s</text><text class="faint" x="8" y="28">%s</text></g>`, n.Label, n.Detail)
	}
	m.line(`</svg>`)
}

//go:build shared

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGraphalytics(t *testing.T) {
	rounds := map[string]int{"pr/dir": 14, "pr/undir": 26, "cdlp/dir": 5, "cdlp/undir": 5}
	path := func(name string) string { return filepath.Join(os.Getenv("RDDC_SHARED"), "data", "graph", name) }
	for _, name := range []string{"pr", "bfs", "wcc", "sssp", "cdlp", "lcc"} {
		for i, kind := range []string{"dir", "undir"} {
			own, example := name+"/"+kind, "example/example-"+kind+"ected"
			p := Params{Algorithm: strings.Replace(name, "pr", "pagerank", 1), Source: 1, Iterations: rounds[own]}
			if p.Edges, p.Vertices, p.Undirected = path(own+"-input.e"), path(own+"-input.v"), i == 1; name != "sssp" {
				// An adjacency list has each undirected edge from both ends.
				p.Edges, p.Vertices, p.Undirected = edgesOf(t, path(own+"-input")), path(own+"-input"), false
			}
			t.Run(own, func(t *testing.T) { check(t, p, path(own+"-output")) })
			p.Edges, p.Vertices, p.Undirected, p.Source, p.Iterations = path(example+".e"), path(example+".v"), i == 1, int64(1+i), 2
			t.Run(example+"-"+name, func(t *testing.T) { check(t, p, path(example+"-"+strings.ToUpper(name))) })
		}
	}
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.TrimSpace(string(text))
}

func edgesOf(t *testing.T, adjacency string) string {
	var edges []byte
	for line := range strings.Lines(read(t, adjacency)) {
		fields := strings.Fields(line)
		for _, target := range fields[1:] {
			edges = fmt.Appendln(edges, fields[0], target)
		}
	}
	path := filepath.Join(t.TempDir(), "edges")
	require.NoError(t, os.WriteFile(path, edges, 0o600))
	return path
}

func check(t *testing.T, p Params, expected string) {
	var out strings.Builder
	p.Output = &out
	_, err := Analyse.Run(t.Context(), nil, p)
	require.NoError(t, err)
	want, got := strings.Fields(read(t, expected)), strings.Fields(out.String())
	require.Len(t, got, len(want))
	for i := range want {
		if i%2 == 0 || !strings.Contains(want[i], ".") {
			require.Equal(t, want[i], got[i], "line %d", i/2+1)
			continue
		}
		w, _ := strconv.ParseFloat(want[i], 64)
		g, err := strconv.ParseFloat(got[i], 64)
		require.NoError(t, err)
		require.InDelta(t, w, g, 1e-4*w, "vertex %s", want[i-1])
	}
}

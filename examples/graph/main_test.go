package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShortestRoads(t *testing.T) {
	var out strings.Builder
	_, err := Analyse.Run(t.Context(), nil, Params{Algorithm: "sssp", Edges: "roads.txt", Undirected: true, Source: 5, Output: &out})
	require.NoError(t, err)
	assert.Equal(t, "1 20\n2 21\n3 11\n4 6\n5 0\n6 9\n7 Infinity\n8 Infinity\n", out.String())
}

package sql

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var roughToken = regexp.MustCompile(`'[^']*'|[\w@]+|[<>=|:/]+|\S`)

// mutants returns queries that are a few tokens away from valid ones. These reach
// far deeper into the binder than random bytes do.
func mutants(t *testing.T, n int) []string {
	var queries [][]string
	for _, c := range slices.Concat(readCases(t, "testdata/select.txt"), readCases(t, "testdata/misreadings.txt")) {
		text, _, _ := strings.Cut(c, divider)
		for line := range strings.Lines(text) {
			if !strings.HasPrefix(line, "--") {
				queries = append(queries, roughToken.FindAllString(strings.TrimRight(line, ";\n"), -1))
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	span := func(tokens []string, most int) (int, int) {
		i := random.IntN(len(tokens) + 1)
		return i, min(i+random.IntN(most+1), len(tokens))
	}
	texts := make([]string, n)
	for k := range texts {
		tokens := slices.Clone(queries[random.IntN(len(queries))])
		for range 1 + random.IntN(2) {
			donor := queries[random.IntN(len(queries))]
			i, j := span(tokens, 2)
			from, to := span(donor, 1<<random.IntN(4))
			tokens = slices.Replace(tokens, i, j, donor[from:to]...)
		}
		texts[k] = strings.Join(tokens, " ")
	}
	return texts
}

func TestMutantsBindOrAreRefused(t *testing.T) {
	bound := 0
	for _, text := range mutants(t, 10_000) {
		require.NotPanics(t, func() {
			if script, err := bind(text); err == nil {
				verify(t, script)
				bound++
			}
		}, text)
	}
	require.Greater(t, bound, 100)
}

package graph

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
)

func TestReading(t *testing.T) {
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "e.txt")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		edges := jobtest.Must(ReadWeightedEdges(c, file("\uFEFF# comment\n1 2\r\n\n -9223372036854775808\t\t3 0.5 note\n% too\n4 4 1e3")).Collect())
		assert.Equal(t, []Edge[float64]{{1, 2, 1}, {-1 << 63, 3, 0.5}, {4, 4, 1000}}, edges)
		assert.Equal(t, []int64{7, 8}, jobtest.Must(rdd.Keys(ReadVertices(c, file("7 seven\n8"))).Collect()))
		assert.Empty(t, jobtest.Must(ReadEdges(c, file("")).Collect()))

		many := strings.Repeat("100000 200000\n", 100_000) // more than one split
		for line, want := range map[string]string{
			"1":                     "e.txt:100001: the line has no target",
			"1,2":                   `e.txt:100001: the source "1,2" is not a whole number`,
			"1 9223372036854775808": `e.txt:100001: the target "9223372036854775808" is not`,
			"1 2 heavy":             `e.txt:100001: the weight "heavy" is not a number`,
		} {
			assert.ErrorContains(t, jobtest.ErrorOf(FromEdges(ReadWeightedEdges(c, file(many+line+"\n"+many[:140])), 0).Vertices().Count()), want)
		}
	})
}

func FuzzParseEdges(f *testing.F) {
	for _, seed := range []string{"1 2\n12345678 123456789\n1234567890123456 12345678901234567\n0 0 0 0 0 0 0 0 0", "1 2\r3 4 x\r\n#\r5 6", "1  +2\n3\xb0 4                \n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, _, err := parseEdges([]byte(text+"\n"), nil)
		var want []Edge[struct{}]
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
			fields := append(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }), "#", "#")
			if fields[0][0] == '#' || fields[0][0] == '%' {
				continue
			}
			source, sourceErr := strconv.ParseInt(fields[0], 10, 64)
			target, targetErr := strconv.ParseInt(fields[1], 10, 64)
			if sourceErr != nil || targetErr != nil {
				require.Error(t, err)
				return
			}
			want = append(want, Edge[struct{}]{Source: source, Target: target})
		}
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

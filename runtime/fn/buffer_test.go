package fn_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fn"
)

func TestTextsLastUntilTheReset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var b fn.Buffer
	for range 30 {
		b.Reset()
		got, want, longest := []string{""}, []string{""}, 1<<random.IntN(19)
		for i := range random.IntN(60) {
			head, tail := max(0, i-random.IntN(3)), strings.Repeat(string(rune('a'+i%26)), random.IntN(longest))
			if len(got[head]) > longest {
				head = 0
			}
			got, want = append(got, fn.Concat(&b, got[head], tail)), append(want, want[head]+tail)
		}
		for i := range got {
			require.True(t, got[i] == want[i], "text %d", i)
		}
	}
}

func TestABufferThatIsResetStopsAllocating(t *testing.T) {
	var b fn.Buffer
	part := strings.Repeat("x", 1000)
	require.Zero(t, testing.AllocsPerRun(20, func() {
		b.Reset()
		for range 1000 {
			fn.Concat(&b, part, part)
		}
	}))
}

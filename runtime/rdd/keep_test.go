package rdd

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rddc/rddc/runtime/internal/wire"
)

func TestChunksEndAlikeWhetherOrNotTheyAreTaken(t *testing.T) {
	batch := wire.RowsOf(make([]int, 700))
	lengths := func(taken bool) (lengths []int) {
		inChunks(func(yield emitter) {
			for i := 0; i < 200 && yield(batch); {
				i++
			}
		}, func(chunk buffer) bool {
			lengths = append(lengths, chunk.Len)
			return taken
		})
		return lengths
	}
	assert.Equal(t, lengths(true), lengths(false))
}

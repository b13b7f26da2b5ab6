package table

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUniqueNames(t *testing.T) {
	assert.Equal(t, []string{"a", "a_2", "a_1", "a_3", "a_1_1"}, UniqueNames([]string{"a", "a", "a_1", "a", "a_1"}))
}

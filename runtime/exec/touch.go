package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/key"
)

// After a shuffle, the strings of neighbouring rows lie far apart. A loop that compares them
// waits for each in turn, and these, which only load them, for many at once. Their results
// mean nothing, but keep the loads alive.

//go:noinline
func touchStrings(texts []string) (sum byte) {
	for _, text := range texts {
		if text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	return sum
}

//go:noinline
func touchLongKeys(groups array) (sum byte) {
	rows, n := strideOf(groups), groups.len()
	for _, field := range groups.memory().Shape.References {
		if field.Kind != shape.Text {
			continue
		}
		for i := range n {
			if text := (*key.Text)(unsafe.Add(unsafe.Pointer(rows.at(i)), field.Offset)).Long(); text != "" {
				sum += text[0] + text[len(text)-1]
			}
		}
	}
	return sum
}

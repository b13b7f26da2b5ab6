package deepcopy

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFingerprintSeesEachChangeAndNothingElse(t *testing.T) {
	type node struct {
		next    *node
		byName  map[string]*node
		weights []float64
		any     any
	}
	root := &node{byName: map[string]*node{}, weights: []float64{math.NaN(), 1}, any: []int{1}}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		root.byName[name] = &node{next: root, byName: root.byName}
	}
	for i, change := range []func(){
		func() { root.weights[1]++ }, func() { root.any.([]int)[0]++ }, func() { root.byName["c"].next = nil },
		func() { delete(root.byName, "a") }, func() { root.byName["b"], root.byName["d"] = root.byName["d"], root.byName["b"] },
	} {
		before := Fingerprint(root)
		for range 10 {
			require.Equal(t, before, Fingerprint(root))
		}
		change()
		require.NotEqual(t, before, Fingerprint(root), i)
	}
}

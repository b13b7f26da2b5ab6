//go:build goexperiment.simd && amd64

package kernel

import "testing"

// A CPU passes over the versions for older ones, so the tests run again as each of those.
func TestAsOlderCPUs(t *testing.T) {
	for _, feature := range []struct {
		name string
		has  *bool
	}{{"without AVX-512", &hasAVX512}, {"without AVX2", &hasAVX2}} {
		if !*feature.has {
			continue
		}
		*feature.has = false
		t.Cleanup(func() { *feature.has = true })
		for _, test := range []func(*testing.T){
			TestLanes, TestMaskLookup, TestPositionsAndCompact, TestFloatKeys, TestAddMultiple, TestMaskBits, TestMaskBloom,
			TestMarkContaining, TestUnpackPlanesUndoesPackPlanes, TestMatchText, TestTextPositions,
		} {
			t.Run(feature.name, test)
		}
	}
}

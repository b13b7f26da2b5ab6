//go:build goexperiment.simd && amd64

package kernel

import "testing"

// MatchText passes over the AVX2 version on a CPU that has AVX-512.
func TestMatchTextAVX2(t *testing.T) {
	if !hasAVX2 {
		t.Skip("no AVX2")
	}
	checkMatchText(t, matchTextAVX2)
}

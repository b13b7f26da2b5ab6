//go:build goexperiment.simd && amd64

package kernel

import "simd/archsimd"

var (
	hasAVX2   = archsimd.X86.AVX2()
	hasAVX512 = archsimd.X86.AVX512() && archsimd.X86.AVX512VBMI2()
)

//go:build goexperiment.simd && amd64 && !go1.27

package kernel

import "simd/archsimd"

// Go 1.27 renames these operations.

func truncateTo32(v archsimd.Uint64x8) archsimd.Uint32x8 { return v.TruncateToUint32() }
func truncateTo8(v archsimd.Uint32x16) archsimd.Uint8x16 { return v.TruncateToUint8() }

func sumBytes(v, zero archsimd.Uint8x32) archsimd.Uint64x4 { return v.SumAbsDiff(zero).AsUint64x4() }

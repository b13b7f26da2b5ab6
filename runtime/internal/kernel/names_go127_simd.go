//go:build goexperiment.simd && amd64 && go1.27

package kernel

import "simd/archsimd"

// Go 1.26 has longer names for these operations.

func truncateTo32(v archsimd.Uint64x8) archsimd.Uint32x8 { return v.TruncToUint32() }
func truncateTo8(v archsimd.Uint32x16) archsimd.Uint8x16 { return v.TruncToUint8() }

func sumBytes(v, zero archsimd.Uint8x32) archsimd.Uint64x4 { return v.SumOf8AbsDiff(zero) }

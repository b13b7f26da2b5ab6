//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// For one block at a time, AVX-512 would gain nothing over AVX2.
//
//go:norace
//go:nocheckptr
func matchSpaces(block *[TextBlock]byte, n int) (spaces, high uint64) {
	if !hasAVX2 {
		return matchSpacesPortable(block, n)
	}
	lo, hi := *(*archsimd.Int8x32)(unsafe.Pointer(&block[0])), *(*archsimd.Int8x32)(unsafe.Pointer(&block[32]))
	blank, zero := archsimd.BroadcastInt8x32(' '), archsimd.BroadcastInt8x32(0)
	before, after := archsimd.BroadcastInt8x32('\t'-1), archsimd.BroadcastInt8x32('\r'+1)
	spaces = uint64(lo.Greater(before).And(after.Greater(lo)).Or(lo.Equal(blank)).ToBits()) |
		uint64(hi.Greater(before).And(after.Greater(hi)).Or(hi.Equal(blank)).ToBits())<<32
	high = uint64(zero.Greater(lo).ToBits()) | uint64(zero.Greater(hi).ToBits())<<32
	archsimd.ClearAVXUpperBits()
	return spaces, high
}

//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// Constants are loaded where they are used: Go keeps no more than 15 vectors in
// registers, and its shifts by a number use an instruction that stalls some CPUs.
type (
	byteTable [64]uint8
	wordTable [16]uint32
)

func (t *byteTable) load() archsimd.Uint8x64  { return *(*archsimd.Uint8x64)(unsafe.Pointer(t)) }
func (t *wordTable) load() archsimd.Uint32x16 { return *(*archsimd.Uint32x16)(unsafe.Pointer(t)) }

func (t *byteTable) half() archsimd.Uint8x32 { return *(*archsimd.Uint8x32)(unsafe.Pointer(t)) }

func bytesOf(f func(i int) int) (t byteTable) {
	for i := range t {
		t[i] = uint8(f(i))
	}
	return t
}

func wordsOf(f func(i int) int) (t wordTable) {
	for i := range t {
		t[i] = uint32(f(i))
	}
	return t
}

func every(n int) wordTable { return wordsOf(func(int) int { return n }) }

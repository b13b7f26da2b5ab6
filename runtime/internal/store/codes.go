package store

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// storedCodes are one unsigned number for each row of a block. Those of whole bytes are
// used in place. The other forms are chosen only where expanding a block takes no longer
// than reading it, expanded, from main memory.
type storedCodes struct {
	bits     int64  // of a code: 0 if all are zero, 1 or 2 if packed, or 8, 16 or 32
	data     extent // a code for each row, or for each run
	lastRows extent // if they are stored as runs, where each ends
}

// A run must stand for this many bytes on average, or its branch costs more than it saves.
const bytesPerRun = 256

// A codeWriter holds the buffers in which codes are given their form.
type codeWriter struct {
	out            *fileWriter
	narrow, packed []byte
	lastRows       []uint16
}

// write stores each word less base, which leaves none above largest.
func (w *codeWriter) write(words []int64, base int64, largest uint64) storedCodes {
	w.narrow = slices.Grow(w.narrow[:0], 4*len(words))[:4*len(words)]
	switch {
	case largest == 0:
		return storedCodes{}
	case largest <= 3: // with more bits, unpacking costs more time than it saves
		return writeLanes(w, narrow[uint8](w.narrow, words, base), bits.Len64(largest))
	case largest <= math.MaxUint8:
		return writeLanes(w, narrow[uint8](w.narrow, words, base), 8)
	case largest <= math.MaxUint16:
		return writeLanes(w, narrow[uint16](w.narrow, words, base), 16)
	}
	return writeLanes(w, narrow[uint32](w.narrow, words, base), 32)
}

func narrow[T kernel.Lane](buffer []byte, words []int64, base int64) []T {
	codes := mem.View[T](buffer)[:len(words)]
	for i, word := range words {
		codes[i] = T(word - base)
	}
	return codes
}

// writeLanes stores codes that need so many bits. It may overwrite them.
func writeLanes[T kernel.Lane](w *codeWriter, codes []T, bits int) storedCodes {
	if w.lastRows = findRuns(w.lastRows[:0], codes, len(mem.Bytes(codes))/bytesPerRun); len(w.lastRows) > 0 {
		for run, row := range w.lastRows {
			codes[run] = codes[row]
		}
		return storedCodes{int64(max(bits, 8)), w.out.write(mem.Bytes(codes[:len(w.lastRows)])), w.out.write(mem.Bytes(w.lastRows))}
	}
	if bits >= 8 {
		return storedCodes{bits: int64(bits), data: w.out.write(mem.Bytes(codes))}
	}
	size := kernel.PlaneSize(len(codes), bits)
	w.packed = slices.Grow(w.packed[:0], size)[:size]
	kernel.PackPlanes(w.packed, mem.Bytes(codes), bits)
	return storedCodes{bits: int64(bits), data: w.out.write(w.packed)}
}

// findRuns appends the last row of each run, or nothing if there are more than most.
func findRuns[T kernel.Lane](lastRows []uint16, codes []T, most int) []uint16 {
	for row, code := range codes {
		if row+1 == len(codes) || codes[row+1] != code {
			if len(lastRows) == most {
				return lastRows[:0]
			}
			lastRows = append(lastRows, uint16(row))
		}
	}
	return lastRows
}

// inPlace reports whether reading the codes takes no work.
func (s *storedCodes) inPlace() bool { return s.bits == 0 || s.bits >= 8 && s.lastRows.size == 0 }

// zeros is never written.
var zeros [column.MaxBatchRows]uint8

// read returns the codes. Unless they are in place, it expands them into the buffer.
func (s *storedCodes) read(file []byte, rows int, buffer *[]uint64) (codes column.Codes) {
	data := view[byte](file, s.data)
	if !s.inPlace() {
		*buffer = slices.Grow((*buffer)[:0], (rows*max(1, int(s.bits)/8)+256)/8+1) // both forms write past the end
	}
	switch room := mem.Bytes((*buffer)[:cap(*buffer)]); s.bits {
	case 0:
		codes.U8 = zeros[:rows]
	case 8:
		codes.U8 = readLanes[uint8](room, data, view[uint16](file, s.lastRows))
	case 16:
		codes.U16 = readLanes[uint16](room, data, view[uint16](file, s.lastRows))
	case 32:
		codes.U32 = readLanes[uint32](room, data, view[uint16](file, s.lastRows))
	default:
		kernel.UnpackPlanes(room, data, int(s.bits))
		codes.U8 = room[:rows]
	}
	return codes
}

func readLanes[T kernel.Lane](room, data []byte, lastRows []uint16) []T {
	codes := mem.View[T](data)
	if len(lastRows) == 0 {
		return codes
	}
	size, at := int(unsafe.Sizeof(codes[0])), 0
	for run, row := range lastRows {
		word := uint64(codes[run]) * (math.MaxUint64 / uint64(^T(0)))
		repeated, end := [4]uint64{word, word, word, word}, (int(row)+1)*size
		for pattern := *(*[32]byte)(unsafe.Pointer(&repeated)); at < end; at += len(pattern) {
			*(*[32]byte)(room[at:]) = pattern
		}
		at = end
	}
	return mem.View[T](room[:at])
}

package parquet

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// padding is the capacity that every buffer has past its length, so that
// decoders may load and store whole vectors at its end.
const padding = max(bitpack.PaddingInt64, kernel.UnpackSlack, kernel.SnappySlack)

const minBufferBits = 12 // more than the padding, so that a length tells its pool

// bufferPools holds idle memory by the logarithm of its size. Sharing it between
// readers saves the page faults of fresh memory, which cost as much as decoding.
var bufferPools [bits.UintSize]sync.Pool

// A buffer is pointer-free memory on loan from the pools. The zero buffer is empty.
type buffer struct{ memory *[]byte }

// bytes returns n bytes of arbitrary content, in place of whatever b last gave.
func (b *buffer) bytes(n int) []byte {
	if b.memory == nil || len(*b.memory) < n+padding {
		b.release()
		class := max(bits.Len(uint(max(n, 1)-1)), minBufferBits)
		if b.memory, _ = bufferPools[class].Get().(*[]byte); b.memory == nil {
			memory := mem.Make[byte](1<<class + padding)
			b.memory = &memory
		}
	}
	return (*b.memory)[:n]
}

func (b *buffer) release() {
	if b.memory != nil {
		bufferPools[bits.Len(uint(len(*b.memory)))-1].Put(b.memory)
		b.memory = nil
	}
}

// sized is [buffer.bytes] for n values of a type without pointers.
func sized[T any](b *buffer, n int) []T {
	var zero T
	return unsafecast.Slice[T](b.bytes(n * int(unsafe.Sizeof(zero))))
}

package kernel

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// randomBlock returns a sound block. Its limits vary, so that each way of moving is used.
func randomBlock(random *rand.Rand) []byte {
	pick := func(from ...int) int { return from[random.IntN(len(from))] }
	longest, nearest, furthest := pick(1, 8, 16, 64), pick(1, 1, 16, 65), pick(8, 70, 2047, 1<<20)
	var elements []byte
	size := 0
	for range pick(1, 100, 5000) {
		length, offset := 1+random.IntN(longest), nearest+random.IntN(furthest)
		switch kind := random.IntN(4); {
		case kind == snappyLiteral || offset > size:
			if extra := 1 + random.IntN(4); length > snappyShortLiteral || random.IntN(300) == 0 {
				length += random.IntN(190)
				elements = append(elements, byte(snappyShortLiteral-1+extra)<<2)
				elements = append(elements, binary.LittleEndian.AppendUint32(nil, uint32(length-1))[:extra]...)
			} else {
				elements = append(elements, byte(length-1)<<2)
			}
			for range length {
				elements = append(elements, byte(random.Uint32()))
			}
		case kind == snappyCopy1 && offset < 1<<11:
			length = 4 + length%8
			elements = append(elements, byte(offset>>8<<5|(length-4)<<2|snappyCopy1), byte(offset))
		case kind == snappyCopy2 && offset < 1<<16:
			elements = binary.LittleEndian.AppendUint16(append(elements, byte(length-1)<<2|snappyCopy2), uint16(offset))
		default:
			elements = binary.LittleEndian.AppendUint32(append(elements, byte(length-1)<<2|snappyCopy4), uint32(offset))
		}
		size += length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), elements...)
}

// checkSnappy holds Expand, in steps, to the portable version and to a library. It reports
// whether the block is sound. The library also takes an offset of zero, which Snappy forbids.
func checkSnappy(t require.TestingT, block []byte, step int) bool {
	size, err := s2.DecodedLen(block)
	if err != nil || size > 1<<20 {
		return false
	}
	const guard = 128
	memory := bytes.Repeat([]byte{0xa5}, guard+size+SnappySlack+guard)
	got, want := memory[guard:][:size], make([]byte, size, size+SnappySlack)

	var portable, z Snappy
	sound := portable.Start(want, block) && portable.expandPortable(size) && len(portable.src) == 0
	written, ok := 0, z.Start(got, slices.Clip(block))
	for more := true; ok && more; more = written < size {
		from := written
		written, ok = z.Expand(from + step)
		require.True(t, !sound || written >= min(from+step, size) && bytes.Equal(want[from:written], got[from:written]))
	}
	require.Equal(t, sound, ok)
	require.Equal(t, 2*guard, bytes.Count(slices.Concat(memory[:guard], memory[len(memory)-guard:]), []byte{0xa5}))
	if sound {
		library, err := s2.Decode(nil, block)
		require.NoError(t, err)
		require.True(t, bytes.Equal(library, got))
	}
	return sound
}

func TestSnappy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		block, step := randomBlock(random), 1+random.IntN(20_000)
		require.True(t, checkSnappy(t, block, step))
		require.False(t, checkSnappy(t, block[:random.IntN(len(block))], step))
		require.False(t, checkSnappy(t, slices.Concat(block, make([]byte, 1+random.IntN(400))), step))
		for range 10 {
			damaged := slices.Clone(block)
			damaged[random.IntN(len(block))] = byte(random.Uint32() >> random.IntN(40))
			checkSnappy(t, damaged, step)
		}
	})
}

func FuzzSnappy(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		if block := randomBlock(random); len(block) < 20_000 {
			f.Add(block, uint16(random.Uint32()))
		}
	}
	f.Fuzz(func(t *testing.T, block []byte, step uint16) { checkSnappy(t, block, 1+int(step)) })
}

func BenchmarkSnappy(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, next := range map[string]func(last uint64) uint64{
		"random":  func(uint64) uint64 { return random.Uint64N(2e6) },
		"sorted":  func(last uint64) uint64 { return last + 1 },
		"repeats": func(last uint64) uint64 { return last + random.Uint64N(4)/3 },
	} {
		var page []byte
		for v := uint64(1 << 20); len(page) < 1<<20; v = next(v) {
			page = binary.LittleEndian.AppendUint64(page, v)
		}
		block, out := s2.EncodeSnappyBetter(nil, page), make([]byte, len(page), len(page)+SnappySlack)
		var z Snappy
		for decoder, decode := range map[string]func(){
			"kernel":  func() { z.Start(out, block); z.Expand(len(out)) },
			"library": func() { _, _ = s2.Decode(out, block) },
		} {
			b.Run(name+"/"+decoder, func(b *testing.B) {
				for b.SetBytes(int64(len(page))); b.Loop(); {
					decode()
				}
			})
		}
	}
}

package kernel

import (
	"encoding/binary"
	"math/bits"
)

// TextBlock is the number of bytes that one word of a bitmap describes.
const TextBlock = 64

// matchTextPortable defines [MatchText].
func matchTextPortable(text []byte, set [4]byte, masks [][4]uint64) (ascii bool) {
	const ones = 0x0101010101010101
	a, b, c, d := ones*uint64(set[0]), ones*uint64(set[1]), ones*uint64(set[2]), ones*uint64(set[3])
	var seen uint64
	for i := range masks {
		block := (*[TextBlock]byte)(text[i*TextBlock:])
		var ma, mb, mc, md uint64
		for at := TextBlock - 8; at >= 0; at -= 8 {
			w := binary.LittleEndian.Uint64(block[at:])
			seen |= w
			ma = ma<<8 | zeroByteBits(w^a)
			mb = mb<<8 | zeroByteBits(w^b)
			mc = mc<<8 | zeroByteBits(w^c)
			md = md<<8 | zeroByteBits(w^d)
		}
		masks[i] = [4]uint64{ma, mb, mc, md}
	}
	return seen&(ones<<7) == 0
}

// zeroByteBits returns one bit for each byte of w, set where the byte is zero.
func zeroByteBits(w uint64) uint64 {
	const low = 0x7f7f7f7f7f7f7f7f
	tops := ^((w&low + low) | w | low)
	return tops * 0x0002040810204081 >> 56
}

// textPositionsPortable defines [TextPositions]. It writes four positions at a
// time, needed or not, so that the loop's branch is easier to predict.
func textPositionsPortable(bitmap []uint64, out []uint32) {
	n := 0
	for i, w := range bitmap {
		base, at := uint32(i*TextBlock), n
		n += bits.OnesCount64(w)
		for ; w != 0; at += 4 {
			four := (*[4]uint32)(out[at : at+4])
			four[0] = base + uint32(bits.TrailingZeros64(w))
			w &= w - 1
			four[1] = base + uint32(bits.TrailingZeros64(w))
			w &= w - 1
			four[2] = base + uint32(bits.TrailingZeros64(w))
			w &= w - 1
			four[3] = base + uint32(bits.TrailingZeros64(w))
			w &= w - 1
		}
	}
}

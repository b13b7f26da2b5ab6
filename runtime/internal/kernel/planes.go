package kernel

// Codes of 1, 2 or 4 bits are packed in planes: byte i holds code i in its lowest bits,
// code i+len(packed) in the next, and so on. Unpacking is then a shift of many bytes at
// once, with no shuffle.

// PlaneSize returns the bytes that n codes of so many bits are packed in.
func PlaneSize(n, bits int) int { return (n*bits + 255) / 256 * 32 }

// PackPlanes fills packed, whose length is the PlaneSize, with the codes.
func PackPlanes(packed, codes []uint8, bits int) {
	clear(packed)
	for shift := 0; len(codes) > 0; shift += bits {
		plane, i := codes[:min(len(codes), len(packed))], 0
		for ; i+8 <= len(plane); i += 8 {
			*vectorAt[uint64](packed, i) |= *vectorAt[uint64](plane, i) << (shift & 7)
		}
		for ; i < len(plane); i++ {
			packed[i] |= plane[i] << shift
		}
		codes = codes[len(plane):]
	}
}

// UnpackPlanes undoes PackPlanes. It writes 8/bits codes for each packed byte.
func UnpackPlanes(codes, packed []uint8, bits int) {
	keep := uint64(0x0101010101010101) * (1<<bits - 1)
	for shift := 0; shift < 8; shift, codes = shift+bits, codes[len(packed):] {
		plane := codes[:len(packed)]
		for i := unpackPlaneVector(plane, packed, shift, keep); i < len(plane); i += 32 {
			to, from := vectorAt[[4]uint64](plane, i), vectorAt[[4]uint64](packed, i)
			to[0], to[1], to[2], to[3] = from[0]>>(shift&7)&keep, from[1]>>(shift&7)&keep, from[2]>>(shift&7)&keep, from[3]>>(shift&7)&keep
		}
	}
}

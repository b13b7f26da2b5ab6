//go:build !(goexperiment.simd && amd64)

package kernel

// MatchText sets bit j of masks[i][k] where byte j of block i of text equals
// set[k], and reports whether those blocks are all ASCII.
func MatchText(text []byte, set [4]byte, masks [][4]uint64) (ascii bool) {
	return matchTextPortable(text, set, masks)
}

// TextPositions writes the positions of the bits that are set in bitmap to out,
// in order. It needs, and may overwrite, TextBlock more elements after them.
func TextPositions(bitmap []uint64, out []uint32) { textPositionsPortable(bitmap, out) }

package csv

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// An index lists the separators in some lines: the delimiters and line ends that
// are outside quotes. A CRLF is listed as its LF.
type index struct {
	// separators begins with -1, so that field k lies between separators k and k+1.
	separators []uint32
	lineEnds   int  // how many of them are not delimiters
	ascii      bool // the lines are known to be ASCII

	masks  [][4]uint64
	bitmap []uint64
}

const beforeStart = math.MaxUint32

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// buildFast indexes lines by the parity of their quotes. It fails where that may
// differ from the dialect: at a quote that is not at the edge of a field, an
// escape other than a doubled quote, or a lone CR.
func (x *index) buildFast(d dialect, lines []byte) bool {
	blocks := len(lines)/kernel.TextBlock + 1
	x.masks, x.bitmap = resize(x.masks, blocks), resize(x.bitmap, blocks)
	x.ascii = kernel.MatchText(lines[:blocks*kernel.TextBlock], [4]byte{d.delimiter, '\n', '\r', d.quote}, x.masks)
	for k := range x.masks[blocks-1] {
		x.masks[blocks-1][k] &= 1<<(len(lines)%kernel.TextBlock) - 1
	}
	count, ok := x.markSeparators()
	if !ok || d.escape != d.quote && bytes.IndexByte(lines, d.escape) >= 0 {
		return false
	}
	x.separators = resize(x.separators, 1+count+kernel.TextBlock)
	x.separators[0] = beforeStart
	kernel.TextPositions(x.bitmap, x.separators[1:])
	x.separators = x.separators[:1+count]
	return true
}

// markSeparators fills the bitmap from the masks, and counts its bits.
func (x *index) markSeparators() (count int, ok bool) {
	var (
		irregular uint64
		lineEnds  int
		// What the last byte of the block before was:
		inQuotes  uint64 // all ones or none
		closing   uint64
		cr        uint64
		separator uint64 = 1
	)
	bitmap := x.bitmap[:len(x.masks)]
	for i := 0; i < len(x.masks); i++ {
		m := &x.masks[i]
		if m[2]|m[3]|inQuotes|closing|cr == 0 {
			n, separators, ends := markPlain(bitmap[i:], x.masks[i:])
			i, count, lineEnds, separator = i+n-1, count+separators, lineEnds+ends, bitmap[i+n-1]>>63
			continue
		}
		separators, lfs, crs, quotes := m[0]|m[1], m[1], m[2], m[3]
		if quotes|inQuotes|closing != 0 {
			inside := prefixParity(quotes) ^ inQuotes // from an opening quote to just before its closing one
			separators, lfs, crs = separators&^inside, lfs&^inside, crs&^inside
			closings := quotes &^ inside
			afterClosing := closings<<1 | closing
			// A doubled quote looks like a closing one and then an opening one.
			irregular |= quotes & inside &^ (separators<<1 | separator | afterClosing)
			irregular |= afterClosing &^ (separators | crs | quotes)
			inQuotes, closing = uint64(int64(inside)>>63), closings>>63
		}
		irregular |= (crs<<1 | cr) &^ lfs
		cr, separator = crs>>63, separators>>63
		bitmap[i] = separators
		count += bits.OnesCount64(separators)
		lineEnds += bits.OnesCount64(lfs)
	}
	x.lineEnds = lineEnds
	return count, irregular == 0
}

// markPlain marks the first blocks that have neither a CR nor a quote, and counts their bits.
// It is apart from its caller so that its loop keeps to registers.
//
//go:noinline
func markPlain(bitmap []uint64, masks [][4]uint64) (blocks, separators, lineEnds int) {
	bitmap = bitmap[:len(masks)]
	for ; blocks < len(masks); blocks++ {
		m := &masks[blocks]
		if m[2]|m[3] != 0 {
			break
		}
		bitmap[blocks] = m[0] | m[1]
		separators, lineEnds = separators+bits.OnesCount64(m[0]|m[1]), lineEnds+bits.OnesCount64(m[1])
	}
	return blocks, separators, lineEnds
}

// prefixParity sets each bit to the parity of the bits of w up to and including it.
func prefixParity(w uint64) uint64 {
	w ^= w << 1
	w ^= w << 2
	w ^= w << 4
	w ^= w << 8
	w ^= w << 16
	return w ^ w<<32
}

// buildSlow indexes any lines, up to a field that does not end well.
func (x *index) buildSlow(d dialect, lines []byte) outcome {
	x.separators, x.lineEnds = append(x.separators[:0], beforeStart), 0
	for at := 0; at < len(lines); {
		end, how := d.fieldEnd(lines, at)
		if how != ended {
			return how
		}
		if lines[end] != d.delimiter {
			x.lineEnds++
		}
		x.separators, at = append(x.separators, uint32(end)), end+1
	}
	return ended
}

// field returns the bounds of field k of lines, without the CR of a CRLF.
func (x *index) field(lines []byte, k int) (from, to uint32) {
	from, to = x.separators[k]+1, x.separators[k+1]
	if to > from && lines[to-1] == '\r' {
		to--
	}
	return from, to
}

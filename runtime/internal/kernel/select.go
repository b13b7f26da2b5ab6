package kernel

import "math/bits"

// Lane is an integer as columns store it.
type Lane interface {
	uint8 | uint16 | uint32 | uint64
}

// A mask has one bit for each row, 64 to a word. Each kernel below lets its vector
// version do the leading whole words, and does the rest itself.

// MaskRange clears the bit of each value outside [lo, lo+span], which may wrap.
func MaskRange[T Lane](mask []uint64, values []T, lo, span T) {
	done := maskRangeVector(mask, values, lo, span)
	maskRange(mask[done/64:], values[done:], lo, span)
}

func maskRange[T Lane](mask []uint64, values []T, lo, span T) {
	for w := 0; len(values) > 0; w++ {
		word := values[:min(64, len(values))]
		var inside uint64
		for i := len(word) - 1; i >= 0; i-- {
			inside = inside<<1 | bit(word[i]-lo <= span)
		}
		mask[w] &= inside
		values = values[len(word):]
	}
}

// MaskLookup clears the bit of each code whose entry in the table is false.
func MaskLookup(mask []uint64, codes []uint8, table *[256]bool) {
	done := maskLookupVector(mask, codes, table)
	maskLookup(mask[done/64:], codes[done:], table)
}

func maskLookup(mask []uint64, codes []uint8, table *[256]bool) {
	for w := 0; len(codes) > 0; w++ {
		word := codes[:min(64, len(codes))]
		var passed uint64
		for i := len(word) - 1; i >= 0; i-- {
			passed = passed<<1 | bit(table[word[i]])
		}
		mask[w] &= passed
		codes = codes[len(word):]
	}
}

// Positions writes the positions of the set bits to out, and returns their number.
// It may use as many elements of out as the mask has bits.
func Positions(out []uint16, mask []uint64) int {
	if n, ok := positionsVector(out, mask); ok {
		return n
	}
	return positions(out, mask)
}

func positions(out []uint16, mask []uint64) (n int) {
	for w, word := range mask {
		for ; word != 0; word &= word - 1 {
			out[n] = uint16(w*64 + bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}

// Compact moves rows[i] to the front for each bit i that is set, and returns their number.
func Compact(rows []uint16, keep []uint64) int {
	done, n := compactVector(rows, keep)
	for w := done / 64; w < len(keep); w++ {
		for word := keep[w]; word != 0; word &= word - 1 {
			rows[n] = rows[w*64+bits.TrailingZeros64(word)]
			n++
		}
	}
	return n
}

// Widen writes base plus each value to out.
func Widen[T Lane](out []int64, values []T, base int64) {
	done, _ := widenVector(out, values, base, nil)
	widen(out[done:], values[done:], base)
}

func widen[T Lane](out []int64, values []T, base int64) {
	out = out[:len(values)]
	for i, v := range values {
		out[i] = base + int64(v)
	}
}

// Gather writes base plus the value at each of the rows to out. If mask is not nil
// it selects the same rows, and lets a dense selection be done with vectors. It
// may use as many elements of out as there are values.
func Gather[T Lane](out []int64, values []T, base int64, rows []uint16, mask []uint64) {
	n := 0
	if mask != nil && len(rows) > len(values)/4 {
		_, n = widenVector(out, values, base, mask)
	}
	gather(out[n:], values, base, rows[n:])
}

func gather[T Lane](out []int64, values []T, base int64, rows []uint16) {
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = base + int64(values[row])
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

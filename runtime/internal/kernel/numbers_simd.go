//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// ShortNumbers reads some first of the texts, and returns how many. The caller's loop over
// the rest defines it: one of up to eight bytes like 123.45 gives its digits (12345) and its
// scale (2), and any other the scale 255. Data must have eight bytes from each start on.
func ShortNumbers(digits, scales []int64, data []byte, starts, ends []uint32, point byte) int {
	if !hasAVX2 {
		return 0
	}
	n := len(starts) &^ 3
	digits, scales, ends = digits[:n], scales[:n], ends[:n]
	for i, text := 0, unsafe.Pointer(unsafe.SliceData(data)); i < n; i += 4 {
		from, to := vectorAt[[4]uint32](starts, i), vectorAt[[4]int64](digits, i)
		to[0], to[1] = *(*int64)(unsafe.Add(text, from[0])), *(*int64)(unsafe.Add(text, from[1]))
		to[2], to[3] = *(*int64)(unsafe.Add(text, from[2])), *(*int64)(unsafe.Add(text, from[3]))
	}
	shortNumbersAVX2(digits, scales, starts, ends, point)
	return n
}

// shortNumbersAVX2 replaces the first word of each text by its digits.
func shortNumbersAVX2(words, scales []int64, starts, ends []uint32, point byte) {
	const ones = 0x0101010101010101
	each := archsimd.BroadcastUint64x4
	zeroDigits, points, nines, lowBits := each(ones*'0'), each(ones*uint64(point^'0')).AsUint8x32(), each(ones*9).AsUint8x32(), each(ones)
	one, three, eight, thirtyTwo, lowHalf := each(1), each(3), each(8), each(32), each(1<<32-1)
	firstTwo, topByte, lowByte := each(0xf0ff), each(0xff<<56), each(0xff)
	tens, hundreds, myriads := each(0x010a010a010a010a).AsInt8x32(), each(0x0001006400010064).AsInt16x16(), each(1<<32|10000).AsUint32x8()
	zero := one.Xor(one)
	for i := 0; i < len(words); i += 4 {
		length := vectorAt[archsimd.Uint32x4](ends, i).Sub(*vectorAt[archsimd.Uint32x4](starts, i)).ExtendToUint64()
		text := vectorAt[archsimd.Uint64x4](words, i).Xor(zeroDigits)
		shift := eight.Sub(length).ShiftLeft(three)
		w, first := text.ShiftLeft(shift), lowByte.ShiftLeft(shift) // both zero if the length is wrong

		others := w.AsUint8x32().SubSaturated(nines)
		isDigit := others.Equal(zero.AsUint8x32()).ToInt8x32().AsUint64x4()
		isPoint := w.AsUint8x32().Equal(points).ToInt8x32().AsUint64x4()
		unit := lowBits.AndNot(isDigit)
		below := unit.Sub(one)
		leadingZero := text.And(firstTwo).Equal(zero).ToInt64x4().AsUint64x4().AndNot(length.Equal(one).ToInt64x4().AsUint64x4())
		wrong := unit.AndNot(isPoint).Or(unit.And(below.Or(first).Or(topByte))).Or(leadingZero)
		right := wrong.Equal(zero).ToInt64x4().AsUint64x4().AndNot(first.Equal(zero).ToInt64x4().AsUint64x4())

		whole := w.And(below).AndNot(unit.Equal(zero).ToInt64x4().AsUint64x4()) // the digits before a point
		w = w.And(isDigit).Xor(whole).Or(whole.ShiftLeft(eight))
		halves := w.AsUint8x32().DotProductPairsSaturated(tens).DotProductPairs(hundreds).AsUint32x8().Mul(myriads).AsUint64x4()
		*vectorAt[archsimd.Uint64x4](words, i) = halves.And(lowHalf).Add(halves.ShiftRight(thirtyTwo))
		scale := sumBytes(lowBits.And(isDigit).AndNot(below).AsUint8x32(), zero.AsUint8x32())
		*vectorAt[archsimd.Uint64x4](scales, i) = scale.Or(lowByte.AndNot(right))
	}
	archsimd.ClearAVXUpperBits()
}

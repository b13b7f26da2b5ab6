package kernel

import "github.com/rddc/rddc/runtime/key"

// Subtract writes a[i] - b[i], which may wrap, to out.
func Subtract[T Lane](out, a, b []T) {
	out, b = out[:len(a)], b[:len(a)]
	for i := subtractVector(out, a, b); i < len(a); i++ {
		out[i] = a[i] - b[i]
	}
}

// FloatKeys writes key.Float of each value to out.
func FloatKeys(out []int64, values []float64) {
	out = out[:len(values)]
	for i := floatKeysVector(out, values); i < len(values); i++ {
		out[i] = key.Float(values[i])
	}
}

// AddMultiple adds to each sum the digit times the factor. All must fit 32 bits unsigned.
func AddMultiple(sums, digits []int64, factor int) {
	digits = digits[:len(sums)]
	for i := addMultipleVector(sums, digits, factor); i < len(sums); i++ {
		sums[i] += digits[i] * int64(factor)
	}
}

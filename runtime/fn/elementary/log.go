package elementary

import "math"

// The numbers from the root of 1/2 to that of 2 are cut into cells, by their leading bits.
const (
	logCells  = 128
	cellShift = 52 - 7
	firstCell = 0x3FE6A << 44
)

// An entry has the inverse of a cell's middle, and minus the logarithm of that. The leading
// part of the logarithm is as short as ln2Hi.
var logs = func() (table [logCells]struct{ inverse, hi, lo float64 }) {
	for i := range table {
		inverse := 1 / math.Float64frombits(firstCell+uint64(i)<<cellShift)
		log := seriesLog(inverse)
		hi := nearest(log.hi*0x1p36) * 0x1p-36
		table[i].inverse, table[i].hi, table[i].lo = inverse, -hi, hi-log.hi-log.lo
	}
	return table
}()

func isNormal(x float64) bool { return 0x1p-1022 <= x && x <= math.MaxFloat64 }

// log takes a normal number.
func log(x float64) pair {
	bits := math.Float64bits(x)
	cell := bits - firstCell + 1<<(cellShift-1)
	twos, entry := int64(cell)>>52, &logs[cell>>cellShift%logCells]
	reduced := math.Float64frombits(bits - uint64(twos<<52))
	product := float64(reduced * entry.inverse)
	r, lost := product-1, math.FMA(reduced, entry.inverse, -product)

	r2 := r * r
	series := r2 * ((-1.0/2 + r*(1.0/3)) + r2*((-1.0/4+r*(1.0/5))+r2*(-1.0/6+r*(1.0/7)-r2*(1.0/8))))
	lead := sum(float64(twos)*ln2Hi+entry.hi, r)
	return sum(lead.hi, (lead.lo+(float64(twos)*ln2Lo+entry.lo))+(lost*(1-r)+series))
}

// Ln returns the natural logarithm of x.
func Ln(x float64) float64 {
	if isNormal(x) {
		return log(x).hi
	}
	return scaledLog(x, pair{1, 0})
}

// Log2 returns the binary logarithm of x, which is exact for powers of two.
func Log2(x float64) float64 {
	const hi = 0x1.71547652b82fep0
	return scaledLog(x, pair{hi, math.Log2E - hi})
}

// Log10 returns the decimal logarithm of x. It is exact for powers of ten, which
// floor(log10(x)) depends on.
func Log10(x float64) float64 {
	const hi = 0x1.bcb7b1526e50ep-2
	return scaledLog(x, pair{hi, math.Log10E - hi})
}

// Log returns the logarithm of x to a base.
func Log(base, x float64) float64 { return Log10(x) / Log10(base) }

func scaledLog(x float64, factor pair) float64 {
	var natural pair
	switch {
	case isNormal(x):
		natural = log(x)
	case 0 < x && x < 1:
		natural = log(x * 0x1p52).plus(sum(-52*ln2Hi, -52*ln2Lo))
	default:
		return math.Log(x)
	}
	scaled := natural.times(factor)
	return scaled.hi + scaled.lo
}

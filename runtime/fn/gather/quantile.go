package gather

import (
	"math"
	"strings"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

// RankOf returns a word that sorts as the float does.
func RankOf(f float64) int64 {
	if f != f {
		return math.MaxInt64
	}
	return flipNegative(int64(math.Float64bits(f)))
}

// FloatOf undoes [RankOf].
func FloatOf(rank int64) float64 { return math.Float64frombits(uint64(flipNegative(rank))) }

func flipNegative(n int64) int64 { return n ^ n>>63&math.MaxInt64 }

var (
	wides = order[value.Int128]{key.WideRank, value.Int128.Compare}
	texts = order[string]{key.StringRank, strings.Compare}
	spans = order[value.Int128]{
		func(bits value.Int128) int64 { return key.WideRank(length(bits)) },
		func(a, b value.Int128) int { return length(a).Compare(length(b)) },
	}
)

func length(bits value.Int128) value.Int128 { return value.SpanFromBits(bits).Normal() }

// CheckFraction fails unless q can say where a quantile is. A negative one counts from the top.
func CheckFraction(q float64) {
	if !(math.Abs(q) <= 1) {
		fn.Failf("a quantile must be between -1 and 1, not %v", q)
	}
}

// discrete returns the place of the first value with which the fraction q of all n is reached.
func discrete(n int, q float64) int {
	CheckFraction(q)
	reached := math.Abs(q) * float64(n)
	k := max(int(math.Ceil(reached*(1-1e-15)))-1, 0) // 0.07 of 100 is 7, not a little more
	if math.Signbit(q) {
		return n - 1 - k
	}
	return k
}

// continuous returns the place of a value, and how far the quantile is towards the next.
func continuous(n int, q float64) (k int, towards float64) {
	CheckFraction(q)
	whole, fraction := math.Modf(math.Abs(q) * float64(n-1))
	switch {
	case !math.Signbit(q):
		return int(whole), fraction
	case fraction == 0:
		return n - 1 - int(whole), 0
	}
	return n - 2 - int(whole), 1 - fraction
}

// DiscWord returns the one of some [Words] that is their quantile.
func DiscWord(b *fn.Buffer, gathered string, q float64) int64 {
	values := unpack[int64](gathered)
	at, _ := nth(b, values, discrete(len(values), q))
	return at
}

// DiscWide is [DiscWord] for [Wides].
func DiscWide(b *fn.Buffer, gathered string, q float64) value.Int128 {
	return wides.disc(b, unpack[value.Int128](gathered), q)
}

// DiscSpan is [DiscWord] for [Wides] that are intervals.
func DiscSpan(b *fn.Buffer, gathered string, q float64) value.Span {
	return value.SpanFromBits(spans.disc(b, unpack[value.Int128](gathered), q))
}

// DiscText is [DiscWord] for [Texts].
func DiscText(b *fn.Buffer, gathered string, q float64) string {
	return texts.disc(b, unpackTexts(gathered), q)
}

func (o order[T]) disc(b *fn.Buffer, values []T, q float64) T {
	return o.nth(b, values, discrete(len(values), q))
}

// between returns the two values around a quantile, and how far it is towards the second.
func between(b *fn.Buffer, gathered string, q float64) (lo, hi int64, towards float64) {
	values := unpack[int64](gathered)
	k, towards := continuous(len(values), q)
	if lo, hi = nth(b, values, k); towards == 0 {
		hi = lo
	}
	return lo, hi, towards
}

func interpolate(lo, hi, towards float64) float64 {
	if lo == hi {
		return lo
	}
	return float64(lo*(1-towards)) + float64(hi*towards)
}

// ContFloat returns the interpolated quantile of [Words] that are floats.
func ContFloat(b *fn.Buffer, gathered string, q float64) float64 {
	lo, hi, towards := between(b, gathered, q)
	return interpolate(FloatOf(lo), FloatOf(hi), towards)
}

// ContDecimal is [ContFloat] for narrow decimals. It rounds towards zero.
func ContDecimal(b *fn.Buffer, gathered string, q float64) int64 {
	lo, hi, towards := between(b, gathered, q)
	return min(max(int64(interpolate(float64(lo), float64(hi), towards)), lo), hi)
}

// ContTimestamp is [ContFloat] for times of any unit. It rounds to the nearest.
func ContTimestamp(b *fn.Buffer, gathered string, q float64) int64 {
	lo, hi, towards := between(b, gathered, q)
	at := math.Round(interpolate(float64(lo), float64(hi), towards))
	if at >= float64(hi) { // where floats are too coarse, and might not convert back
		return hi
	}
	return max(int64(at), lo)
}

// ContWide is [ContFloat] for [Wides]. It rounds down.
func ContWide(b *fn.Buffer, gathered string, q float64) value.Int128 {
	values := unpack[value.Int128](gathered)
	k, towards := continuous(len(values), q)
	lo := wides.nth(b, values, k)
	if towards == 0 {
		return lo
	}
	hi := wides.nth(b, values, k+1)
	gap := fn.Float64ToDecimal(math.Floor(fn.SubWideChecked(hi, lo, 0).Float64()*towards), value.DecimalOf(value.MaxDigits, 0))
	return fn.AddWide(lo, gap)
}

// MedianSpan returns the median of [Wides] that are intervals. One between two has no months.
func MedianSpan(b *fn.Buffer, gathered string) value.Span {
	lo, hi := DiscSpan(b, gathered, 0.5), DiscSpan(b, gathered, -0.5)
	if len(unpack[value.Int128](gathered))%2 == 1 {
		return lo
	}
	half, _ := fn.AddWide(fn.SubWide(hi.Normal(), lo.Normal()), value.Widen(1)).QuoRem(value.Widen(2))
	days, micros := fn.AddWide(lo.Normal(), half).QuoRem(value.Widen(value.MicrosPerDay))
	return value.Span{Days: fn.Int64ToInt32(fn.AsInt64(days)), Micros: fn.AsInt64(micros)}
}

// DeviationFloat returns the median distance of [Words] that are floats from their median.
func DeviationFloat(b *fn.Buffer, gathered string) float64 {
	median := ContFloat(b, gathered, 0.5)
	return ContFloat(b, mapWords(gathered, func(v int64) int64 { return RankOf(math.Abs(FloatOf(v) - median)) }), 0.5)
}

// DeviationDecimal is [DeviationFloat] for narrow decimals.
func DeviationDecimal(b *fn.Buffer, gathered string) int64 {
	median := ContDecimal(b, gathered, 0.5)
	return ContDecimal(b, mapWords(gathered, func(v int64) int64 { return max(v-median, median-v) }), 0.5)
}

func mapWords(gathered string, f func(int64) int64) string {
	values := unpack[int64](gathered)
	mapped := mem.Make[int64](len(values))
	for i, v := range values {
		mapped[i] = f(v)
	}
	return pack(mapped)
}

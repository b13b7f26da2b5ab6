package nested

import (
	"math"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// A Measure is a function of two vectors.
type Measure int

// The measures.
const (
	DotProduct Measure = iota
	Distance
	CosineSimilarity
)

// Measure32 measures two lists of FLOATs. The cosine of empty ones is NULL.
func Measure32(a, b string, m Measure) (float32, bool) { return measure[float32](a, b, m) }

// Measure64 is [Measure32] for DOUBLEs.
func Measure64(a, b string, m Measure) (float64, bool) { return measure[float64](a, b, m) }

// Each product is converted, which forbids the fused multiply-add that only some machines have.
func measure[F float32 | float64](a, b string, m Measure) (F, bool) {
	if Len(a) != Len(b) {
		fn.Failf("vectors must have the same length, not %d and %d", Len(a), Len(b))
	}
	var xy, xx, yy, squares F
	for i, it := range value.Nested(a).All() {
		x, y := F(present(it, "a function of vectors").Float()), F(present(value.Nested(b).At(i), "a function of vectors").Float())
		xy, xx, yy, squares = xy+F(x*y), xx+F(x*x), yy+F(y*y), squares+F((x-y)*(x-y))
	}
	switch m {
	case DotProduct:
		return xy, true
	case Distance:
		return F(math.Sqrt(float64(squares))), true
	}
	return max(-1, min(xy/F(math.Sqrt(float64(xx*yy))), 1)), Len(a) > 0
}

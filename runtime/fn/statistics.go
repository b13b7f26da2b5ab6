package fn

import "math"

// The conversions in this file keep Go from fusing a multiplication with an addition,
// which only some processors would do.

// A Spread adds up squared distances from the mean, by Welford's method, which
// stays accurate when the values are large and close together.
type Spread struct{ count, mean, squares float64 }

// Add takes in one value.
func (s *Spread) Add(f float64) {
	s.count++
	distance := f - s.mean
	s.mean += distance / s.count
	s.squares += float64(distance * (f - s.mean))
}

// Merge takes in the values of another state.
func (s *Spread) Merge(t *Spread) {
	switch {
	case s.count == 0:
		*s = *t
	case t.count == 1:
		s.Add(t.mean)
	case t.count > 0:
		distance, share := t.mean-s.mean, t.count/(s.count+t.count)
		s.squares += t.squares + float64(distance*distance*s.count*share)
		s.mean += float64(distance * share)
		s.count += t.count
	}
}

// Result returns the sum of squares. That of one value is 0 even if it is infinite.
func (s *Spread) Result() float64 {
	if s.count <= 1 {
		return 0
	}
	return s.squares
}

// A CoSpread is like a [Spread] for the products of two values' distances.
type CoSpread struct{ count, meanY, meanX, products float64 }

// Add takes in one pair.
func (s *CoSpread) Add(y, x float64) {
	s.count++
	dx := x - s.meanX
	s.meanX += dx / s.count
	s.meanY += (y - s.meanY) / s.count
	s.products += float64(dx * (y - s.meanY))
}

// Merge takes in the pairs of another state.
func (s *CoSpread) Merge(t *CoSpread) {
	switch {
	case s.count == 0:
		*s = *t
	case t.count == 1:
		s.Add(t.meanY, t.meanX)
	case t.count > 0:
		dx, dy, share := t.meanX-s.meanX, t.meanY-s.meanY, t.count/(s.count+t.count)
		s.products += t.products + float64(dx*dy*s.count*share)
		s.meanX += float64(dx * share)
		s.meanY += float64(dy * share)
		s.count += t.count
	}
}

// Result returns the sum of products.
func (s *CoSpread) Result() float64 { return s.products }

// moments are the sums of the second to fourth powers of the distances from the mean.
type moments struct{ count, mean, m2, m3, m4 float64 }

// Add takes in one value.
func (s *moments) Add(f float64) { s.merge(&moments{count: 1, mean: f}) }

// merge follows Pébay (2008).
func (s *moments) merge(t *moments) {
	if s.count == 0 {
		*s = *t
		return
	}
	if t.count == 0 {
		return
	}
	count := s.count + t.count
	a, b, d := s.count/count, t.count/count, t.mean-s.mean
	added := float64(d * d * s.count * b)
	s.m4 += t.m4 + float64(added*d*d*(1-float64(3*a*b))) +
		float64(6*d*d*(float64(a*a*t.m2)+float64(b*b*s.m2))) + float64(4*d*(float64(a*t.m3)-float64(b*s.m3)))
	s.m3 += t.m3 + float64(added*d*(a-b)) + float64(3*d*(float64(a*t.m2)-float64(b*s.m2)))
	s.m2 += t.m2 + added
	s.mean += float64(d * b)
	s.count = count
}

// Cubes is like a [Spread] for third powers.
type Cubes struct{ moments }

// Merge takes in the values of another state.
func (s *Cubes) Merge(t *Cubes) { s.merge(&t.moments) }

// Result returns the sum.
func (s *Cubes) Result() float64 { return s.m3 }

// Fourths is like a [Spread] for fourth powers.
type Fourths struct{ moments }

// Merge takes in the values of another state.
func (s *Fourths) Merge(t *Fourths) { s.merge(&t.moments) }

// Result returns the sum.
func (s *Fourths) Result() float64 { return s.m4 }

// Variance returns the variance or covariance of count values from the result of their
// [Spread] or [CoSpread]. A sample loses one degree of freedom, and a population none.
func Variance(squares float64, count, lost int64) float64 { return squares / float64(count-lost) }

// StandardError returns that of the mean, from a [Spread].
func StandardError(squares float64, count int64) float64 {
	return math.Sqrt(squares/float64(count)) / math.Sqrt(float64(count))
}

// Skewness returns that of a sample, or NULL if it has under three values or all are equal.
func Skewness(cubes, squares float64, count int64) (float64, bool) {
	n := float64(count)
	return math.Sqrt(n-1) * n / (n - 2) * cubes / (squares * math.Sqrt(squares)), count > 2 && squares != 0
}

// Kurtosis returns the excess kurtosis of a sample, which needs four values that are not all equal.
func Kurtosis(fourths, squares float64, count int64) (float64, bool) {
	n := float64(count)
	excess, ok := PopulationKurtosis(fourths, squares, count)
	return (n - 1) * (float64((n+1)*excess) + 6) / ((n - 2) * (n - 3)), ok && count > 3
}

// PopulationKurtosis returns the excess kurtosis, or NULL if all values are equal.
func PopulationKurtosis(fourths, squares float64, count int64) (float64, bool) {
	return float64(count)*fourths/(squares*squares) - 3, squares != 0
}

// Correlation returns Pearson's coefficient, or NaN if y or x never changes.
func Correlation(covariance, varianceY, varianceX float64) float64 {
	return quotientOrNaN(covariance, math.Sqrt(varianceX)*math.Sqrt(varianceY))
}

// Slope returns that of the line of least squares, or NaN if x never changes.
func Slope(covariance, _, varianceX float64) float64 { return quotientOrNaN(covariance, varianceX) }

// Intercept returns that of the line of least squares, or NULL if there is no slope.
func Intercept(slope, meanY, meanX float64) (float64, bool) {
	return meanY - float64(slope*meanX), !math.IsNaN(slope)
}

// Determination returns the square of the correlation: NULL if x never changes, and else 1 if y does not.
func Determination(covariance, varianceY, varianceX float64) (float64, bool) {
	r := 1.0
	if varianceY != 0 {
		r = Correlation(covariance, varianceY, varianceX)
	}
	return r * r, varianceX != 0
}

func quotientOrNaN(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}

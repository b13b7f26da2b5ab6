package ml

import (
	"errors"
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/rdd"
)

// A summary describes the columns of some points, the label last.
type summary struct {
	Count    int64
	Means    []float64
	Squares  []float64         // of the differences from the mean, added up
	OddLabel rdd.Null[float64] // the first that is neither 0 nor 1
}

// summarise takes points laid end to end. It measures from the first, so that a column
// which is constant has exactly no spread, and one far from zero loses no digits.
func summarise(points []float64, columns int) summary {
	s := summary{Count: int64(len(points) / columns), Means: make([]float64, columns), Squares: make([]float64, columns)}
	first, sums, squares := points[:columns], s.Means[:columns], s.Squares[:columns]
	for ; len(points) > 0; points = points[columns:] {
		for j, x := range points[:columns] {
			d := x - first[j]
			sums[j], squares[j] = sums[j]+d, squares[j]+float64(d*d)
		}
		if label := points[columns-1]; label*(label-1) != 0 && !s.OddLabel.Valid { // one branch, which is not a toss-up
			s.OddLabel = rdd.Some(label)
		}
	}
	for j, sum := range sums {
		shift := sum / float64(s.Count)
		s.Means[j], s.Squares[j] = first[j]+shift, max(0, squares[j]-float64(sum*shift))
	}
	return s
}

// with merges two summaries, by the rule of Chan, Golub and LeVeque. It may change s.
func (s summary) with(other summary) summary {
	if s.Count == 0 {
		return summary{other.Count, slices.Clone(other.Means), slices.Clone(other.Squares), other.OddLabel}
	}
	share := float64(other.Count) / float64(s.Count+other.Count)
	for j, mean := range other.Means {
		d := mean - s.Means[j]
		s.Means[j] += float64(d * share)
		s.Squares[j] += other.Squares[j] + float64(d*d*share*float64(s.Count))
	}
	if s.Count += other.Count; !s.OddLabel.Valid {
		s.OddLabel = other.OddLabel
	}
	return s
}

func (s summary) variance(column int) float64 { return s.Squares[column] / float64(s.Count) }

// lopsided reports whether some feature is so large that the rounding of its plain sum
// could matter beside the spread of any.
func (s summary) lopsided(dimensions int) bool {
	largest, narrowest := 0.0, math.Inf(1)
	for j, mean := range s.Means[:dimensions] {
		spread := math.Sqrt(s.variance(j))
		if largest = max(largest, math.Abs(mean)+spread); spread > 0 {
			narrowest = min(narrowest, spread)
		}
	}
	return math.IsInf(narrowest, 1) || largest > narrowest*(1<<16)
}

// summary computes the points. It fails if there are none.
func (p Points) summary() (summary, error) {
	s, err := pass(p, "ml summary", summary{}, func(*rdd.Task) func(*summary, *block) {
		return func(total *summary, b *block) { *total = total.with(b.summary) }
	}, summary.with)
	if err == nil && s.Count == 0 {
		err = errors.New("there are no points to fit a model to")
	}
	return s, err
}

// Count computes and caches the points, and returns how many there are.
func (p Points) Count() (int64, error) {
	return rdd.Aggregate(p.blocks, 0, func(n int64, b rdd.ReadOnly[*block]) int64 { return n + b.V.Count }, func(a, b int64) int64 { return a + b })
}

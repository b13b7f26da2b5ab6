package ml

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// A LogisticModel tells two classes apart.
type LogisticModel struct {
	Coefficients
	Loss      float64 `json:"loss"` // the mean log loss and the penalty, where they were last measured
	Rounds    int     `json:"rounds"`
	Converged bool    `json:"converged"`
}

// Predict returns the probability that the label is 1. It panics at a wrong number of features.
func (m LogisticModel) Predict(features ...float64) float64 {
	return 1 / (1 + math.Exp(-m.margin(features)))
}

// LogisticOptions say how [LogisticRegression] fits. A field that is zero has its default.
type LogisticOptions struct {
	L2        float64 // adds L2/2 times the squares of the weights to the mean log loss
	Rounds    int     // the most to run; 100
	Tolerance float64 // stop when no slope of the loss is steeper; 1e-6

	// Step, if set, asks for plain gradient descent from zero with that step, in place of L-BFGS.
	Step float64
}

// LogisticRegression fits points whose labels are 0 and 1. To run out of rounds is not
// an error; the model says whether it has converged.
func LogisticRegression(p Points, o LogisticOptions) (LogisticModel, error) {
	s, err := p.forRegression(o.L2)
	if valid := o.Rounds >= 0 && o.Tolerance >= 0 && o.Step >= 0; err == nil && !valid {
		err = fmt.Errorf("a logistic regression cannot have negative options: %+v", o)
	} else if err == nil && s.OddLabel.Valid {
		err = fmt.Errorf("a logistic regression needs labels of 0 and 1, but one is %v", s.OddLabel.V)
	}
	if err != nil {
		return LogisticModel{}, err
	}
	o.Rounds, o.Tolerance = cmp.Or(o.Rounds, 100), cmp.Or(o.Tolerance, 1e-6)
	f, fit := logisticFit{p, s, o}, logisticFit.byLBFGS
	if o.Step > 0 {
		fit = logisticFit.byDescent
	}
	m, err := fit(f)
	if sum := m.Loss + m.Intercept + floats.Sum(m.Weights); err == nil && math.IsNaN(sum-sum) {
		return LogisticModel{}, fmt.Errorf("the logistic regression has overflowed after %d rounds; use a smaller Step, or rescale the features", m.Rounds)
	}
	m.Features = p.names
	return m, err
}

type logisticFit struct {
	points Points
	summary
	LogisticOptions
}

// measure returns the loss, and its slopes by each weight and then by the intercept.
func (f logisticFit) measure(c Coefficients) (loss float64, slopes []float64, err error) {
	d, weights := len(c.Weights), slices.Clone(c.Weights)
	sums, err := laneSums(f.points, "ml.LogisticRegression", d+2, func() func([]kernel.Lanes, []kernel.Tile, int) {
		buffer := make([]kernel.Tile, stepGroups)
		return func(sums []kernel.Lanes, tiles []kernel.Tile, rows int) {
			margins := buffer[:groupsFor(rows)]
			kernel.Combine(margins, tiles, d+1, weights, c.Intercept)
			pad(margins, rows, -math.MaxFloat64) // with the label 0, no loss and no slope
			sums[d+1][0] += kernel.Logistic(margins, tiles[d:], d+1)
			kernel.AddProducts(sums[:d], tiles, d+1, margins)
			kernel.AddProducts(sums[d:d+1], ones, 1, margins)
		}
	})
	if err != nil {
		return 0, nil, err
	}
	floats.Scale(1/float64(f.Count), sums)
	floats.AddScaled(sums[:d], f.L2, weights)
	return sums[d+1] + f.L2/2*floats.Dot(weights, weights), sums[:d+1], nil
}

func (f logisticFit) byDescent() (m LogisticModel, err error) {
	d := f.points.dimensions
	for m.Weights = make([]float64, d); m.Rounds < f.Rounds; m.Rounds++ {
		var slopes []float64
		if m.Loss, slopes, err = f.measure(m.Coefficients); err != nil {
			return LogisticModel{}, err
		}
		if m.Converged = floats.Norm(slopes, math.Inf(1)) <= f.Tolerance; m.Converged {
			break
		}
		floats.AddScaled(m.Weights, -f.Step, slopes[:d])
		m.Intercept -= f.Step * slopes[d]
	}
	return m, nil
}

// byLBFGS lets the solver see centred and scaled features, so that it takes few rounds
// whatever their units. The points stay as they are: only the coefficients are converted.
func (f logisticFit) byLBFGS() (LogisticModel, error) {
	d := f.points.dimensions
	scales := make([]float64, d)
	for j := range scales {
		if f.Squares[j] > 0 {
			scales[j] = 1 / math.Sqrt(f.variance(j)+4*f.L2) // the loss curves by a quarter of the variance
		}
	}
	coefficients := func(x []float64) Coefficients {
		weights := floats.MulTo(make([]float64, d), x[:d], scales)
		return Coefficients{Weights: weights, Intercept: x[d] - floats.Dot(weights, f.Means[:d])}
	}
	var (
		at, slopes []float64
		loss       float64
		failure    error
	)
	visit := func(x []float64) { // the solver asks for the loss and its slopes apart
		if failure != nil || slices.Equal(x, at) {
			return
		}
		if loss, slopes, failure = f.measure(coefficients(x)); failure == nil {
			at = slices.Clone(x)
			floats.AddScaled(slopes[:d], -slopes[d], f.Means[:d])
			floats.Mul(slopes[:d], scales)
		}
	}
	start := make([]float64, d+1)
	if share := f.Means[d]; share > 0 && share < 1 {
		start[d] = math.Log(share / (1 - share))
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func:   func(x []float64) float64 { visit(x); return loss },
		Grad:   func(to, x []float64) { visit(x); copy(to, slopes) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, failure },
	}, start, &optimize.Settings{MajorIterations: min(f.Rounds, math.MaxInt-1) + 1, Converger: optimize.NeverTerminate{}}, // the start counts as one
		&optimize.LBFGS{Linesearcher: &optimize.MoreThuente{}, GradStopThreshold: f.Tolerance})
	// Any other error is of a line search that rounding has stopped, and leaves the best point so far.
	if failure != nil || result == nil || result.Gradient == nil {
		return LogisticModel{}, cmp.Or(failure, fmt.Errorf("the logistic regression could not start: %w", err))
	}
	return LogisticModel{coefficients(result.X), result.F, result.MajorIterations - 1, floats.Norm(result.Gradient, math.Inf(1)) <= f.Tolerance}, nil
}

package ml

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// Coefficients are a weight for each feature, and an intercept.
type Coefficients struct {
	Features  []string  `json:"features,omitempty"` // if they were columns
	Weights   []float64 `json:"weights"`
	Intercept float64   `json:"intercept"`
}

func (c Coefficients) margin(features []float64) float64 {
	checkFeatures(len(features), len(c.Weights))
	sum := c.Intercept
	for j, w := range c.Weights {
		sum = math.FMA(features[j], w, sum)
	}
	return sum
}

func (c Coefficients) columns() []string { return c.Features }

func checkFeatures(got, want int) {
	if got != want {
		panic(fmt.Sprintf("ml: the model takes %d features, not %d", want, got))
	}
}

// A LinearModel predicts a number.
type LinearModel struct {
	Coefficients
	RMSE float64 `json:"rmse"` // the root of the mean squared error, on the points that it was fitted to
}

// Predict returns the label that the model expects. It panics at a wrong number of features.
func (m LinearModel) Predict(features ...float64) float64 { return m.margin(features) }

// LinearOptions say how [LinearRegression] fits.
type LinearOptions struct {
	L2 float64 // adds L2/2 times the squares of the weights to half the mean squared error
}

// MaxLinearDimensions is the most features of a linear regression, whose memory grows as their square.
const MaxLinearDimensions = 1024

// LinearRegression returns the least-squares fit. It solves the normal equations, which
// takes one pass, and another for the error. Features that depend on one another share their weight.
func LinearRegression(p Points, o LinearOptions) (LinearModel, error) {
	d := p.dimensions
	if d > MaxLinearDimensions {
		return LinearModel{}, fmt.Errorf("a linear regression takes at most %d features, not %d", MaxLinearDimensions, d)
	}
	s, err := p.forRegression(o.L2)
	if err != nil {
		return LinearModel{}, err
	}
	products, err := laneSums(p, "ml.LinearRegression", d*(d+3)/2, func() func([]kernel.Lanes, []kernel.Tile, int) { return crossProducts(s.Means) })
	if err != nil {
		return LinearModel{}, err
	}
	m := LinearModel{Coefficients: Coefficients{Features: p.names}}
	if m.Weights, err = solveNormal(products, s, o.L2); err != nil {
		return LinearModel{}, err
	}
	m.Intercept = s.Means[d] - floats.Dot(m.Weights, s.Means[:d])

	withLabel := append(m.Weights[:d:d], -1)
	squares, err := laneSums(p, "ml errors", 1, func() func([]kernel.Lanes, []kernel.Tile, int) {
		buffer := make([]kernel.Tile, stepGroups)
		return func(sums []kernel.Lanes, tiles []kernel.Tile, rows int) {
			misses := buffer[:groupsFor(rows)]
			kernel.Combine(misses, tiles, d+1, withLabel, m.Intercept)
			pad(misses, rows, 0)
			kernel.AddProducts(sums, misses, 1, misses)
		}
	})
	if err != nil {
		return LinearModel{}, err
	}
	m.RMSE = math.Sqrt(squares[0] / float64(s.Count))
	return m, nil
}

func (p Points) forRegression(l2 float64) (summary, error) {
	if valid := l2 >= 0 && l2 <= math.MaxFloat64; !valid {
		return summary{}, fmt.Errorf("L2 must be a number from 0 up, not %v", l2)
	} else if p.unlabelled {
		return summary{}, errors.New("a regression needs points with a label")
	}
	return p.summary()
}

// pad sets what lies past the last row of a column.
func pad(column []kernel.Tile, rows int, value float64) {
	for i := rows; i%tileRows != 0; i++ {
		column[i/tileRows][i%tileRows] = value
	}
}

// crossProducts adds up each centred feature times itself and each later column.
func crossProducts(means []float64) func([]kernel.Lanes, []kernel.Tile, int) {
	columns := len(means)
	centred, factors := make([]kernel.Tile, stepGroups*columns), make([]kernel.Tile, stepGroups)
	return func(sums []kernel.Lanes, tiles []kernel.Tile, rows int) {
		factors := factors[:groupsFor(rows)]
		for j := columns - 1; j >= 0; j-- {
			kernel.Combine(factors, tiles[j:], columns, []float64{1}, -means[j])
			pad(factors, rows, 0)
			for g := range factors {
				centred[g*columns+j] = factors[g]
			}
			if n := columns - j; j < columns-1 {
				kernel.AddProducts(sums[len(sums)-n:], centred[j:], columns, factors)
				sums = sums[:len(sums)-n]
			}
		}
	}
}

// A direction in which the scaled features vary by less than this share is taken to be rounding.
const leastEigenvalue = 1e-13

// solveNormal scales the equations to a diagonal of ones, so that units do not matter.
func solveNormal(products []float64, s summary, l2 float64) ([]float64, error) {
	d := len(s.Means) - 1
	scales := make([]float64, d)
	for j := range scales {
		if s.Squares[j] > 0 {
			scales[j] = 1 / math.Sqrt(s.variance(j)+l2)
		}
	}
	left, right := mat.NewSymDense(d, nil), mat.NewVecDense(d, nil)
	floats.Scale(1/float64(s.Count), products)
	for i := range d {
		products[0] += l2
		for j := i; j < d; j++ {
			left.SetSym(i, j, products[j-i]*scales[i]*scales[j])
		}
		right.SetVec(i, products[d-i]*scales[i])
		products = products[d-i+1:]
	}
	var svd mat.SVD
	if !svd.Factorize(left, mat.SVDThin) {
		return nil, errors.New("the equations of the linear regression cannot be solved; rescale the features")
	}
	weights := make([]float64, d)
	if rank := svd.Rank(leastEigenvalue); rank > 0 {
		svd.SolveVecTo(mat.NewVecDense(d, weights), right, rank)
	}
	floats.Mul(weights, scales)
	return weights, nil
}

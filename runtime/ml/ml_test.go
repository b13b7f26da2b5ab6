package ml_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/ml"
	"github.com/rddc/rddc/runtime/rdd"
)

// A sample is three features of very different sizes, and then a label.
type sample = [4]float64

func samples(n int, label func(margin float64, random *rand.Rand) float64) (all []sample) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		a, b, c := random.NormFloat64(), random.NormFloat64(), random.Float64()
		all = append(all, sample{a, 5000 + 100*(a+b), c / 100, label(a-2*b+c, random)})
	}
	return all
}

func noisy(margin float64, random *rand.Rand) float64 { return margin + random.NormFloat64() }

func classed(margin float64, random *rand.Rand) float64 {
	return math.Floor(random.Float64() + 1/(1+math.Exp(-margin)))
}

func pointsOf(c *rdd.Ctx, all []sample) ml.Points {
	return ml.From(rdd.Parallelize(c, all).Coalesce(3), 3, func(s sample, features []float64) float64 { copy(features, s[:]); return s[3] })
}

// newton fits a model with the given link, a row at a time. It returns the intercept last.
func newton(t *testing.T, all []sample, l2 float64, link func(margin float64) (mean, slope float64)) []float64 {
	w := mat.NewVecDense(4, nil)
	for range 12 {
		n := float64(len(all))
		gradient := mat.NewVecDense(4, []float64{n * l2 * w.AtVec(0), n * l2 * w.AtVec(1), n * l2 * w.AtVec(2), 0})
		hessian := mat.DenseCopyOf(mat.NewDiagDense(4, []float64{n * l2, n * l2, n * l2, 0}))
		for _, s := range all {
			x := mat.NewVecDense(4, []float64{s[0], s[1], s[2], 1})
			mean, slope := link(mat.Dot(w, x))
			gradient.AddScaledVec(gradient, mean-s[3], x)
			hessian.RankOne(hessian, slope, x, x)
		}
		require.NoError(t, gradient.SolveVec(hessian, gradient))
		w.SubVec(w, gradient)
	}
	return w.RawVector().Data
}

func TestRegressionsAgreeWithNewtonsMethod(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		for n, l2 := range map[int]float64{50: 0, 1001: 0.1, 25_000: 0} {
			all := samples(n, noisy)
			linear := jobtest.Must(ml.LinearRegression(pointsOf(c, all), ml.LinearOptions{L2: l2}))
			assert.InEpsilonSlice(t, newton(t, all, l2, func(m float64) (float64, float64) { return m, 1 }), append(linear.Weights, linear.Intercept), 1e-8)
			squares := 0.0
			for _, s := range all {
				squares += math.Pow(linear.Predict(s[:3]...)-s[3], 2)
			}
			assert.InEpsilon(t, math.Sqrt(squares/float64(n)), linear.RMSE, 1e-10)

			all = samples(n, classed)
			logistic := jobtest.Must(ml.LogisticRegression(pointsOf(c, all), ml.LogisticOptions{L2: l2, Tolerance: 1e-8}))
			assert.InEpsilonSlice(t, newton(t, all, l2, func(m float64) (float64, float64) {
				p := 1 / (1 + math.Exp(-m))
				return p, p * (1 - p)
			}), append(logistic.Weights, logistic.Intercept), 1e-4)
			assert.True(t, logistic.Converged)
			assert.Less(t, logistic.Rounds, 25)
			loss := l2 / 2 * floats.Dot(logistic.Weights, logistic.Weights)
			for _, s := range all {
				loss -= math.Log(math.Abs(1-s[3]-logistic.Predict(s[:3]...))) / float64(n)
			}
			assert.InEpsilon(t, loss, logistic.Loss, 1e-10)
		}
	})
}

func TestRoundsOfALogisticRegression(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		step := jobtest.Must(ml.LogisticRegression(pointsOf(c, []sample{{2, 0, 4, 1}, {0, 8, 4, 0}}), ml.LogisticOptions{Step: 2, Rounds: 1}))
		assert.InDeltaSlice(t, []float64{1, -4, 0, 0}, append(step.Weights, step.Intercept), 1e-15)
		cut := jobtest.Must(ml.LogisticRegression(pointsOf(c, samples(100, classed)), ml.LogisticOptions{Rounds: 2}))
		assert.Equal(t, []any{2, false}, []any{cut.Rounds, cut.Converged})
	})
}

func TestDegenerateData(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		var twins, apart []sample // a constant, and the same feature twice
		for i := range 100 {
			x := 1e9 + float64(i)
			twins, apart = append(twins, sample{0.1, x, x, 4*float64(i) + 1}), append(apart, sample{0.1, x, x, float64(i / 50)})
		}
		linear := jobtest.Must(ml.LinearRegression(pointsOf(c, twins), ml.LinearOptions{}))
		assert.InDeltaSlice(t, []float64{0, 2, 2}, linear.Weights, 1e-9)
		assert.InDelta(t, 1, linear.Predict(0.1, 1e9, 1e9), 1e-4)
		assert.Equal(t, 1.0, jobtest.Must(ml.LinearRegression(pointsOf(c, twins[:1]), ml.LinearOptions{})).Predict(5, 5, 5))

		separated := jobtest.Must(ml.LogisticRegression(pointsOf(c, apart), ml.LogisticOptions{}))
		assert.InDeltaSlice(t, []float64{0, 1}, []float64{separated.Predict(apart[49][:3]...), separated.Predict(apart[50][:3]...)}, 0.01)
		assert.InDelta(t, 0, jobtest.Must(ml.LogisticRegression(pointsOf(c, apart[:50]), ml.LogisticOptions{})).Predict(apart[0][:3]...), 1e-4)

		few := jobtest.Must(ml.KMeans(pointsOf(c, slices.Repeat(twins[:3], 40)), ml.KMeansOptions{K: 10}))
		assert.Equal(t, []int64{40, 40, 40}, few.Sizes)
	})
}

func TestKMeansAgreesWithAPlainLoop(t *testing.T) {
	all := samples(3001, noisy)
	start := [][]float64{all[0][:3], all[1][:3], all[2][:3], {1e9, 0, 0}}
	want, cost := rdd.Capture(start), 0.0
	for range 5 {
		sums, sizes := make([][3]float64, len(want)), make([]float64, len(want))
		cost = 0
		for _, s := range all {
			k := 0
			for other := range want {
				if floats.Distance(s[:3], want[other], 2) < floats.Distance(s[:3], want[k], 2) {
					k = other
				}
			}
			floats.Add(sums[k][:], s[:3])
			sizes[k], cost = sizes[k]+1, cost+math.Pow(floats.Distance(s[:3], want[k], 2), 2)
		}
		for k := range 3 {
			floats.ScaleTo(want[k], 1/sizes[k], sums[k][:])
		}
	}
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		m := jobtest.Must(ml.KMeans(pointsOf(c, all), ml.KMeansOptions{Start: start, Rounds: 5}))
		assert.InDeltaSlice(t, slices.Concat(want...), slices.Concat(m.Centers...), 1e-8)
		assert.InEpsilon(t, cost, m.Cost, 1e-10)
		assert.Equal(t, []int{5, 3}, []int{m.Rounds, m.Predict(1e9, 1, 1)})
	})
}

func TestKMeansInManyDimensions(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		points := ml.From(rdd.Range(c, 0, 100), 9, func(i int64, features []float64) float64 { features[i%9] = float64(i); return 0 })
		m := jobtest.Must(ml.KMeans(points, ml.KMeansOptions{K: 1}))
		assert.InDeltaSlice(t, []float64{5.94, 5.06, 5.17, 5.28, 5.39, 5.5, 5.61, 5.72, 5.83}, m.Centers[0], 1e-12)
	})
}

func TestKMeansKeepsTheDigitsOfLargeColumns(t *testing.T) {
	const stamp = 1700000000123456
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		for _, want := range [][][]float64{{{stamp, 0, 0}, {stamp, 1, 0}}, {{0, 0, 0}, {stamp, 0, 0}, {stamp, 1, 0}}, {{stamp, stamp, 0}}} {
			var all []sample
			for i := range 6000 {
				all = append(all, sample(append(want[i%len(want)], 0)))
			}
			m := jobtest.Must(ml.KMeans(pointsOf(c, all), ml.KMeansOptions{K: len(want)}))
			assert.ElementsMatch(t, want, m.Centers)
			assert.Equal(t, []any{0.0, true}, []any{m.Cost, m.Converged})
		}
	})
}

func TestPredictRefusesWhatIsNotFinite(t *testing.T) {
	m := ml.KMeansModel{Features: []string{"garden", "area"}, Centers: [][]float64{{0, 0}, {1, 1}}}
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			rows := rdd.Parallelize(c, []house{{Area: rdd.Some[float32](1)}, {Area: rdd.Some(float32(x))}})
			assert.ErrorContains(t, jobtest.ErrorOf(ml.Predict(rows, m).Collect()), "the column area is NaN, infinite")
			assert.Panics(t, func() { m.Predict(0, x) })
		}
	})
}

func TestKMeansFindsSmallClusters(t *testing.T) {
	random, sizes := rand.New(rand.NewPCG(3, 4)), []int64{2, 3, 10, 500, 500, 5000}
	var all []sample
	for k, size := range sizes {
		for range size {
			all = append(all, sample{float64(k%2)*2000 + random.NormFloat64(), float64(k)*2000 + random.NormFloat64(), random.NormFloat64()})
		}
	}
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		points := pointsOf(c, all)
		for seed := range uint64(10) {
			m := jobtest.Must(ml.KMeans(points, ml.KMeansOptions{K: len(sizes), Seed: seed}))
			assert.ElementsMatch(t, sizes, m.Sizes, "seed %d", seed)
			assert.True(t, m.Converged)
		}
	})
}

type house struct {
	Rooms  int32             `json:"room_count"`
	Garden bool              `json:"garden"`
	Area   rdd.Null[float32] `json:"area"`
	Price  rdd.Decimal       `json:"price"`
	Street string            `json:"street"`
}

func houses(c *rdd.Ctx) rdd.Dataset[house] {
	return rdd.Map(rdd.Range(c, 0, 40), func(i int64) house {
		return house{int32(i % 5), i%2 == 1, rdd.Some(float32(i)), rdd.NewDecimal(100*(i%5)+70*(i%2)+5*i, 1), ""}
	})
}

func TestColumns(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		m := jobtest.Must(ml.LinearRegression(ml.FromColumns(houses(c), "price", "room_count", "Garden", "AREA"), ml.LinearOptions{}))
		assert.InDeltaSlice(t, []float64{10, 7, 0.5}, m.Weights, 1e-9)
		for _, predicted := range jobtest.Must(ml.Predict(houses(c), m).Collect()) {
			assert.InDelta(t, predicted.Key.Price.Float64(), predicted.Value, 1e-9)
		}
		clusters := jobtest.Must(ml.KMeans(ml.FromColumns(houses(c), "", "garden"), ml.KMeansOptions{Start: [][]float64{{0.4}, {0.6}}}))
		assert.Equal(t, []int{0, 1, 0}, jobtest.Must(rdd.Values(ml.Predict(houses(c), clusters)).Take(3)))
	})
}

func TestBadInputIsNamed(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		fit := func(p ml.Points) error { return jobtest.ErrorOf(ml.LogisticRegression(p, ml.LogisticOptions{})) }
		good := pointsOf(c, samples(20, classed))
		for want, err := range map[string]error{
			"no points":                          fit(pointsOf(c, nil)),
			"features[1] is NaN":                 fit(pointsOf(c, []sample{{}, {0, math.NaN()}})),
			"the label is NaN, infinite":         fit(pointsOf(c, []sample{{3: math.Inf(1)}})),
			"labels of 0 and 1, but one is -1":   fit(pointsOf(c, []sample{{}, {3: -1}})),
			"needs points with a label":          fit(ml.FromColumns(houses(c), "", "area")),
			"from 1 to 65536 features, not 0":    fit(ml.FromColumns(houses(c), "garden")),
			`column "size", and has room_count`:  fit(ml.FromColumns(houses(c), "garden", "size")),
			"street is a string, not a number":   fit(ml.FromColumns(houses(c), "garden", "street")),
			"the column area is NULL":            fit(ml.FromColumns(rdd.Parallelize(c, []house{{}}), "garden", "area")),
			"int64 is not a struct":              fit(ml.FromColumns(rdd.Range(c, 0, 1), "a", "b")),
			"before it has been given a value":   fit(ml.Points{}),
			"L2 must be a number from 0 up":      jobtest.ErrorOf(ml.LinearRegression(good, ml.LinearOptions{L2: -1})),
			"has overflowed":                     jobtest.ErrorOf(ml.LogisticRegression(good, ml.LogisticOptions{Step: 1e308})),
			"needs a K":                          jobtest.ErrorOf(ml.KMeans(good, ml.KMeansOptions{})),
			"Start[0] must be 3 finite numbers":  jobtest.ErrorOf(ml.KMeans(good, ml.KMeansOptions{Start: [][]float64{{1}}})),
			"the model's features have no names": jobtest.ErrorOf(ml.Predict(houses(c), ml.LinearModel{}).Count()),
		} {
			assert.ErrorContains(t, err, want)
		}
	})
}

func TestFitsSurviveFaults(t *testing.T) {
	all := samples(700, classed)
	jobtest.UnderFaults(t, 9, func(c *rdd.Ctx) any {
		points := pointsOf(c, all)
		return []any{
			jobtest.Must(ml.LogisticRegression(points, ml.LogisticOptions{})), jobtest.Must(ml.LinearRegression(points, ml.LinearOptions{})),
			jobtest.Must(ml.KMeans(points, ml.KMeansOptions{K: 4, Seed: 1})),
		}
	})
}

package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/elementary"
)

const statisticsIntro = "These stay accurate when values are large and close together. Those of two arguments take `y` first, and pass over rows where either is NULL."

var statisticsFunctions = []*function{
	aggregate("var_samp variance", "The variance of a sample; NULL for one value.", variance(ofSample)),
	aggregate("var_pop", "The variance of a population.", variance(ofPopulation)),
	aggregate("stddev_samp stddev std", "The standard deviation of a sample; NULL for one value.", variance(ofSample).then(squareRoot)),
	aggregate("stddev_pop", "The standard deviation of a population.", variance(ofPopulation).then(squareRoot)),
	aggregate("sem", "The standard error of the mean.", fromPowers(fn.StandardError, spread)),
	aggregate("skewness", "The skewness of a sample. Spark's is that of a population.", fromPowers(fn.Skewness, cubes, spread)),
	aggregate("kurtosis", "The excess kurtosis of a sample. Spark's is `kurtosis_pop`.", fromPowers(fn.Kurtosis, fourths, spread)),
	aggregate("kurtosis_pop", "The excess kurtosis of a population.", fromPowers(fn.PopulationKurtosis, fourths, spread)),
	aggregate("geomean geometric_mean", "The geometric mean.", total(elementary.Ln).then(rule(mean, Double, Double)).then(another("exp", Double, Double))),
	aggregate("weighted_avg wavg", "The mean of the first argument, with the second as its weight.", ofPairs(Double, pairs.weightedMean)),
	aggregate("covar_samp", "The covariance of a sample; NULL for one pair.", ofPairs(Double, func(p pairs) Expr { return p.covariance(ofSample) })),
	aggregate("covar_pop", "The covariance of a population.", ofPairs(Double, func(p pairs) Expr { return p.covariance(ofPopulation) })),
	aggregate("corr", "Pearson's correlation; NaN if `y` or `x` never changes.", ofPairs(Double, func(p pairs) Expr { return p.fit(fn.Correlation) })),
	aggregate("regr_slope", "The slope of the line of least squares.", ofPairs(Double, func(p pairs) Expr { return p.fit(fn.Slope) })),
	aggregate("regr_intercept", "Where that line has `x` = 0.", ofPairs(Double, pairs.intercept)),
	aggregate("regr_r2", "The square of the correlation.", ofPairs(Double, func(p pairs) Expr { return p.fit(fn.Determination) })),
	aggregate("regr_count", "The number of pairs.", ofPairs(BigInt, pairs.count).as(UInteger)),
	aggregate("regr_avgx", "The mean of `x`.", ofPairs(Double, func(p pairs) Expr { return p.mean(p.x) })),
	aggregate("regr_avgy", "The mean of `y`.", ofPairs(Double, func(p pairs) Expr { return p.mean(p.y) })),
	aggregate("regr_sxx", "The sum of the squared distances of `x` from its mean.", ofPairs(Double, func(p pairs) Expr { return p.squares(p.x) })),
	aggregate("regr_syy", "The same of `y`.", ofPairs(Double, func(p pairs) Expr { return p.squares(p.y) })),
	aggregate("regr_sxy", "The sum of the products of those distances.", ofPairs(Double, pairs.products)),
}

// The sums of powers, and of products, of distances from the mean.
var (
	spread   = &AggFunc{Name: "spread", Kind: Folds, State: fn.Spread{}}
	cubes    = &AggFunc{Name: "cubes", Kind: Folds, State: fn.Cubes{}}
	fourths  = &AggFunc{Name: "fourths", Kind: Folds, State: fn.Fourths{}}
	coSpread = &AggFunc{Name: "cospread", Kind: Folds, State: fn.CoSpread{}}
)

var squareRoot = another("sqrt", Double, Double)

// The degrees of freedom that estimating the mean uses up.
const (
	ofPopulation = 0
	ofSample     = 1
)

func variance(lost int64) overload {
	bind := func(s site) (Expr, error) {
		return s.perValue(s.add(spread, s.args[0], Double), s.add(Count, s.args[0], BigInt), lost), nil
	}
	return rule(bind, Double, Double)
}

// perValue divides a sum over n values by their degrees of freedom, or is NULL if they have none.
func (s site) perValue(sum, n Expr, lost int64) Expr {
	quotient := s.with(sum, n).call(Func{Impl: fn.Variance, Total: true}, Double, lost)
	return If(&Compare{Op: Gt, Left: n, Right: Int(lost)}, quotient, Null(Double))
}

// fromPowers is the overload of a Go function that takes some sums of powers, and the count.
func fromPowers(impl any, powers ...*AggFunc) overload {
	bind := func(s site) (Expr, error) {
		var args []Expr
		for _, f := range powers {
			args = append(args, s.add(f, s.args[0], Double))
		}
		return s.with(append(args, s.add(Count, s.args[0], BigInt))...).call(Func{Impl: impl, Total: true}, Double), nil
	}
	return rule(bind, Double, Double)
}

// pairs are the arguments of a statistic of two, each NULL where the other is.
type pairs struct {
	site
	y, x Expr
}

func ofPairs(result Type, statistic func(pairs) Expr) overload {
	bind := func(s site) (Expr, error) {
		y, x := s.args[0], s.args[1]
		return statistic(pairs{s, If(&IsNull{x}, Null(Double), y), If(&IsNull{y}, Null(Double), x)}), nil
	}
	return rule(bind, result, Double, Double)
}

func (p pairs) apply(impl any, args ...Expr) Expr {
	return p.with(args...).call(Func{Impl: impl, Total: true}, Double)
}

func (p pairs) count() Expr                { return p.add(Count, p.x, BigInt) }
func (p pairs) squares(v Expr) Expr        { return p.add(spread, v, Double) }
func (p pairs) products() Expr             { return p.addWith(coSpread, p.args[0], p.args[1], Double) }
func (p pairs) covariance(lost int64) Expr { return p.perValue(p.products(), p.count(), lost) }
func (p pairs) mean(v Expr) Expr           { return p.perValue(p.addSum(v), p.count(), ofPopulation) }
func (p pairs) variance(v Expr) Expr       { return p.perValue(p.squares(v), p.count(), ofPopulation) }

func (p pairs) fit(impl any) Expr {
	return p.apply(impl, p.covariance(ofPopulation), p.variance(p.y), p.variance(p.x))
}

func (p pairs) intercept() Expr {
	return p.apply(fn.Intercept, p.fit(fn.Slope), p.mean(p.y), p.mean(p.x))
}

func (p pairs) weightedMean() Expr {
	return p.apply(fn.QuoFloat64, p.addSum(p.apply(fn.MulFloat64, p.args...)), p.addSum(p.x))
}

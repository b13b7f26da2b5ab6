package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/gather"
	"github.com/rddc/rddc/runtime/value"
)

const gatherIntro = "These hold all values of a group in memory: 8 bytes for a number, once for all quantiles of a column. " +
	"A quantile's fraction is a constant or a parameter from 0 to 1; a negative one counts from the top. A constant list of fractions gives a list."

var gatherFunctions = []*function{
	aggregate("string_agg group_concat listagg", "The values as text, with a comma or the given constant between them.",
		joining.given(1, ","), joining),
	aggregate("median", "`quantile_cont` at 0.5 for the types that it takes and for intervals, and otherwise `quantile_disc`.", rule(median, anyType, anyType)),
	aggregate("quantile_cont", "The quantile, interpolated between the values around it.", interpolating...),
	aggregate("quantile_disc quantile", "The first value with which the fraction of all is reached.", discreteQuantile, eachFraction(anyType, anyList)),
	aggregate("percentile_cont", "`percentile_cont(q) WITHIN GROUP (ORDER BY x)` is `quantile_cont(x, q)`.", withinGroup("quantile_cont"), eachFraction(anyList)),
	aggregate("percentile_disc", "The same for `quantile_disc`.", withinGroup("quantile_disc"), eachFraction(anyList)),
	aggregate("percentile", "`quantile_cont` of DOUBLEs, as in Spark.", another("quantile_cont", Double, Double, Double), eachFraction(anyType, anyList)),
	aggregate("percentile_approx approx_percentile approx_quantile reservoir_quantile",
		"`quantile_disc`, and so exact. A third argument for the accuracy is ignored.",
		discreteQuantile, rule(discreteQuantile.bind, anyType, anyType, Double, BigInt),
		eachFraction(anyType, anyList), eachFraction(anyType, anyList, BigInt)),
	aggregate("mad", "The median distance from the median.", rule(medianDeviation, Float, Float), rule(medianDeviation, Double, Double),
		rule(medianDeviation, anyDecimal, anyDecimal)),
	aggregate("mode", "The most frequent value; of several, the first. Also `mode() WITHIN GROUP (ORDER BY x)`.",
		rule(mode, anyType, anyType), rule(mode, anyType)),
	aggregate("entropy", "The entropy of the values, in bits.", rule(entropy, Double, anyType)),
}

var (
	gatherWords  = &AggFunc{Name: "gather", Kind: Folds, State: gather.Words{}, Exact: true, Gathers: true}
	gatherWides  = &AggFunc{Name: "gather", Kind: Folds, State: gather.Wides{}, Exact: true, Gathers: true}
	gatherTexts  = &AggFunc{Name: "gather", Kind: Folds, State: gather.Texts{}, Exact: true, Gathers: true}
	gatherSorted = &AggFunc{Name: "gather", Kind: Folds, State: gather.SortedTexts{}, Exact: true, Gathers: true}
)

// gather adds the aggregate that collects x, for a function of package gather to read.
func (s site) gather(x Expr) Expr {
	switch x.Type().Layout() {
	case value.Strings:
		return s.add(gatherTexts, x, Varchar)
	case value.Wides:
		return s.add(gatherWides, x, Varchar)
	}
	return s.add(gatherWords, asWord(x), Varchar)
}

// gatherInOrder is gather for strings, in the order that the call asks for.
func (s site) gatherInOrder(text Expr) (Expr, error) {
	if len(s.order) == 0 {
		return s.gather(text), nil
	}
	key, err := sortKeyOf(s.order)
	if err != nil {
		return nil, err
	}
	return s.addWith(gatherSorted, text, key, Varchar), nil
}

// checkFixed refuses an argument that may differ from row to row.
func (s site) checkFixed(what string, arg Expr) error {
	hasQuery := false
	Walk(arg, func(x Expr) { _, is := x.(*Subquery); hasQuery = hasQuery || is })
	if hasQuery || !Uses(arg).Empty() {
		return typeErrorf("the %s of %s must be a constant or a parameter", what, s.name)
	}
	return nil
}

var joining = rule(func(s site) (Expr, error) {
	if err := s.checkFixed("separator", s.args[1]); err != nil {
		return nil, err
	}
	text, err := NewCast(s.args[0], Varchar)
	if err != nil {
		return nil, err
	}
	texts, err := s.gatherInOrder(text)
	if err != nil {
		return nil, err
	}
	return s.with(texts, s.args[1]).call(Func{Impl: gather.Join}, Varchar), nil
}, Varchar, anyType, Varchar)

// A chooser has the Go functions that choose one of the gathered values, for each form of those.
type chooser struct{ word, wide, span, text any }

// of returns the value of x that is chosen. The site's arguments follow the gathered values.
func (c chooser) of(s site, x Expr, static ...any) (Expr, error) {
	x, err := typed(x)
	if err != nil {
		return nil, err
	}
	s = s.with(slices.Insert(slices.Clone(s.args), 0, s.gather(x))...)
	switch t := x.Type(); {
	case t == Interval:
		return s.call(Func{Impl: c.span}, t, static...), nil
	case t.Layout() == value.Wides:
		return s.call(Func{Impl: c.wide}, t, static...), nil
	case t.Layout() == value.Strings:
		return s.call(Func{Impl: c.text}, t, static...), nil
	}
	return fromWord(s.call(Func{Impl: c.word}, BigInt, static...), x.Type()), nil
}

// quantile is the overload for a value of type t and a fraction.
func quantile(bind binder, result, t Type) overload {
	return rule(func(s site) (Expr, error) {
		if err := s.checkFixed("fraction", s.args[1]); err != nil {
			return nil, err
		}
		if c, ok := constant(s.args[1]); ok && c.Value == nil {
			return nil, typeErrorf("the fraction of %s cannot be NULL", s.name)
		} else if ok {
			if err := refusing(func() { gather.CheckFraction(c.Value.(float64)) }); err != nil {
				return nil, err
			}
		}
		return bind(s)
	}, result, t, Double)
}

var discreteQuantile = quantile(func(s site) (Expr, error) {
	return chooser{gather.DiscWord, gather.DiscWide, gather.DiscSpan, gather.DiscText}.of(s.with(s.args[1]), s.args[0])
}, anyType, anyType)

var interpolating = []overload{
	quantile(interpolate, Double, Double).from(BigInt), quantile(interpolate, Float, Float), quantile(interpolate, Double, Double),
	quantile(interpolate, anyDecimal, anyDecimal), quantile(interpolate, Timestamp, Timestamp),
	quantile(interpolate, TimestampNS, TimestampNS), quantile(interpolate, Time, Time), eachFraction(anyType, anyList),
}

func interpolate(s site) (Expr, error) {
	t := s.args[0].Type()
	s = s.with(s.gather(s.args[0]), s.args[1])
	switch {
	case t.IsFloat():
		return narrowed(s.call(Func{Impl: gather.ContFloat}, Double), t), nil
	case t.Kind != value.Decimal:
		return fromWord(s.call(Func{Impl: gather.ContTimestamp}, BigInt), t), nil
	}
	return s.call(Func{Impl: byWidth(t, gather.ContDecimal, gather.ContWide)}, t), nil
}

// eachFraction is the overload that gives a list of quantiles for its parameter that is a list.
func eachFraction(params ...Type) overload {
	at := slices.Index(params, anyList)
	return rule(func(s site) (Expr, error) {
		c, ok := constant(s.args[at])
		if !ok || c.Value == nil || value.Nested(c.Value.(string)).Len() == 0 {
			return nil, typeErrorf("the list of fractions of %s must be a constant that is not empty", s.name)
		}
		quantiles := make([]Expr, value.Nested(c.Value.(string)).Len())
		for i := range quantiles {
			fraction, err := NewCast(ElementOf(c, Int(int64(i+1))), Double)
			if err != nil {
				return nil, err
			}
			if quantiles[i], err = s.resolve(s.name, slices.Replace(slices.Clone(s.args), at, at+1, fraction)...); err != nil {
				return nil, err
			}
		}
		t := value.ListOf(quantiles[0].Type())
		none := &Compare{Op: Eq, Left: s.add(Count, s.subjectOfQuantile(at), BigInt), Right: Int(0)}
		return If(none, Null(t), s.with(quantiles...).pack(t)), nil
	}, anyList, params...)
}

// subjectOfQuantile returns the values of a call whose fraction is the given argument.
func (s site) subjectOfQuantile(fraction int) Expr {
	if fraction == 0 {
		return s.order[0].X
	}
	x, _ := typed(s.args[0])
	return x
}

func median(s site) (Expr, error) {
	x, half := s.args[0], &Const{T: Double, Value: 0.5}
	switch t := x.Type(); {
	case t == Interval:
		return s.with(s.gather(x)).call(Func{Impl: gather.MedianSpan}, t), nil
	case t.IsUnsigned():
		return s.resolve("quantile_cont", convert(x, Double), half)
	case t.IsNumeric() || t == Date || t == Time || t.IsTimestamp():
		return s.resolve("quantile_cont", x, half)
	case t == Unknown && !isUndecided(x):
		return s.resolve("quantile_cont", Null(Double), half)
	}
	return s.resolve("quantile_disc", x, half)
}

// withinGroup is the overload that takes only the fraction, and the value from the order.
func withinGroup(name string) overload {
	return rule(func(s site) (Expr, error) {
		if len(s.order) != 1 {
			return nil, typeErrorf("%s needs WITHIN GROUP (ORDER BY x), with one key", s.name).hintf("or write %s(x, fraction)", name)
		}
		fraction := s.args[0]
		if s.order[0].Desc {
			fraction = step(fn.NegFloat64, fraction, Double)
		}
		return s.resolve(name, s.order[0].X, fraction)
	}, anyType, Double)
}

func medianDeviation(s site) (Expr, error) {
	t := s.args[0].Type()
	switch s = s.with(s.gather(s.args[0])); {
	case t.IsFloat():
		return narrowed(s.call(Func{Impl: gather.DeviationFloat}, Double), t), nil
	case isWide(t):
		return nil, typeErrorf("mad does not take %s", t).hintf("cast to DOUBLE")
	}
	return s.call(Func{Impl: gather.DeviationDecimal}, t), nil
}

func mode(s site) (Expr, error) {
	if len(s.args) == 0 && len(s.order) == 1 {
		s.args = []Expr{s.order[0].X}
	}
	ties := 0
	switch {
	case len(s.args) == 0:
		return nil, typeErrorf("mode needs an argument, or WITHIN GROUP (ORDER BY x) with one key")
	case len(s.order) == 0:
	case !Equal(s.order[0].X, s.args[0]):
		return nil, typeErrorf("mode can be ordered only by its argument")
	case s.order[0].Desc:
		ties = 1
	default:
		ties = -1
	}
	return chooser{gather.ModeWord, gather.ModeWide, gather.ModeSpan, gather.ModeText}.of(s.with(), s.args[0], ties)
}

func entropy(s site) (Expr, error) {
	x, err := typed(s.args[0])
	if err != nil {
		return nil, err
	}
	bits := s.with(s.gather(keyOf(x, false))).call(Func{Impl: gather.Entropy}, Double)
	return &Coalesce{[]Expr{bits, &Const{T: Double, Value: 0.0}}}, nil
}

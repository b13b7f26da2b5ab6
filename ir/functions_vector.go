package ir

import (
	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/value"
)

const vectorIntro = "These take two lists of numbers, of one length and with no NULLs. They give a FLOAT for lists of FLOATs, and otherwise a DOUBLE."

var vectorFunctions = []*function{
	define("list_dot_product list_inner_product", "The sum of the products.", measuring(nested.DotProduct)),
	define("list_distance", "The Euclidean distance.", measuring(nested.Distance)),
	define("list_cosine_similarity", "The cosine of the angle between them.", measuring(nested.CosineSimilarity)),
	define("list_cosine_distance", "1 less that.", measuring(nested.CosineSimilarity).then(rule(func(s site) (Expr, error) {
		return s.resolve("-", convert(Int(1), s.args[0].Type()), s.args[0])
	}, anyType, anyType))),
}

func measuring(m nested.Measure) overload {
	return rule(func(s site) (Expr, error) {
		a, b := s.args[0].Type().Elem(), s.args[1].Type().Elem()
		if !widens(a, Double) && a != Double || !widens(b, Double) && b != Double {
			return nil, typeErrorf("%s takes lists of numbers, not %s", s.name, s.types())
		}
		impl, t := any(nested.Measure64), Double
		if (a == Float || b == Float) && a != Double && b != Double {
			impl, t = nested.Measure32, Float
		}
		vector := value.ListOf(t)
		return s.with(convert(s.args[0], vector), convert(s.args[1], vector)).call(Func{Impl: impl}, t, m), nil
	}, anyType, anyList, anyList)
}

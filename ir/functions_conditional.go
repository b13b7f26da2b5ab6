package ir

// These functions can give a value although an argument is NULL, which a Call
// cannot. So they are spelt out in other expressions.
var conditionalFunctions = []*function{
	define("coalesce", "The first argument that is not NULL. Later ones are not evaluated.", rule(coalesce, anyType, anyType).repeated()),
	define("ifnull nvl", "The first argument, or the second if that is NULL.", rule(coalesce, anyType, anyType, anyType)),
	define("nullif", "NULL if the arguments are equal, and otherwise the first.", rule(nullIf, anyType, anyType, anyType)),
	define("nvl2", "The second argument if the first is not NULL, and otherwise the third.", rule(ifPresent, anyType, anyType, anyType, anyType)),
	define("zeroifnull", "The argument, or 0 if it is NULL.", rule(withZero("coalesce"), anyType, anyType)),
	define("nullifzero", "The argument, or NULL if it is 0.", rule(withZero("nullif"), anyType, anyType)),
	define("isnull", "`x IS NULL`.", testingNull),
	define("isnotnull", "`x IS NOT NULL`.", testingNull.negated()),
	define("typeof", "The name of the argument's type.", rule(typeName, Varchar, anyType)),
	define("if iff", "The second argument if the first is true, and otherwise the third.", rule(ifElse, anyType, anyType, anyType, anyType)),
	define("greatest", "The greatest argument that is not NULL.", rule(extreme(Ge), anyType, anyType).repeated()),
	define("least", "The least argument that is not NULL.", rule(extreme(Le), anyType, anyType).repeated()),
}

func coalesce(s site) (Expr, error) {
	args, err := Unify(s.args)
	if err != nil {
		return nil, err
	}
	if len(args) == 1 || args[0].Type() == Unknown {
		return args[0], nil
	}
	return &Coalesce{args}, nil
}

func nullIf(s site) (Expr, error) {
	x := s.args[0]
	if err := s.with(x).checkCopies(2); err != nil {
		return nil, err
	}
	equal, err := NewCompare(Eq, x, s.args[1])
	if err != nil {
		return nil, err
	}
	return If(equal, Null(x.Type()), settled(x)), nil
}

func ifElse(s site) (Expr, error) {
	condition, err := Coerce(s.args[0], Boolean)
	if err != nil {
		return nil, err
	}
	results, err := Unify(s.args[1:])
	if err != nil {
		return nil, err
	}
	return If(condition, results[0], results[1]), nil
}

var testingNull = rule(func(s site) (Expr, error) {
	x, err := typed(s.args[0])
	return &IsNull{x}, err
}, Boolean, anyType)

func ifPresent(s site) (Expr, error) {
	absent, err := testingNull.bind(s)
	if err != nil {
		return nil, err
	}
	return ifElse(s.with(absent, s.args[2], s.args[1]))
}

var zeroLiteral = &Const{T: Integer, Value: int32(0), Literal: true}

func withZero(name string) binder {
	return func(s site) (Expr, error) { return s.resolve(name, s.args[0], zeroLiteral) }
}

func typeName(s site) (Expr, error) {
	switch x := s.args[0]; {
	case isUndecided(x):
		return nil, undecided(x)
	case x.Type() == Unknown:
		return textConst(`"NULL"`), nil
	}
	return textConst(s.args[0].Type().String()), nil
}

// extreme binds greatest or least as a choice of the first argument that beats
// each later one that is not NULL.
func extreme(beats CompareOp) binder {
	return func(s site) (Expr, error) {
		if err := s.checkCopies(len(s.args) * 3 / 2); err != nil {
			return nil, err
		}
		args, err := Unify(s.args)
		if err != nil {
			return nil, err
		}
		last := len(args) - 1
		if last == 0 || args[0].Type() == Unknown {
			return args[0], nil
		}
		choice := &Case{Else: args[last]}
		for i, x := range args[:last] {
			var wins []Expr
			for _, rival := range args[i+1:] {
				wins = append(wins, AnyOf(&Compare{Op: beats, Left: x, Right: rival}, &IsNull{rival}))
			}
			choice.Whens = append(choice.Whens, When{AllOf(wins...), x})
		}
		return choice, nil
	}
}

// maxExpansion bounds the nodes that spelling out one call may make. Without it,
// nested calls that each repeat their arguments would grow exponentially.
const maxExpansion = 100_000

// checkCopies refuses a call if so many copies of its arguments are too large.
func (s site) checkCopies(copies int) error {
	nodes := 0
	for _, arg := range s.args {
		Walk(arg, func(Expr) { nodes += copies })
	}
	if nodes > maxExpansion {
		return typeErrorf("the arguments of %s are too many or too deeply nested", s.name).
			hintf("compute some of them in a subquery")
	}
	return nil
}

package rewrite

import "strings"

// reserved are the words that are names only in quotes, or after a dot or AS.
var reserved = setOf(`all and as asc between case desc distinct else except false fetch from group having
	ilike in intersect is join like limit not null offset on or order qualify select then true union using when where with`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// rules returns the rewrites within expressions. The first that fits applies.
func rules() []rule {
	all := []rule{
		{"null", anywhere, constant(nil)},
		{"true", anywhere, constant(true)},
		{"false", anywhere, constant(false)},
		{"current_date", bareCall, callWithoutArguments},
		{"current_timestamp", bareCall, callWithoutArguments},
		{"localtimestamp", bareCall, callWithoutArguments},
		{"case", anywhere, openCase},
		{"end", inCase, closeCase},
		{"exists", beforeQuery, exists},
		{"::", postfix, postfixCast},

		{"^", anywhere, become("^")}, // a power, for which MySQL's XOR has the right precedence
		{"**", anywhere, become("^")},
		{"==", anywhere, become("=")},
		{"//", anywhere, become("DIV")},
		{"div", infix, become("DIV")},
		{"~", prefix, become("~")},
		{"any", beforeQuery, become("ANY")},
		{"some", beforeQuery, become("ANY")},
		{"all", beforeQuery, become("ALL")},

		{"is null", anywhere, test("IS NULL")},
		{"is not null", anywhere, test("IS NOT NULL")},
		{"is unknown", anywhere, test("IS NULL")},
		{"is not unknown", anywhere, test("IS NOT NULL")},
		{"isnull", postfix, test("IS NULL")},
		{"notnull", postfix, test("IS NOT NULL")},
		{"is true", anywhere, test("IS TRUE")},
		{"is not true", anywhere, test("IS NOT TRUE")},
		{"is false", anywhere, test("IS FALSE")},
		{"is not false", anywhere, test("IS NOT FALSE")},
		{"is distinct from", anywhere, ride("<=>", "is distinct from", "<=>")},
		{"is not distinct from", anywhere, ride("<=>", "is not distinct from", "<=>")},
		{"<=>", anywhere, ride("<=>", "is not distinct from", "<=>")},

		{"like any", beforeGroup, likeSeveral("like", false)},
		{"like some", beforeGroup, likeSeveral("like", false)},
		{"like all", beforeGroup, likeSeveral("like", true)},
		{"ilike any", beforeGroup, likeSeveral("ilike", false)},
		{"ilike all", beforeGroup, likeSeveral("ilike", true)},
		{"like", anywhere, ride("BETWEEN", "like", "AND")},
		{"ilike", anywhere, ride("BETWEEN", "ilike", "AND")},
		{"escape", infix, ride("|", "escape", "|")},

		{"glob", infix, refuse("GLOB", "use LIKE")},
		{"not glob", infix, refuse("GLOB", "use LIKE")},
		{"!", anywhere, refuse("the operator !", "write NOT")},
		{"mod", infix, refuse("the operator MOD", "write %")},
		{"xor", infix, refuse("the operator XOR", "write <> between conditions")},
		{":=", anywhere, refuse("a named argument", "")},
		{"=>", anywhere, refuse("a named argument", "")},
		{"between symmetric", anywhere, refuse("BETWEEN SYMMETRIC", "use least and greatest for the bounds")},
		{"collate", infix, refuse("COLLATE", "strings compare by bytes; to ignore case, compare lower(x)")},
		{"over", infix, refuse("OVER after anything but a call", "")},
		{"grouping sets", beforeGroup, refuse("GROUPING SETS outside GROUP BY", "")},
		{"ignore nulls", postfix, refuse("IGNORE NULLS without OVER", "")},
		{"respect nulls", postfix, refuse("RESPECT NULLS without OVER", "")},
	}
	for word, function := range map[string]Operator{"rlike": "regexp_matches", "regexp": "regexp_matches", "similar to": "regexp_full_match"} {
		all = append(all, rule{word, infix, ride("BETWEEN", function, "AND")}, rule{"not " + word, infix, ride("NOT BETWEEN", function, "AND")})
	}
	all = append(all, nestedRules()...)
	for _, op := range []Operator{"||", "|", "&", "<<", ">>", "~", "~*", "!~", "!~*", "&&", "@>", "<@", "^@"} {
		all = append(all, rule{string(op), anywhere, ride("|", op, "|")})
	}
	for word := range strings.FieldsSeq("+ - * / % = <> != < <= > >= and or not in between when then else as") {
		all = append(all, rule{word, anywhere, become(strings.ToUpper(word))})
	}
	return all
}

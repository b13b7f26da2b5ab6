package differential

import (
	"fmt"
	"strings"
)

// libraryForms are more forms, of the function library and of nested values. None can fail,
// and each stays within its kind.
var libraryForms = [kinds][]string{
	small: {"ascii($S) % 7", "dayofweek($D)", "quarter($P)", "hour($P)", "least($I, $I)", "TRY_CAST($S AS TINYINT)", "TRY_CAST($H AS TINYINT)",
		"len([$I, $I])", "[$I, $I, $I][$I::INTEGER]", "list_position([$S, $S], $S)", "{'a': $I, 'b': $S}.a", "list_max([$I, $I])",
		"len(list_filter([$I, $I, $I], lambda v: v > 1))", "list_sort([$I, $I, $I])[2]", "(MAP {'a': $I, 'b': $I})[$S]", "list_unique([$S, $S, $S])::INTEGER",
		"len($L)", "$L[1]", "$L[$I::INTEGER]", "$R.a", "list_min($L)", "list_sum($L)::INTEGER", "levenshtein($S, $S)", "try($H * $H % 7)", "bit_count($H)"},
	huge: {"date_diff('day', $P, $P)", "date_diff('month', $D, $D)", "epoch_ms($P)", "yearweek($D)", "TRY_CAST($F AS BIGINT)", "[$H, $H][-1]"},
	text: {"lower($S)", "reverse($S)", "right($S, $I)", "lpad($S, 4, '.')", "split_part($S, 'b', 1)", "concat_ws('-', $S, $S)", "substring($S, $I, $I)",
		"regexp_replace($S, '[a-c]', 'x', 'g')", "regexp_extract($S, '(.)b', 1)", "strftime($P, '%Y/%m/%d %H')", "monthname($D)", "$M::VARCHAR",
		"[$S, $S]::VARCHAR", "{'n': $I, 's': $S}::VARCHAR", "array_to_string([$S, $S], '+')", "list_transform([$S, $S], lambda v: v || 'x')[2]",
		"(to_json({'k': $S})->>'k')", "to_json([$I, $I])::VARCHAR", "([$D] || [$D, $D])[2:]::VARCHAR",
		"$R.b", "$R::VARCHAR", "$L::VARCHAR", "md5($S)", "printf('%s:%3d', $S, $I)", "string_split($S, 'b')[1]", "$V::VARCHAR", "$P::VARCHAR", "$W::VARCHAR"},
	money:     {"round($M, 1)", "TRY_CAST($S AS DECIMAL(9,2))", "[$M, $M][2]", "abs($M)"},
	wide:      {"round($W, 2)::DECIMAL(38,4)", "{'w': $W}.w"},
	float:     {"($I % 4 ^ 2 % 4)", "ceil($F)", "[$F, $F][1]"},
	date:      {"date_trunc('week', $D)::DATE", "TRY_CAST($S AS DATE)", "list_min([$D, $D])"},
	timestamp: {"date_trunc('hour', $P)", "time_bucket(INTERVAL 6 HOUR, $P)", "timezone('Asia/Tokyo', timezone('UTC', $P))"},
	boolean: {"regexp_matches($S, '^a.')", "($S SIMILAR TO '.b.*')", "starts_with($S, $S)", "list_contains([$I, $I], $I)", "([$I, $I] < [$I])",
		"([$S] = [$S])", "({'a': $I, 'b': $S} >= {'a': $I, 'b': $S})", "list_has_any([$I, $I], [$I])", "list_contains($L, $I)", "contains($L, $I)"},
}

// gathered are the aggregates that keep all values. Each # is one operand of the kind, and
// each orders its values, or ignores their order.
var gathered = [kinds][]string{
	small:     {"quantile_disc(#, 0.3)", "first(# ORDER BY # DESC)", "last(# ORDER BY # NULLS FIRST)"},
	huge:      {"quantile_disc(#, 0.9)"},
	text:      {"string_agg(#, '|' ORDER BY #)", "string_agg(DISTINCT #, '' ORDER BY # DESC)", "quantile_disc(#, 0.5)"},
	date:      {"quantile_disc(#, 0.5)"},
	list:      {"list(# ORDER BY #)", "list(DISTINCT # ORDER BY # DESC)", "max(#, 2)"},
	timestamp: {"quantile_disc(#, 0.25)"},
}

func (g *Generator) gathering(s scope, k kind, window string) string {
	of := k
	if k == list {
		of = small
	}
	operand, ok := g.column(s.own, of)
	if !ok {
		operand = fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s END", pick(g, s.own...).sql, typed(samples[of][1], of))
	}
	if k == list {
		operand += "::INTEGER"
	}
	return strings.ReplaceAll(pick(g, gathered[k]...), "#", operand) + window
}

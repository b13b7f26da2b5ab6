package rewrite

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

func rewritten(t *testing.T, source string) (text *Text) {
	for st := range lex.Statements(source) {
		require.Nil(t, lex.Try(func() { text = Query(st.Cursor()) }), source)
	}
	return text
}

// show puts each term in place of its number, with a marker in angle brackets.
func show(text *Text) string {
	return regexp.MustCompile("`[0-9]+`").ReplaceAllStringFunc(strings.TrimSpace(text.SQL), func(name string) string {
		term, _ := text.Term(strings.Trim(name, "`"))
		switch marker := term.Marker.(type) {
		case nil, Alias, Constant:
			return term.Text
		case Call:
			return "<" + marker.Name + ">"
		case Join:
			return "<" + [...]string{"inner", "cross", "left", "right", "full", "semi", "anti"}[marker.Kind] + ">"
		case Item:
			return "<" + [...]string{"all", "nothing", "nulls first", "limit", "offset"}[marker] + ">"
		}
		return "<" + strings.Trim(fmt.Sprint(term.Marker), "{}") + ">"
	})
}

func TestRewrites(t *testing.T) {
	for source, want := range map[string]string{
		"select key, t.select x, t.*,":                     "SELECT key AS <> , t . select x , t . *",
		"select -f(a)::int, case when a then b end::text":  "SELECT - <INTEGER> ( <f> ( a ) ) AS <> , <VARCHAR> ( CASE WHEN a THEN b END ) AS <>",
		"select a || b not like c escape '!' x":            "SELECT a | <||> | b NOT BETWEEN <like> AND c | <escape> | ! x",
		"select a is distinct from b from t":               "SELECT a <=> <is distinct from> <=> b AS <> FROM t",
		"select interval (a) day, interval day":            "SELECT <days> ( ( a ) ) AS <> , interval day",
		"select count(*) filter (where a) n":               "SELECT <count> ( a ) n",
		"select * from a cross join b full join c on x":    "SELECT * FROM a JOIN b ON <cross> ( ) JOIN c ON <full> ( x )",
		"select * from a left join b join c using(k) on x": "SELECT * FROM a JOIN b JOIN c ON <inner> ( ) ON <left> ( x )",
		"select * from ((values (1))) v(a) offset 1":       "SELECT * FROM ( VALUES ROW ( 1 ) ) AS v ORDER BY <offset> ( 1 )",
		"select * order by a desc nulls first limit @n":    "SELECT * ORDER BY a DESC , <nulls first> , <limit> ( n )",
		"select minus minus select * group by all":         "SELECT minus AS <> EXCEPT SELECT * GROUP BY <all>",
	} {
		assert.Equal(t, want, show(rewritten(t, source)), source)
	}
}

func TestSourceMap(t *testing.T) {
	const source = "select /* note */ abc::int from t where x"
	text := rewritten(t, source)
	assert.Equal(t, strings.Index(source, "abc"), text.Source(strings.Index(text.SQL, "`0`")).Start)
	assert.Equal(t, strings.Index(source, "where"), text.Source(strings.Index(text.SQL, "WHERE")).Start)
	assert.Equal(t, len(source), text.Source(len(text.SQL)).Start)
}

package diag

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRendering(t *testing.T) {
	long := strings.Repeat("a", 200) + "X" + strings.Repeat("b", 200)
	for name, c := range map[string]struct{ text, hint, want string }{
		"hint":        {"one\r\nsum(X) \r\n", "try Y", "q.sql:2:5: bad\n    sum(X)\n        ^ try Y"},
		"tab":         {"\ta\tX", "", "q.sql:1:4: bad\n        a    X\n             ^"},
		"wide":        {"'東京e\u0301' X", "", "q.sql:1:8: bad\n    '東京e\u0301' X\n            ^"},
		"control":     {"\x1b X", "", "q.sql:1:3: bad\n    \uFFFD X\n      ^"},
		"a long line": {long, "", "q.sql:1:201: bad\n    ..." + long[140:240] + "...\n" + strings.Repeat(" ", 67) + "^"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.EqualError(t, At("q.sql", c.text, strings.Index(c.text, "X"), "bad", c.hint), c.want)
		})
	}
	assert.EqualError(t, At("q.sql", "ab", 2, "bad", ""), "q.sql:1:3: bad\n    ab\n      ^")
	assert.EqualError(t, &Diagnostic{File: "q.sql", Message: "bad", Hint: "try"}, "q.sql: bad\n    try")
}

func TestList(t *testing.T) {
	require.NoError(t, List{}.Err())
	assert.EqualError(t, List{{Message: "one"}, {File: "f", Line: 2, Message: "two"}}.Err(), "one\nf:2: two")
}

func TestDidYouMean(t *testing.T) {
	names := []string{"revenue", "Day", "ip", "x"}
	assert.Equal(t, `did you mean "revenue"?`, DidYouMean("REVENU", names))
	assert.Equal(t, `did you mean "Day"?`, DidYouMean("dya", names))
	assert.Empty(t, DidYouMean("cost", names))
	assert.Empty(t, DidYouMean("y", names))
}

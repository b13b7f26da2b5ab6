package report

import (
	"bytes"
	"fmt"
	"html"
	"reflect"
)

// markup is HTML being written. html/template would double the size of every job, because
// calling methods by name keeps the linker from dropping any.
type markup struct{ bytes.Buffer }

// A format is markup of our own. Being of its own type, it can only be a constant.
type format string

// line adds a format, as fmt does, and escapes each argument that is not a number. The
// format must place those only between tags or in a quoted attribute that is no URL or style.
func (m *markup) line(f format, args ...any) {
	for i, arg := range args {
		if v := reflect.ValueOf(arg); !v.CanInt() && !v.CanFloat() {
			args[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	_, _ = fmt.Fprintf(m, string(f)+"\n", args...)
}

// table adds a table of texts.
func (m *markup) table(class string, header []string, rows [][]string) {
	m.line(`<table class="%s"><tr>`, class)
	for _, name := range header {
		m.line(`<th>%s</th>`, name)
	}
	for _, row := range rows {
		m.line(`</tr><tr>`)
		for _, cell := range row {
			m.line(`<td>%s</td>`, cell)
		}
	}
	m.line(`</tr></table>`)
}

package cell

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/internal/jsonvalue"
	"github.com/rddc/rddc/runtime/value"
)

// Explain says why p refuses text, and what the user can do about it. It
// completes a sentence that begins with the text.
func (p *Parser) Explain(text string, c Conventions) string {
	reason := "is not a " + p.Type.String()
	if strings.HasPrefix(p.Type.String(), "I") {
		reason = "is not an " + p.Type.String()
	}
	if p.Type.IsNested() {
		reason = fmt.Sprintf("does not fit %.100s", p.Type)
		if misfit, ok := errors.AsType[*jsonvalue.Misfit](p.check(text)); ok {
			reason = "does not fit: " + misfit.Reason
		}
	}
	if p.format != "" {
		reason += fmt.Sprintf(" in the format '%s'", p.format)
	}
	if p.Type.IsNumeric() && errors.Is(p.check(text), value.ErrRange) {
		reason = "is out of range for " + p.Type.String()
	}
	if p.Exact && p.Type.IsNested() {
		reason += "; the type was inferred from the first rows"
	} else if p.Exact {
		reason += ", the type inferred from the first rows"
	}
	return reason + "; " + p.advice(text, c)
}

func (p *Parser) advice(text string, c Conventions) string {
	option := "dateformat"
	if p.Type.IsTimestamp() {
		option = "timestampformat"
	}
	var formats []string
	for _, s := range c.Spellings(p.Type) {
		if s.format != "" && (&Parser{Type: p.Type, Spelling: s}).accepts(text) {
			formats = append(formats, "'"+s.format+"'")
		}
	}
	other := Parser{Type: p.Type, Spelling: Spelling{decimalComma: !p.decimalComma}}
	switch {
	case len(formats) > 0:
		return fmt.Sprintf("the column's values do not settle its format, so set the option %s to %s", option, strings.Join(formats, " or "))
	case p.Type.IsNumeric() && strings.ContainsAny(text, ".,") && other.accepts(text) && !errors.Is(p.check(text), errLossy):
		return fmt.Sprintf("if %q marks decimals and not thousands, set OPTIONS (decimal_separator '%[1]c')", other.point())
	case p.Exact:
		return "declare the table's columns to choose another"
	case (p.Type.Kind == value.Date || p.Type.IsTimestamp()) && p.format == "":
		return "for another spelling, set the option " + option
	case p.Type.IsNumeric() && strings.ContainsAny(strings.TrimSpace(text), ", '\u00a0\u202f$€£%"):
		return "numbers cannot have thousands separators or units, so read the column as VARCHAR and convert it"
	}
	return AdviceToSkip
}

// AdviceToSkip ends an explanation that has nothing better to suggest.
const AdviceToSkip = "to pass over such rows, set OPTIONS (on_error 'skip')"

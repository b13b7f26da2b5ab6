package timetext

import (
	"strings"

	"github.com/rddc/rddc/runtime/fn"
)

// CompilePattern compiles one of Spark's patterns for writing, or fails.
func CompilePattern(pattern string) *Layout {
	l := compilePattern(pattern)
	if l.HasOffset() {
		fn.Failf("the pattern %s has an offset, which can only be read; all times are in UTC, so write 'Z' in quotes", fn.Quote(pattern))
	}
	return l
}

func compilePattern(pattern string) *Layout {
	l := &Layout{source: pattern, strict: true}
	for quoted := false; pattern != ""; {
		c, length := pattern[0], 1
		switch {
		case strings.HasPrefix(pattern, "''"):
			l.addText("'")
			length = 2
		case c == '\'':
			quoted = !quoted
		case !quoted && ('a' <= c|0x20 && c|0x20 <= 'z' || strings.IndexByte("[]{}#%", c) >= 0):
			length = len(pattern) - len(strings.TrimLeft(pattern, pattern[:1]))
			it := letters(pattern[:length])
			if it.field == nothing {
				fn.Failf("the pattern %s has %s, which is not supported; letters that are only text go in single quotes",
					fn.Quote(l.source), fn.Quote(pattern[:length]))
			}
			l.items = append(l.items, it)
		default:
			l.addText(pattern[:1])
		}
		if pattern = pattern[length:]; pattern == "" && quoted {
			fn.Failf("the pattern %s has a quote that is not closed", fn.Quote(l.source))
		}
	}
	return l
}

// CompileReadingPattern compiles one of Spark's patterns for reading, or fails.
func CompileReadingPattern(pattern string) *Layout { return compilePattern(pattern).readable() }

var patternLetters = [...]struct {
	runs  string
	field field
	limit int
}{
	{"y yyy yyyy", year, 4}, {"yy", shortYear, 2}, {"Q QQ q qq", quarter, 1},
	{"M MM L LL", month, 2}, {"MMM LLL", monthAbbreviation, 0}, {"MMMM LLLL", monthName, 0},
	{"d dd", day, 2}, {"D DD DDD", dayOfYear, 3}, {"E EE EEE", weekdayAbbreviation, 0}, {"EEEE", weekdayName, 0},
	{"H HH", hour, 2}, {"h hh", hour12, 2}, {"a", halfDay, 0}, {"m mm", minute, 2}, {"s ss", second, 2},
	{"X XX XXX x xx xxx Z ZZ ZZZ", zoneOffset, 0},
}

const maxFractionDigits = 9

// letters returns the item that a run of one letter stands for.
func letters(run string) item {
	if run[0] == 'S' && len(run) <= maxFractionDigits {
		return number(fraction, len(run))
	}
	for _, p := range patternLetters {
		if strings.Contains(" "+p.runs+" ", " "+run+" ") {
			return item{field: p.field, digits: len(run), limit: p.limit}
		}
	}
	return item{}
}

package timetext

import (
	"strings"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// A stencil reads the texts of a plain layout in which every number has all its digits, and
// so a fixed place. Most are like that. It leaves any other to a reading.
type stencil struct {
	text  string      // with zeros for the digits; empty if the layout is not plain
	slack string      // how far each byte may differ from that, by exclusive or
	at    [fields]int // where each field ends, or 0
}

func stencilOf(l *Layout) (s stencil) {
	for _, it := range l.items {
		switch it.field {
		case nothing:
		case year, month, day, hour, minute, second:
			s.text, s.slack = s.text+strings.Repeat("0", it.limit), s.slack+strings.Repeat("\x09", it.limit)
			if s.at[it.field] != 0 {
				return stencil{}
			}
			s.at[it.field] = len(s.text)
		default:
			return stencil{}
		}
		s.text, s.slack = s.text+it.then, s.slack+strings.Repeat("\x00", len(it.then))
	}
	if s.at[year] == 0 || s.at[month] == 0 || s.at[day] == 0 || isSpace(s.text[0]) {
		return stencil{}
	}
	return s
}

// read takes a text of the stencil's length.
func (s *stencil) read(text string) (value.Micros, bool) {
	const high, room = 0x8080808080808080, 0x7F7F7F7F7F7F7F7F
	var misfit uint64
	for i := 0; i < len(text); i += 8 { // there are at least eight digits
		at := min(i, len(text)-8)
		difference := fn.Word(text[at:]) ^ fn.Word(s.text[at:])
		misfit |= difference | (difference + room - fn.Word(s.slack[at:]))
	}
	pair := func(end int) int {
		if end == 0 {
			return 0
		}
		return int(text[end-2]&15)*10 + int(text[end-1]&15)
	}
	h, m, sec := pair(s.at[hour]), pair(s.at[minute]), pair(s.at[second])
	d, err := value.DateOf(100*pair(s.at[year]-2)+pair(s.at[year]), pair(s.at[month]), pair(s.at[day]))
	seconds := int64(d)*24*60*60 + int64((h*60+m)*60+sec)
	return value.Micros(seconds * value.MicrosPerSecond), misfit&high == 0 && err == nil && h < 24 && m < 60 && sec < 60
}

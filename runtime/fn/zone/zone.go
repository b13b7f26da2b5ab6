// Package zone converts between instants and the clocks of time zones. It carries the
// zone database, so only jobs that name zones link it.
package zone

import (
	"math"
	"strings"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// A Zone is a time zone. It remembers the periods that it has looked up, so it serves one task.
type Zone struct {
	location *time.Location
	periods  [256]period
}

// A period is a run of seconds in which a zone's offset is the same.
type period struct{ start, end, offset int64 }

// Named returns a zone such as Europe/Berlin, UTC, UTC+2 or +05:30, or fails.
func Named(name string) *Zone {
	if known, ok := locations.Load(name); ok {
		return &Zone{location: known.(*time.Location)}
	}
	location, ok := locate(strings.Clone(name))
	if !ok {
		fn.Failf("there is no time zone %s; write a name such as 'Europe/Berlin', or an offset such as '+05:30'", fn.Quote(name))
	}
	locations.Store(strings.Clone(name), location)
	return &Zone{location: location}
}

// locations holds those that have been named, because loading one parses its rules.
var locations sync.Map

func locate(name string) (*time.Location, bool) {
	offset := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(name), "UTC"), "GMT")
	if len(offset) == len("+2") || len(offset) == len("+5:30") && offset[2] == ':' {
		offset = offset[:1] + "0" + offset[1:]
	}
	for _, layout := range [...]string{"", "Z07", "Z07:00", "Z0700"} {
		if t, err := time.ParseInLocation(layout, offset, time.UTC); err == nil {
			return t.Location(), name != ""
		}
	}
	return load(name)
}

// offset returns how many microseconds the zone is ahead of UTC at an instant.
func (z *Zone) offset(instant value.Micros) value.Micros {
	day, clock := instant.Split()
	second := int64(day)*(value.MicrosPerDay/value.MicrosPerSecond) + clock/value.MicrosPerSecond
	p := &z.periods[uint8(day>>5)]
	if second < p.start || second >= p.end {
		t := time.Unix(second, 0).In(z.location)
		_, offset := t.Zone()
		*p = period{math.MinInt64, math.MaxInt64, int64(offset) * value.MicrosPerSecond}
		start, end := t.ZoneBounds()
		if !start.IsZero() {
			p.start = start.Unix()
		}
		if !end.IsZero() {
			p.end = end.Unix()
		}
	}
	return value.Micros(p.offset)
}

func shifted(m, by value.Micros) value.Micros {
	return fn.AddInterval(m, value.Span{Micros: int64(by)})
}

// Local returns what the zone's clocks show at an instant.
func Local(instant value.Micros, z *Zone) value.Micros { return shifted(instant, z.offset(instant)) }

// Instant returns when the zone's clocks show a time. If they show it twice, that is the
// later. If they skip it, it is when they would have.
func Instant(local value.Micros, z *Zone) value.Micros {
	if after := z.offset(shifted(local, value.MicrosPerDay)); z.offset(local-after) == after {
		return local - after
	}
	return local - z.offset(shifted(local, -value.MicrosPerDay))
}

// EarlierInstant is [Instant] with Spark's choice, for a time that is shown twice.
func EarlierInstant(local value.Micros, z *Zone) value.Micros {
	if before := z.offset(shifted(local, -value.MicrosPerDay)); z.offset(local-before) == before {
		return local - before
	}
	return Instant(local, z)
}

// Read reads a TIMESTAMPTZ, which may end in an offset or the name of a zone, or fails.
func Read(s string) value.Micros {
	instant := value.Type{Kind: value.TimestampTZ}
	n, err := value.ParseLayoutInt(s, instant)
	if err == nil {
		return value.Micros(n)
	}
	if at := strings.LastIndexByte(s, ' '); at >= 0 {
		if local, err := value.ParseTimestamp(s[:at]); err == nil && strings.Contains(s[:at], ":") {
			return Instant(local, Named(s[at+1:]))
		}
	}
	return value.Micros(fn.TextToInt(s, instant))
}

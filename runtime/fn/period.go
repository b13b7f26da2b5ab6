package fn

import (
	"math"
	"strings"

	"github.com/rddc/rddc/runtime/value"
)

// Age returns the time from b to a as the calendar counts it, in months, days and less.
func Age(a, b value.Micros) value.Span {
	if a < b {
		return NegInterval(Age(b, a))
	}
	to, toClock := a.Split()
	from, fromClock := b.Split()
	age := value.Span{Months: int32(monthNumber(to) - monthNumber(from)), Days: int32(Day(to) - Day(from)), Micros: toClock - fromClock}
	if age.Micros < 0 {
		age.Days, age.Micros = age.Days-1, age.Micros+value.MicrosPerDay
	}
	if age.Days < 0 {
		age.Months, age.Days = age.Months-1, age.Days+int32(DaysInMonth(from))
	}
	return age
}

// DateSub returns how many whole parts fit between from and to; negative if to is earlier.
func DateSub(from, to value.Micros, part value.Part) int64 {
	if part == value.ISOYear {
		part = value.Year
	}
	length := unitOf(part).Length()
	if length.Months == 0 {
		return microsBetween(from, to, bigInt) / (int64(length.Days)*value.MicrosPerDay + length.Micros)
	}
	if from > to {
		return -DateSub(to, from, part)
	}
	// The last day of a short month completes a month that began on a later day.
	if end := TimestampToDate(to); endsMonth(end) {
		from -= value.Micros(max(Day(TimestampToDate(from))-Day(end), 0) * value.MicrosPerDay)
	}
	return int64(Age(to, from).Months / length.Months)
}

func endsMonth(d value.Days) bool { return Day(d) == DaysInMonth(d) }

// MonthsBetween returns the months from b to a as Spark counts them: whole if both are
// on the same day of their months or on the last, and otherwise with 31 days to a month.
func MonthsBetween(a, b value.Micros, rounded bool) float64 {
	to, toClock := a.Split()
	from, fromClock := b.Split()
	months := float64(monthNumber(to) - monthNumber(from))
	if Day(to) == Day(from) || endsMonth(to) && endsMonth(from) {
		return months
	}
	seconds := (Day(to)-Day(from))*secondsPerDay + toClock/value.MicrosPerSecond - fromClock/value.MicrosPerSecond
	if months += float64(seconds) / (31 * secondsPerDay); rounded {
		return math.Floor(float64(months*1e8)+0.5) / 1e8
	}
	return months
}

// AddMonths returns the same day n months after d, or that month's last.
func AddMonths(d value.Days, n int32) value.Days {
	return TimestampToDate(AddInterval(DateToTimestamp(d), value.Span{Months: n}))
}

// DaysBetween returns the days from b to a as Spark's INTEGER.
func DaysBetween(a, b value.Days) int32 { return Int64ToInt32(SubDates(a, b)) }

// NextDay returns the first date after d that is on a day of the week, given by its
// English name or the first two or three letters of that.
func NextDay(d value.Days, name string) value.Days {
	for n := range int32(7) {
		full := (d + 1 + value.Days(n)).Time().Weekday().String()
		if strings.EqualFold(name, full) || strings.EqualFold(name, full[:2]) || strings.EqualFold(name, full[:3]) {
			return AddDays(d, n+1)
		}
	}
	panic(errorf("%s is not a day of the week", show(name)))
}

// TruncDate returns the first day of the year, quarter, month or week that d is in.
// For any other name it gives NULL, as Spark does.
func TruncDate(d value.Days, name string) (value.Days, bool) {
	for _, unit := range truncUnits {
		if len(name) == len(unit.name) && strings.EqualFold(name, unit.name) {
			return TimestampToDate(DateTrunc(DateToTimestamp(d), unit.part)), true
		}
	}
	return 0, false
}

var truncUnits = [...]struct {
	name string
	part value.Part
}{
	{"year", value.Year}, {"yyyy", value.Year}, {"yy", value.Year}, {"quarter", value.Quarter},
	{"month", value.Month}, {"mon", value.Month}, {"mm", value.Month}, {"week", value.Week},
}

// TimeBucket returns the start of the bucket that m is in. Buckets of months start with
// the year 2000, and others on its first Monday.
func TimeBucket(width value.Span, m value.Micros) value.Micros {
	const firstMonday = 10959 * value.MicrosPerDay
	return TimeBucketFrom(width, m, firstMonday)
}

// TimeBucketShifted is [TimeBucket] for buckets that start later by an offset.
func TimeBucketShifted(width value.Span, m value.Micros, offset value.Span) value.Micros {
	return AddInterval(TimeBucket(width, SubInterval(m, offset)), offset)
}

// TimeBucketFrom is [TimeBucket] for buckets of which one starts at the origin, or
// with the origin's month.
func TimeBucketFrom(width value.Span, m, origin value.Micros) value.Micros {
	length, ok := width.Normal().Int64()
	switch {
	case width.Months > 0 && width == value.Span{Months: width.Months}:
		past := floorMod(monthNumber(TimestampToDate(m))-monthNumber(TimestampToDate(origin)), int64(width.Months))
		return SubInterval(DateTrunc(m, value.Month), value.Span{Months: int32(past)})
	case width.Months != 0 || !ok || length <= 0:
		panic(errorf("a bucket cannot be %s wide; it must be positive, and either whole months or have none", show(width)))
	}
	past := floorMod(microsBetween(origin, m, interval), length)
	return FromEpoch(SubInt64(int64(m), past), 1)
}

// floorMod returns the remainder of a / b, for a positive b, that is not negative.
func floorMod(a, b int64) int64 {
	rest := a % b
	return rest + b&(rest>>63)
}

package cell

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/rddc/rddc/runtime/value"
)

const (
	dateLength      = len("2006-01-02")
	timestampLength = len("2006-01-02 15:04:05")
)

// months has the length of each month, and the days before it in a year that
// begins with March, so that a leap day comes last.
var months = [16]struct{ days, before uint32 }{
	1: {31, 306}, {28, 337}, {31, 0}, {30, 31}, {31, 61}, {30, 92},
	{31, 122}, {31, 153}, {30, 184}, {31, 214}, {30, 245}, {31, 275},
}

// plainDate reads YYYY-MM-DD as days since 1970, but for year 0 and leap days.
func plainDate(text *[dateLength]byte) (days int64, ok bool) {
	const pattern, hyphens = 0x2d30302d30303030, 0xff0000ff00000000 // "0000-00-"
	w := binary.LittleEndian.Uint64(text[:]) ^ pattern
	tail := uint64(binary.LittleEndian.Uint16(text[8:]) ^ 0x3030)
	pairs := w*10 + w>>8 // each byte holds the two digits that begin there
	year, month := uint32(byte(pairs))*100+uint32(byte(pairs>>16)), uint32(byte(pairs>>40))
	day := uint32(tail&0xff*10+tail>>8) - 1
	m := months[month%16]
	if nonDigits(w)|nonDigits(tail)|w&hyphens != 0 || month > 12 || day >= m.days || year == 0 {
		return 0, false
	}
	year -= (month - 3) >> 31
	const epoch = 719468 // from 0000-03-01 to 1970-01-01
	return int64(year*365+year/4-year/100+year/400+m.before+day) - epoch, true
}

// A knownMonth is the text YYYY-MM-, with the days from 1970 to its first and its length.
type knownMonth struct {
	text        uint64
	first, days int32
}

// monthIndex tells apart the months of a century by their text.
func monthIndex(text uint64) uint64 {
	digits := text & 0x0f0f0f0f0f0f0f0f
	pairs := digits*10 + digits>>8
	return (pairs>>16&0xff*12 + pairs>>40&0xff) % 2048
}

// knownMonths are those of most dates, which are quicker found than computed.
var knownMonths = sync.OnceValue(func() (all *[2048]knownMonth) {
	all = new([2048]knownMonth)
	for i, text := 0, make([]byte, 0, 24); i < 100*12; i++ {
		year, month := 1950+i/12, 1+i%12
		first, _ := value.DateOf(year, month, 1) // which is in range
		word := binary.LittleEndian.Uint64(value.AppendDate(text, first))
		all[monthIndex(word)] = knownMonth{word, int32(first), int32(value.DaysInMonth(year, month))}
	}
	return all
})

func (b *Builder) plainDates() {
	b.rest = b.rest[:0]
	months := knownMonths()
	for i := b.knownDates(months, 0); i < b.Len(); i = b.knownDates(months, i+1) {
		ok := int(b.Ends[i]-b.Starts[i]) == dateLength
		if ok {
			b.ints[i], ok = plainDate((*[dateLength]byte)(b.Data[b.Starts[i]:]))
		}
		if !ok {
			b.rest = append(b.rest, uint32(i))
		}
	}
}

// knownDates reads cells from i on while they lie in the months, and returns the first that does not.
func (b *Builder) knownDates(months *[2048]knownMonth, i int) int {
	data, starts := unsafe.Pointer(unsafe.SliceData(b.Data)), b.Starts
	for ends, ints := b.Ends[:len(starts)], b.ints[:len(starts)]; uint(i) < uint(len(starts)); i++ {
		text := (*[dateLength]byte)(unsafe.Add(data, starts[i]))
		word, units := binary.LittleEndian.Uint64(text[:]), text[9]-'0'
		m, day := &months[monthIndex(word)], uint32(text[8]-'0')*10+uint32(units)-1
		if m.text != word || ends[i]-starts[i] != uint32(dateLength) || units > 9 || day >= uint32(m.days) {
			break
		}
		ints[i] = int64(m.first) + int64(day)
	}
	return i
}

func (b *Builder) plainTimestamps(zoned bool) {
	b.rest = b.rest[:0]
	for i, start := range b.Starts {
		text, offset := b.Data[start:b.Ends[i]], int64(0)
		if zoned && len(text) > timestampLength {
			text, offset = cutOffset(text)
		}
		micros, ok := plainTimestamp(text)
		if b.ints[i] = micros - offset; !ok {
			b.rest = append(b.rest, uint32(i))
		}
	}
}

// cutOffset takes +HH or +HH:MM from the end of a long text, and returns it in microseconds.
func cutOffset(text []byte) (rest []byte, offset int64) {
	at, minutes := len(text)-len("+00"), [2]byte{'0', '0'}
	if text[at] == ':' {
		at, minutes = at-len("+00"), [2]byte(text[at+1:])
	}
	sign, digits := text[at], [...]byte{text[at+1] - '0', text[at+2] - '0', minutes[0] - '0', minutes[1] - '0'}
	if sign != '+' && sign != '-' || max(digits[0], digits[1], digits[2], digits[3]) > 9 || text[at-1] == 'Z' {
		return text, 0
	}
	offset = (int64(10*digits[0]+digits[1])*60 + int64(10*digits[2]+digits[3])) * 60e6
	return text[:at], offset * (',' - int64(sign)) // which lies between the two signs
}

// plainTimestamp reads a plain date, a space or T, and HH:MM:SS[.ffffff][Z].
func plainTimestamp(text []byte) (micros int64, ok bool) {
	if len(text) < timestampLength || text[dateLength] != ' ' && text[dateLength] != 'T' {
		return 0, false
	}
	const pattern, colons = 0x30303a30303a3030, 0x0000ff0000ff0000 // "00:00:00"
	w := binary.LittleEndian.Uint64(text[dateLength+1:]) ^ pattern
	pairs := w*10 + w>>8
	hour, minute, second := int64(byte(pairs)), int64(byte(pairs>>24)), int64(byte(pairs>>48))
	days, ok := plainDate((*[dateLength]byte)(text))
	if !ok || nonDigits(w)|w&colons != 0 || hour > 23 || minute > 59 || second > 59 {
		return 0, false
	}
	micros = (((days*24+hour)*60+minute)*60 + second) * 1e6
	fraction := text[timestampLength:]
	if n := len(fraction); n > 0 && fraction[n-1] == 'Z' {
		fraction = fraction[:n-1]
	}
	if len(fraction) == 0 {
		return micros, true
	}
	if fraction[0] != '.' || len(fraction) == 1 || len(fraction) > len(".ffffff") {
		return 0, false
	}
	digits := (binary.LittleEndian.Uint64(fraction[1:9]) ^ zeros) & (1<<(8*(len(fraction)-1)) - 1)
	return micros + int64(eightDigits(digits<<16)), nonDigits(digits) == 0
}

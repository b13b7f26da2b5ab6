package parquet

import (
	"bytes"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// leafEntries are decoded at a time.
const leafEntries = 4096

// A leafReader goes through the entries of one leaf of a nested column. An entry is a
// pair of levels, and a value if its definition level is the highest. Unlike a row of a
// flat column, a row of entries may go on from one page to the next.
type leafReader struct {
	pageDecoder
	nextPage        int64 // its offset
	inPage, inChunk int64 // the entries that are not yet decoded

	definitions, repetitions []uint8
	values                   column.Vector
	entry, value             int // the next of each

	definitionSpace, repetitionSpace, nullSpace buffer
}

func (l *leafReader) startChunk(in io.ReaderAt, g *rowGroup) {
	l.pageDecoder.startChunk(in, g)
	l.nextPage, l.inPage, l.inChunk, l.definitions, l.entry = l.chunk.offset, 0, l.chunk.values, nil, 0
}

func (l *leafReader) release() {
	l.pageDecoder.release()
	l.definitionSpace.release()
	l.repetitionSpace.release()
	l.nullSpace.release()
}

// more reports whether the chunk has another entry, and makes it ready.
func (l *leafReader) more() (bool, error) {
	if l.entry < len(l.definitions) {
		return true, nil
	}
	if l.inChunk <= 0 {
		return false, nil
	}
	return true, l.decode()
}

func (l *leafReader) decode() error {
	for l.inPage == 0 {
		if err := l.turnPage(); err != nil {
			return err
		}
	}
	n, highest := int(min(l.inPage, leafEntries)), l.conversion.from.levels
	l.definitions, l.repetitions, l.entry, l.value = l.definitionSpace.bytes(n), l.repetitionSpace.bytes(n), 0, 0
	l.inPage, l.inChunk = l.inPage-int64(n), l.inChunk-int64(n)
	err := readLevels(&l.definitionRuns, l.definitions, highest.definition)
	if err == nil {
		err = readLevels(&l.repetitionRuns, l.repetitions, highest.repetition)
	}
	if err != nil {
		return err
	}
	present := bytes.Count(l.definitions, []byte{highest.definition})
	return l.readValues(&l.values, nil, present, present)
}

func readLevels(runs *hybridDecoder, levels []uint8, highest uint8) error {
	if highest == 0 {
		clear(levels)
		return nil
	}
	return readHybrid(runs, levels)
}

func (l *leafReader) turnPage() error {
	offset := l.nextPage
	h, err := l.pages.header(offset)
	l.nextPage = h.body + int64(h.storedSize)
	switch {
	case err != nil:
		return err
	case h.kind == format.DictionaryPage && offset != l.chunk.offset:
		return errLateDictionary
	case !h.holdsRows():
		return nil
	case int64(h.count) > l.inChunk:
		return errors.New("damaged page: it has more values than its column")
	}
	l.inPage = int64(h.count)
	return l.open(offset, &h)
}

var errBadLevels = errors.New("damaged column: its levels do not fit its type")

// peek returns the levels of the next entry, which must be there.
func (l *leafReader) peek() (levels, error) {
	if l.entry == len(l.definitions) {
		if more, err := l.more(); err != nil {
			return levels{}, err
		} else if !more {
			return levels{}, errPagesEnd
		}
	}
	return levels{l.definitions[l.entry], l.repetitions[l.entry]}, nil
}

// skipRows passes over n rows, without looking at their values.
func (l *leafReader) skipRows(n int64) error {
	for highest := l.conversion.from.definition; ; {
		if more, err := l.more(); err != nil || !more && n == 0 {
			return err
		} else if !more {
			return errPagesEnd
		}
		for ; l.entry < len(l.definitions); l.entry++ {
			if l.repetitions[l.entry] == 0 {
				if n--; n < 0 {
					return nil
				}
			}
			if l.definitions[l.entry] == highest {
				l.value++
			}
		}
	}
}

// addValue takes an entry that has a value.
func (l *leafReader) addValue(b *value.Builder) {
	v, i := &l.values, l.value
	switch l.entry, l.value = l.entry+1, i+1; {
	case v.Encoding == column.Plain:
	case v.Codes.U8 != nil:
		i = int(v.Codes.U8[i])
	case v.Codes.U16 != nil:
		i = int(v.Codes.U16[i])
	default:
		i = int(v.Codes.U32[i])
	}
	switch {
	case v.Ints != nil:
		b.Int(v.Ints[i])
	case v.Floats != nil:
		b.Float(v.Floats[i])
	case v.Wides == nil:
		b.Text(v.Strings.At(i))
	case l.conversion.field.Type.Kind == value.Interval:
		b.Span(value.SpanFromBits(v.Wides[i]))
	default:
		b.Wide(v.Wides[i])
	}
}

package column

import (
	"github.com/rddc/rddc/runtime/internal/kernel"
)

// A TextTest is a predicate on one string, with what a scan has learnt of it.
type TextTest struct {
	// Test must not fail. It may be called for strings of rows that are not selected.
	Test func(string) bool

	// For a string that does not contain Needle, Test is known to return Without.
	Needle  string
	Without bool

	dictionary uint64 // the one whose entries have been tested
	results    []bool
}

// Match keeps the rows in which a column of strings passes the test.
func (c *Cursor) Match(column int, t *TextTest) {
	c.NotNull(column)
	if c.count == 0 {
		return
	}
	v, flags := c.vector(column), c.Flags()
	switch {
	case v.Encoding == Dictionary && v.Strings.Len() <= MaxBatchRows:
		results := t.entries(v)
		if v.Codes.U8 != nil && c.canMask() {
			c.narrowMask(func(mask []uint64) { kernel.MaskLookup(mask, v.Codes.U8[c.start:c.end], results) })
			return
		}
		lookUp(flags, results, c.codes(c.keys[:], v, 0))
	case v.Encoding == Plain && t.Needle != "" && c.count > (c.end-c.start)/4:
		t.search(&v.Strings, c.stringIndex(c.keys[:], v), flags)
	default:
		for i, at := range c.stringIndex(c.keys[:], v) {
			flags[i] = t.Test(v.Strings.At(int(at)))
		}
	}
	c.Keep(flags)
}

// entries returns the result of the test for each entry of v's dictionary.
func (t *TextTest) entries(v *Vector) []bool {
	if t.dictionary != v.DictionaryID {
		t.dictionary, t.results = v.DictionaryID, t.results[:0]
		for i := range v.Strings.Len() {
			t.results = append(t.results, t.Test(v.Strings.At(i)))
		}
	}
	return t.results
}

// search looks for the needle in the whole buffer at once, and tests only the
// strings in which it may have been found.
func (t *TextTest) search(s *Strings, index []int64, flags []bool) {
	for i := range flags {
		flags[i] = t.Without
	}
	text, needle := s.Data[:s.Ends[index[len(index)-1]]], []byte(t.Needle)
	for i := 0; i < len(index); i++ {
		from := int(s.Starts[index[i]])
		found := kernel.Index(text[from:], needle)
		if found < 0 {
			return
		}
		for int(s.Ends[index[i]]) < from+found+len(needle) {
			i++
		}
		flags[i] = t.Test(s.At(int(index[i])))
	}
}

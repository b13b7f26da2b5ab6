package store

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// The buckets of a table average no more rows than this, and at least half as many.
const bucketRows = 128 << 10

// bucketBits returns the logarithm of the number of buckets for so many rows.
func bucketBits(rows int64) int { return bits.Len64(uint64(max(rows-1, 0) / bucketRows)) }

// runs are the rows of a table, as a loose column for each field and each run.
type runs struct {
	table   *table.Table
	columns [][]loose
}

func newRuns(t *table.Table, n int) runs {
	r := runs{table: t, columns: make([][]loose, len(t.Fields))}
	for field := range r.columns {
		r.columns[field] = make([]loose, n)
	}
	return r
}

// bucket returns the top bits of the hash of a row's DistributeBy fields.
func (r runs) bucket(p place, bits int) int32 {
	var hash uint64
	for _, field := range r.table.DistributeBy {
		hash = key.Mix(hash, hashOf(&r.columns[field][p.run], p.row, r.table.Fields[field].Type))
	}
	// Hash tables place keys by the top bits of Mix, so those must not be alike
	// throughout a bucket. This is the finaliser of MurmurHash3.
	hash = (hash ^ hash>>33) * 0xFF51AFD7ED558CCD
	hash = (hash ^ hash>>33) * 0xC4CEB9FE1A85EC53
	return int32(hash >> (64 - bits))
}

func hashOf(l *loose, row int32, t value.Type) int64 {
	const ofNull = 0x6E756C6C6E756C6C
	switch layout := t.Layout(); {
	case l.null(row):
		return ofNull
	case layout == value.Wides:
		return key.HashWide(normal(l.wide(row), t))
	case layout == value.Strings:
		return key.HashString(l.string(row))
	}
	return rankOf(l, row, t)
}

// rankOf returns an integer that never falls as values rise. For one word it is exact.
func rankOf(l *loose, row int32, t value.Type) int64 {
	switch t.Layout() {
	case value.Floats:
		return key.Float(l.float(row))
	case value.Wides:
		return key.WideRank(normal(l.wide(row), t))
	case value.Strings:
		return key.StringRank(l.string(row))
	}
	return l.words[row]
}

// normal returns the number by which a value of two words compares.
func normal(v value.Int128, t value.Type) value.Int128 {
	if t.Kind == value.Interval {
		return value.SpanFromBits(v).Normal()
	}
	return v
}

// compare orders rows by SortBy, and ties as the source had them.
func (r runs) compare(a, b place) int {
	for _, by := range r.table.SortBy {
		if order := r.compareBy(by, a, b); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(a.run, b.run), cmp.Compare(a.row, b.row))
}

func (r runs) compareBy(by table.SortKey, a, b place) (order int) {
	x, y, t := &r.columns[by.Field][a.run], &r.columns[by.Field][b.run], r.table.Fields[by.Field].Type
	reversed := by.Descending
	switch layout := t.Layout(); {
	case x.null(a.row) || y.null(b.row):
		order, reversed = int(key.Bool(x.null(a.row))-key.Bool(y.null(b.row))), by.NullsFirst
	case layout == value.Strings:
		order = strings.Compare(x.string(a.row), y.string(b.row))
	case layout == value.Wides:
		order = normal(x.wide(a.row), t).Compare(normal(y.wide(b.row), t))
	default:
		order = cmp.Compare(rankOf(x, a.row, t), rankOf(y, b.row, t))
	}
	if reversed {
		return -order
	}
	return order
}

// rank summarises compare: a row of lower rank comes first.
func (r runs) rank(p place) int64 {
	by := r.table.SortBy[0]
	switch l, t := &r.columns[by.Field][p.run], r.table.Fields[by.Field].Type; {
	case l.null(p.row) && by.NullsFirst:
		return math.MinInt64
	case l.null(p.row):
		return math.MaxInt64
	case by.Descending:
		return ^rankOf(l, p.row, t)
	default:
		return rankOf(l, p.row, t)
	}
}

// sort puts places, which are in the source's order, in that of compare.
func (r runs) sort(places []place) {
	if len(r.table.SortBy) == 0 {
		return
	}
	entries, unsorted := mem.Make[ranksort.Entry](len(places)), slices.Clone(places)
	for i, p := range places {
		entries[i] = ranksort.Entry{Rank: r.rank(p), Row: i}
	}
	ranksort.Sort(entries, func(i, j int) int { return r.compare(unsorted[i], unsorted[j]) })
	for i, entry := range entries {
		places[i] = unsorted[entry.Row]
	}
}

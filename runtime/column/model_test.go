package column

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// The columns of the test's batches. Each after the first is made from a number.
const (
	idColumn = iota
	intColumn
	otherIntColumn
	floatColumn
	wideColumn
	textColumn
	columns
)

// A row holds the number behind each column, or null.
type row [columns]int64

const (
	null    = -1
	numbers = 400
)

// A model is a table both as rows and as batches in many encodings.
type model struct {
	base    int64 // added to the numbers of the columns of integers
	rows    []row
	batches []*Batch
}

func textOf(n int64) string {
	return []string{"", "é", "\xff"}[n%7/3] + strconv.FormatInt(n, 3)[1-min(n, 1):]
}

func floatOf(n int64) float64 {
	if special := []float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), math.Inf(1)}; n < int64(len(special)) {
		return special[n]
	}
	return float64(n-20) / 4
}

func drawModel(t *rapid.T) *model {
	m := &model{base: rapid.SampledFrom([]int64{0, -20, math.MinInt64, math.MaxInt64 - numbers + 1}).Draw(t, "base")}
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for _, n := range rapid.SliceOfN(rapid.SampledFrom([]int{5*Window + 70, 0, 1, 63, 200, Window}), 1, 3).Draw(t, "batches") {
		rows, batch := make([]row, n), &Batch{Rows: n, Columns: make([]Vector, columns)}
		for i := range rows {
			rows[i][idColumn] = int64(len(m.rows) + i)
			batch.Columns[idColumn].Ints = append(batch.Columns[idColumn].Ints, rows[i][idColumn])
		}
		for column := intColumn; column < columns; column++ {
			batch.Columns[column] = m.randomVector(random, rows, column)
			m.summarise(random, &batch.Columns[column], rows, column)
		}
		m.rows, m.batches = append(m.rows, rows...), append(m.batches, lazily(random, batch))
	}
	return m
}

// randomVector fills a column of the rows, and returns it in some encoding.
func (m *model) randomVector(random *rand.Rand, rows []row, column int) Vector {
	v := Vector{Encoding: Encoding(random.IntN(2)), DictionaryID: NewDictionaryID()}
	first, distinct := []int64{0, 0, 4, 100}[random.IntN(4)], []int64{1, 4, 40, 200, 300}[random.IntN(5)]
	if column <= otherIntColumn && random.IntN(2) == 0 {
		v.Encoding, v.Summary = Offset, Summary{Bounded: true, Min: m.base + first, Max: m.base + first + distinct - 1}
	}
	nulls, width, sorted := []float64{0, 0, 0.2, 1}[random.IntN(4)], random.IntN(3), random.IntN(2) == 0
	if nulls > 0 {
		v.Nulls = make([]bool, len(rows))
	}
	appendValue := func(n int64) {
		v.Ints, v.Floats, v.Wides = append(v.Ints, m.base+n), append(v.Floats, floatOf(n)), append(v.Wides, value.Int128{Hi: n})
		v.Strings.Data = append(v.Strings.Data, "12"[:random.IntN(3)]...) // a gap
		v.Strings.Append(textOf(n))
	}
	for code := int64(0); v.Encoding == Dictionary && code < distinct; code++ {
		appendValue(first + code)
	}
	for i := range rows {
		code := random.Int64N(distinct)
		if sorted {
			code = distinct * int64(i) / int64(len(rows))
		}
		switch {
		case v.Encoding == Plain:
			appendValue(first + code)
		case width == 0 && distinct <= 256:
			v.Codes.U8 = append(v.Codes.U8, uint8(code))
		case width == 1:
			v.Codes.U16 = append(v.Codes.U16, uint16(code))
		default:
			v.Codes.U32 = append(v.Codes.U32, uint32(code))
		}
		if rows[i][column] = first + code; random.Float64() < nulls {
			rows[i][column], v.Nulls[i] = null, true
		}
	}
	return v
}

// summarise tells some of the truth about a column.
func (m *model) summarise(random *rand.Rand, v *Vector, rows []row, column int) {
	var ints []int64
	var texts []string
	for _, r := range rows {
		if n := r[column]; n != null {
			ints, texts = append(ints, m.base+n), append(texts, textOf(n))
			if column == floatColumn {
				ints[len(ints)-1] = key.Float(floatOf(n))
			}
		}
	}
	if random.IntN(4) == 0 {
		return
	}
	v.AllNull, v.NoNulls = len(ints) == 0, len(ints) == len(rows)
	if !v.AllNull && v.Encoding != Offset && column != wideColumn {
		v.Bounded, v.Min, v.Max, v.Low, v.High = true, slices.Min(ints), slices.Max(ints), slices.Min(texts), slices.Max(texts)
	}
	if column <= otherIntColumn && random.IntN(2) == 0 {
		v.Values = slices.Compact(slices.Sorted(slices.Values(ints)))
	}
}

// lazily returns the batch with some of its columns Pending.
func lazily(random *rand.Rand, loaded *Batch) *Batch {
	batch := &Batch{Rows: loaded.Rows, Columns: slices.Clone(loaded.Columns)}
	for i, v := range batch.Columns {
		if random.IntN(2) == 0 {
			batch.Columns[i] = Vector{Summary: v.Summary, Pending: true}
		}
	}
	batch.Load = func(column int) error {
		batch.Columns[column] = loaded.Columns[column]
		return nil
	}
	return batch
}

func cursorOver(batches ...*Batch) *Cursor {
	return NewCursor(columns, func() (batch *Batch) {
		if len(batches) > 0 {
			batch, batches = batches[0], batches[1:]
		}
		return batch
	})
}

// fetch returns the selected rows, and whether all that was fetched of them is right.
func (m *model) fetch(c *Cursor) (rows []row, right bool) {
	ids, ints, floats, wides, index := c.Ints(idColumn), c.Ints(intColumn), c.Floats(floatColumn), c.Wides(wideColumn), c.StringIndex(textColumn)
	right = len(ids) == c.Len()
	for i, id := range ids {
		r := m.rows[id]
		rows = append(rows, r)
		right = right && (r[intColumn] == null || ints[i] == m.base+r[intColumn]) &&
			(r[floatColumn] == null || math.Float64bits(floats[i]) == math.Float64bits(floatOf(r[floatColumn]))) &&
			(r[wideColumn] == null || wides[i].Hi == r[wideColumn]) &&
			(r[textColumn] == null || c.Strings(textColumn).At(int(index[i])) == textOf(r[textColumn]))
	}
	for column := range columns {
		for i, isNull := range c.Nulls(column) {
			right = right && isNull == (rows[i][column] == null)
		}
	}
	return rows, right
}

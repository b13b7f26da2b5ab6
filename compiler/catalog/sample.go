package catalog

import (
	"context"
	"math"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A sample is the first rows of a few partitions, spread over the table.
const (
	sampledPartitions = 8
	sampledValues     = 4 << 20 // over all columns
	minSampledRows    = 16 << 10
	maxSampledRows    = 256 << 10
)

// sample profiles a table. It reads the files themselves, so that it loads no cache.
func sample(ctx context.Context, engine *exec.Engine, t table.Table) (*profile, error) {
	t.Cached, t.DistributeBy, t.SortBy = false, nil, nil
	source, err := engine.NewRun(ctx).Open(&t)
	if err != nil {
		return nil, err
	}
	fields := t.Readable()
	s := &sampler{table: &t, fields: fields, tallies: make([]tally, len(fields))}
	partitions := min(source.Partitions(), sampledPartitions)
	budget := min(max(sampledValues/max(len(fields), 1), minSampledRows), maxSampledRows)
	complete := partitions == source.Partitions()
	for i := range partitions {
		ended, err := s.read(source, i*(source.Partitions()-1)/max(partitions-1, 1), budget*(i+1)/partitions)
		if err != nil {
			return nil, err
		}
		complete = complete && ended
	}

	p := newProfile(t.Fields)
	if p.Rows = float64(s.rows); !complete {
		p.Rows = max(p.Rows, float64(source.EstimateRows()))
	}
	for i := 0; i < len(fields) && s.rows > 0; i++ {
		s.tallies[i].describe(&p.Columns[fields[i]], float64(s.rows), p.Rows, partitions)
	}
	return p, nil
}

type sampler struct {
	table   *table.Table
	fields  []int
	tallies []tally
	rows    int
}

// read adds rows of a partition until the sample has enough, and reports whether it
// reached the partition's end.
func (s *sampler) read(source table.Source, partition, enough int) (ended bool, err error) {
	ended = true
	err = table.Windows(source, partition, s.fields, func(c *column.Cursor) bool {
		if ended = s.rows < enough; ended {
			s.rows += c.Len()
			for i, field := range s.fields {
				s.tallies[i].add(c, i, s.table.Fields[field].Type.Layout(), s.rows)
			}
		}
		return ended
	})
	return ended, err
}

// A tally counts in how many windows each value of a column occurs. Counting windows
// and not rows keeps a sorted column, whose repeats are all neighbours, from looking
// as if the sample had seen all of its values.
type tally struct {
	values   hash.Groups[sighting]
	nulls    int
	min, max float64
	falls    bool // or is not an integer

	previous int64
	runs     int // of equal values
}

type sighting struct{ windows, last int32 }

func (t *tally) add(c *column.Cursor, at int, layout value.Layout, window int) {
	if t.values.Rows == nil {
		t.values.Reset(0)
		t.min, t.max = math.Inf(1), math.Inf(-1)
	}
	t.falls = t.falls || layout != value.Ints
	var read func(i int) (word int64, number float64)
	switch layout {
	case value.Ints:
		ints := c.Ints(at)
		read = func(i int) (int64, float64) { return ints[i], float64(ints[i]) }
	case value.Floats:
		floats := c.Floats(at)
		read = func(i int) (int64, float64) { return key.Float(floats[i]), floats[i] }
	case value.Wides:
		wides := c.Wides(at)
		read = func(i int) (int64, float64) { return key.HashWide(wides[i]), 0 }
	case value.Strings:
		strings, index := c.Strings(at), c.StringIndex(at)
		read = func(i int) (int64, float64) { return key.HashString(strings.At(int(index[i]))), 0 }
	}
	for i, null := range c.Nulls(at) {
		if null {
			t.nulls++
			continue
		}
		word, number := read(i)
		if !math.IsNaN(number) && !math.IsInf(number, 0) {
			t.falls = t.falls || number < t.max
			t.min, t.max = min(t.min, number), max(t.max, number)
		}
		if word != t.previous || t.runs == 0 {
			t.previous, t.runs = word, t.runs+1
		}
		t.see(uint32(key.Mix(0, word)>>32), int32(window))
	}
}

func (t *tally) see(hash uint32, window int32) {
	row, slot := t.values.Find(hash, t.values.Home(hash))
	if row == 0 {
		row = t.values.Insert(hash, slot)
	}
	if s := &t.values.Rows[row]; s.last != window {
		s.windows, s.last = s.windows+1, window
	}
}

// describe estimates the unseen values from those seen once and twice (Chao's
// estimator), but as no more than if every further row were as new as these. If no
// value comes back after its run, new ones are taken to go on coming at the same rate.
func (t *tally) describe(c *columnProfile, sampled, rows float64, stretches int) {
	var seenIn [3]float64
	for _, s := range t.values.Rows[1:] {
		if s.windows <= 2 {
			seenIn[s.windows]++
		}
	}
	seen := float64(len(t.values.Rows) - 1)
	unseen := min(seenIn[1]*(seenIn[1]-1)/(2*(seenIn[2]+1)), seenIn[1]*(rows/sampled-1))
	if float64(t.runs-stretches) <= seen*1.02 {
		unseen = max(unseen, (seen-float64(stretches))*(rows/sampled-1))
	}
	c.Distinct, c.Nulls = math.Round(seen+unseen), math.Round(float64(t.nulls)/sampled*1000)/1000
	if t.min <= t.max {
		c.Min, c.Max, c.Ascends = t.min, t.max, !t.falls && t.nulls == 0
	}
}

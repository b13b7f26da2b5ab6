// Package ml fits logistic regressions, linear regressions and k-means clusterings to
// datasets. Rows become cached columns of numbers, over which each round is one pass.
// A model is plain data, which a job's functions can capture and a program can save.
package ml

import (
	"fmt"
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// Points are rows of features, each with a label. They are cached once they have been
// used, so any number of models can be fitted to them. A failure is carried to the fit.
type Points struct {
	blocks     rdd.Dataset[rdd.ReadOnly[*block]]
	dimensions int
	names      []string // of the features, if they are columns
	unlabelled bool
}

// MaxDimensions is the most features that a point can have.
const MaxDimensions = 1 << 16

// A block is some points in tiles, with the label as the last column. Zeros fill its last group.
type block struct {
	tiles []kernel.Tile
	summary
}

const tileRows = kernel.TileRows

// A block has about this many bytes, so that it is still in the cache when it is summarised.
const blockBytes = 256 << 10

// Extract sets the features of a row, which start as zeros, and returns its label.
type Extract[T any] func(row T, features []float64) (label float64)

// Loop is for [rdd.Loop]. It lays the points end to end, each with its label last.
func (extract Extract[T]) Loop() func(rows []T, points []float64, dimensions int) {
	return func(rows []T, points []float64, dimensions int) {
		for i := range rows {
			points[dimensions] = extract(rows[i], points[:dimensions:dimensions])
			points = points[dimensions+1:]
		}
	}
}

// From returns the points that extract makes of a dataset's rows.
func From[T any](d rdd.Dataset[T], dimensions int, extract Extract[T]) Points {
	return newPoints(d, dimensions, nil, func(t *rdd.Task) func([]T, []float64) error {
		loop := rdd.Loop(t, extract)
		return func(rows []T, points []float64) error {
			clear(points)
			loop(rows, points, dimensions)
			return nil
		}
	})
}

// Uncache frees the memory of the points.
func (p Points) Uncache() { p.blocks.Uncache() }

func newPoints[T any](d rdd.Dataset[T], dimensions int, names []string, newFiller func(*rdd.Task) func(rows []T, points []float64) error) Points {
	if dimensions < 1 || dimensions > MaxDimensions {
		return failedPoints(d.Ctx(), fmt.Errorf("points need from 1 to %d features, not %d", MaxDimensions, dimensions))
	}
	p, in := Points{dimensions: dimensions, names: slices.Clone(names)}, rdd.Narrow(d)
	p.blocks = rdd.Define(d.Ctx(), rdd.Definition[rdd.ReadOnly[*block]]{
		Name:         "ml points",
		Dependencies: []rdd.Dependency{in},
		Compute: func(t *rdd.Task, emit func([]rdd.ReadOnly[*block]) bool) error {
			fill, columns := newFiller(t), dimensions+1
			s := stager{columns: columns, names: p.names, emit: emit, points: make([]float64, 0, max(1, blockBytes/8/tileRows/columns)*tileRows*columns)}
			for batch := range in.Batches(t, t.Partition()) {
				for len(batch) > 0 {
					n := min(len(batch), (cap(s.points)-len(s.points))/columns)
					err := fill(batch[:n], s.points[len(s.points):][:n*columns])
					if batch, s.points = batch[n:], s.points[:len(s.points)+n*columns]; err == nil && len(s.points) == cap(s.points) {
						err = s.flush()
					}
					if err != nil {
						return err
					}
				}
			}
			return s.flush()
		},
	}).Cache()
	return p
}

func failedPoints(c *rdd.Ctx, err error) Points {
	return Points{blocks: rdd.Failed[rdd.ReadOnly[*block]](c, err), dimensions: 1}
}

// A stager holds points, row by row, until there are enough for a block.
type stager struct {
	columns int
	names   []string
	points  []float64
	emit    func([]rdd.ReadOnly[*block]) bool
}

func (s *stager) flush() error {
	rows := len(s.points) / s.columns
	if rows == 0 {
		return nil
	}
	b := &block{mem.Make[kernel.Tile](groupsFor(rows) * s.columns), summarise(s.points, s.columns)}
	for j, mean := range b.Means {
		if math.IsNaN(mean+b.Squares[j]) || math.IsInf(b.Squares[j], 0) {
			return errNotFinite(s.describe(j))
		}
	}
	for row := range rows {
		group := b.tiles[row/tileRows*s.columns:][:s.columns]
		for j, x := range s.points[row*s.columns:][:s.columns] {
			group[j][row%tileRows] = x
		}
	}
	s.points = s.points[:0]
	s.emit([]rdd.ReadOnly[*block]{{V: b}})
	return nil
}

func errNotFinite(what string) error {
	return fmt.Errorf("%s is NaN, infinite or too large to square in some row; filter such rows out", what)
}

func (s *stager) describe(column int) string {
	switch {
	case column == s.columns-1:
		return "the label"
	case s.names != nil:
		return "the column " + s.names[column]
	}
	return fmt.Sprintf("features[%d]", column)
}

func groupsFor(rows int) int { return (rows + tileRows - 1) / tileRows }

// A step is so few rows that they stay in the first-level cache from one kernel to the next.
const stepGroups = 8

// ones is a column of one step.
var ones = slices.Repeat([]kernel.Tile{kernel.Tile(slices.Repeat([]float64{1}, tileRows))}, stepGroups)

// steps visits a block's rows, stepGroups at a time.
func (b *block) steps(visit func(tiles []kernel.Tile, rows int)) {
	columns := len(b.Means)
	for first := 0; first < int(b.Count); first += stepGroups * tileRows {
		rows := min(int(b.Count)-first, stepGroups*tileRows)
		visit(b.tiles[first/tileRows*columns:][:groupsFor(rows)*columns], rows)
	}
}

// point returns the features of a row of some tiles.
func point(tiles []kernel.Tile, dimensions, row int) []float64 {
	features := make([]float64, dimensions)
	for j := range features {
		features[j] = tiles[row/tileRows*(dimensions+1)+j][row%tileRows]
	}
	return features
}

// pass adds each block to its partition's total, and merges those in order.
func pass[U any](p Points, name string, zero U, newAdder func(*rdd.Task) func(*U, *block), merge func(U, U) U) (U, error) {
	return rdd.AggregateBatches(p.blocks, name, zero, func(t *rdd.Task) func(U, []rdd.ReadOnly[*block]) U {
		add := newAdder(t)
		return func(total U, blocks []rdd.ReadOnly[*block]) U {
			for _, b := range blocks {
				add(&total, b.V)
			}
			return total
		}
	}, merge)
}

// laneSums is a pass that adds up n numbers.
func laneSums(p Points, name string, n int, newAdder func() func(sums []kernel.Lanes, tiles []kernel.Tile, rows int)) ([]float64, error) {
	return pass(p, name, make([]float64, n), func(*rdd.Task) func(*[]float64, *block) {
		add, lanes := newAdder(), make([]kernel.Lanes, n)
		return func(sums *[]float64, b *block) {
			b.steps(func(tiles []kernel.Tile, rows int) { add(lanes, tiles, rows) })
			for i := range lanes {
				(*sums)[i], lanes[i] = (*sums)[i]+lanes[i].Sum(), kernel.Lanes{}
			}
		}
	}, addAll)
}

func addAll(a, b []float64) []float64 {
	for i := range a {
		a[i] += b[i]
	}
	return a
}

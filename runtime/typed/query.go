// Package typed is what generated Go functions call. It runs their queries, and
// converts between the types that users see and those that stages work on.
package typed

import (
	"context"
	"iter"
	"math"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/watch"
)

// A Query is a compiled query whose stages give rows of type R, which users see as T.
type Query[R, T any] struct {
	Origin string // file:line
	Plan   func(*exec.Run) exec.Rows[R]
	Row    func(*Texts, *R) T
}

// Texts copies a result's strings, which may lie in files that are open only while the query runs.
type Texts = mem.Texts

// A call is the sink of one run of a query. It yields its rows or, if yield is nil, gathers them.
type call[R, T any] struct {
	row func(*Texts, *R) T

	yield  func([]T) bool `travel:"-"`
	first  []T            `travel:"-"`
	rest   [][]T          `travel:"-"`
	given  int            `travel:"-"`
	enough int
}

// A part is the rows of one partition.
type part[T any] struct {
	rows  []T
	texts Texts
}

func (c *call[R, T]) Convert(windows [][]exec.AnyRow) any {
	n := 0
	for _, window := range windows {
		n += len(window)
	}
	p := &part[T]{rows: make([]T, 0, n)}
	for _, window := range windows {
		rows := exec.RowsAs[R](window)
		for i := range rows {
			p.rows = append(p.rows, c.row(&p.texts, &rows[i]))
		}
	}
	return p
}

func (c *call[R, T]) Take(converted any) bool {
	rows := converted.(*part[T]).rows
	switch c.given += len(rows); {
	case c.yield != nil:
		return c.yield(rows)
	case len(c.first) == 0:
		c.first = rows
	case len(rows) > 0:
		c.rest = append(c.rest, rows)
	}
	return c.given < c.enough
}

func (q Query[R, T]) run(ctx context.Context, s *rdd.Session, c *call[R, T]) (err error) {
	if err := CheckLocations(s.Engine()); err != nil {
		return err
	}
	logged := watch.LogQuery(ctx, s.Engine(), q.Origin)
	defer func() { logged(c.given, err) }()
	return exec.Blame(q.Origin, exec.Call(ctx, s.Engine(), q.Plan, c))
}

// each yields the rows of each partition in turn.
func (q Query[R, T]) each(ctx context.Context, s *rdd.Session, yield func([]T) bool) error {
	return q.run(ctx, s, &call[R, T]{row: q.Row, yield: yield})
}

// Many returns all rows.
func (q Query[R, T]) Many(ctx context.Context, s *rdd.Session) ([]T, error) {
	return q.atLeast(ctx, s, math.MaxInt)
}

// atLeast returns the first n rows and perhaps more, or all if there are fewer.
func (q Query[R, T]) atLeast(ctx context.Context, s *rdd.Session, n int) ([]T, error) {
	c := &call[R, T]{row: q.Row, enough: n}
	if err := q.run(ctx, s, c); err != nil || c.given == 0 {
		return nil, err
	}
	if c.rest == nil {
		return c.first, nil
	}
	all := append(mem.Whole[T](c.given)[:0], c.first...)
	for _, rows := range c.rest {
		all = append(all, rows...)
	}
	return all, nil
}

// One returns the only row.
func (q Query[R, T]) One(ctx context.Context, s *rdd.Session) (row T, err error) {
	found, err := q.atLeast(ctx, s, 2)
	switch {
	case err != nil:
		return row, err
	case len(found) == 0:
		return row, rdd.ErrNoRows
	case len(found) > 1:
		return row, rdd.ErrTooManyRows
	}
	return found[0], nil
}

// Iter yields the rows as they are computed, and then the error if there is one.
func (q Query[R, T]) Iter(ctx context.Context, s *rdd.Session) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted := true
		err := q.each(ctx, s, func(rows []T) bool {
			for i := 0; wanted && i < len(rows); i++ {
				wanted = yield(rows[i], nil)
			}
			return wanted
		})
		if wanted && err != nil {
			yield(*new(T), err)
		}
	}
}

// Exec runs the query for its errors alone.
func (q Query[R, T]) Exec(ctx context.Context, s *rdd.Session) error {
	return q.each(ctx, s, func([]T) bool { return true })
}

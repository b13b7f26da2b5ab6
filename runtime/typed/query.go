// Package typed is what generated Go functions call. It runs their queries, and
// converts between the types that users see and those that stages work on.
package typed

import (
	"context"
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/watch"
)

// A Query is a compiled query whose stages give rows of type R, which users see as T.
type Query[R, T any] struct {
	Origin string // file:line
	Plan   func(*exec.Run) exec.Rows[R]
	Row    func(*R) T
}

func (q Query[R, T]) each(ctx context.Context, s *rdd.Session, yield func([]T) bool) (err error) {
	if err := CheckLocations(s.Engine()); err != nil {
		return err
	}
	run, logged, given := s.Engine().NewRun(ctx), watch.LogQuery(ctx, s.Engine(), q.Origin), 0
	defer func() {
		if closeErr := run.Close(); err == nil {
			err = closeErr
		}
		logged(given, err)
	}()
	convert := func(chunks [][]R) []T {
		n := 0
		for _, chunk := range chunks {
			n += len(chunk)
		}
		rows := make([]T, 0, n)
		for _, chunk := range chunks {
			for i := range chunk {
				rows = append(rows, q.Row(&chunk[i]))
			}
		}
		return rows
	}
	return exec.Blame(q.Origin, exec.Each(run, q.Plan, convert, func(rows []T) bool { given += len(rows); return yield(rows) }))
}

// Many returns all rows.
func (q Query[R, T]) Many(ctx context.Context, s *rdd.Session) ([]T, error) {
	var parts [][]T
	if err := q.each(ctx, s, func(rows []T) bool { parts = append(parts, rows); return true }); err != nil {
		return nil, err
	}
	return slices.Concat(parts...), nil
}

// One returns the only row.
func (q Query[R, T]) One(ctx context.Context, s *rdd.Session) (row T, err error) {
	var found []T
	err = q.each(ctx, s, func(rows []T) bool { found = append(found, rows...); return len(found) < 2 })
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

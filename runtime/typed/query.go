// Package typed is what generated Go functions call. It runs their queries, and
// converts between the types that users see and those that stages work on.
package typed

import (
	"context"
	"iter"
	"math"
	"slices"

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

// each yields the rows of each partition in turn.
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
	return exec.Blame(q.Origin, exec.Each(run, q.Plan, converter(q.Row), func(rows []T) bool { given += len(rows); return yield(rows) }))
}

func converter[R, T any](row func(*Texts, *R) T) func([][]R) []T {
	return func(chunks [][]R) []T {
		n := 0
		for _, chunk := range chunks {
			n += len(chunk)
		}
		rows, texts := make([]T, 0, n), new(Texts)
		for _, chunk := range chunks {
			for i := range chunk {
				rows = append(rows, row(texts, &chunk[i]))
			}
		}
		return rows
	}
}

// Many returns all rows.
func (q Query[R, T]) Many(ctx context.Context, s *rdd.Session) ([]T, error) {
	return q.atLeast(ctx, s, math.MaxInt)
}

// atLeast returns the first n rows and perhaps more, or all if there are fewer.
func (q Query[R, T]) atLeast(ctx context.Context, s *rdd.Session, n int) ([]T, error) {
	var got struct {
		first []T
		rest  [][]T
		rows  int
	}
	err := q.each(ctx, s, func(rows []T) bool {
		if got.rows += len(rows); len(got.first) == 0 {
			got.first = rows
		} else if len(rows) > 0 {
			got.rest = append(got.rest, rows)
		}
		return got.rows < n
	})
	if err != nil || got.rows == 0 {
		return nil, err
	}
	all := slices.Grow(got.first, got.rows-len(got.first))
	for _, rows := range got.rest {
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

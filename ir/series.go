package ir

import "github.com/rddc/rddc/runtime/fn"

// SeriesLength returns how many numbers range or generate_series gives: none if an argument is NULL.
func SeriesLength(start, stop, step Expr, inclusive bool) Expr {
	length := site{name: "series_length", args: []Expr{start, stop, step}}.call(Func{Impl: fn.SeriesLength}, BigInt, inclusive)
	return &Coalesce{Args: []Expr{length, Int(0)}}
}

// SeriesAt returns the number at a position of a series, counted from 1.
func SeriesAt(start, step, position Expr) Expr {
	return site{name: "series_at", args: []Expr{start, step, position}}.call(Func{Impl: fn.SeriesAt, Total: true}, BigInt)
}

// A Series is the source of the numbers from 1 to Length, in partitions.
type Series struct {
	Length   Expr // a BIGINT of constants and parameters, which is never NULL
	Position *Column
}

// Columns implements Source.
func (s *Series) Columns() []*Column { return []*Column{s.Position} }

package rdd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rddc/rddc/runtime/value"
)

// The errors of a :one query that does not give exactly one row.
var (
	ErrNoRows      = errors.New("the query gave no rows")
	ErrTooManyRows = errors.New("the query gave more than one row")
)

// Null is a value that may be NULL. The zero value is NULL.
type Null[T any] struct {
	V     T
	Valid bool
}

// Some returns v as a value that is not NULL.
func Some[T any](v T) Null[T] { return Null[T]{V: v, Valid: true} }

// Or returns the value, or fallback if it is NULL.
func (n Null[T]) Or(fallback T) T {
	if n.Valid {
		return n.V
	}
	return fallback
}

// String returns the value as fmt prints it, or "NULL".
func (n Null[T]) String() string {
	if n.Valid {
		return fmt.Sprint(n.V)
	}
	return "NULL"
}

// MarshalJSON implements json.Marshaler.
func (n Null[T]) MarshalJSON() ([]byte, error) {
	if n.Valid {
		return json.Marshal(n.V)
	}
	return []byte("null"), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Null[T]) UnmarshalJSON(text []byte) error {
	if *n = (Null[T]{Valid: !bytes.Equal(text, []byte("null"))}); n.Valid {
		return json.Unmarshal(text, &n.V)
	}
	return nil
}

// Interval is an INTERVAL: months, days and microseconds.
type Interval = value.Span

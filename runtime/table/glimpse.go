package table

import "context"

type glimpseKey struct{}

// Glimpsing returns a context under which a [Format] infers fields from only the first few rows.
func Glimpsing(ctx context.Context) context.Context {
	return context.WithValue(ctx, glimpseKey{}, true)
}

// Glimpses reports whether ctx came from Glimpsing.
func Glimpses(ctx context.Context) bool { return ctx.Value(glimpseKey{}) != nil }

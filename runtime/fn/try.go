package fn

import "github.com/rddc/rddc/runtime/value"

// An Outcome is a value, or NULL.
type Outcome[T any] struct {
	Value   T
	Present bool
}

// Try returns what f does, or NULL if that fails with an [Error].
func Try[T any](f func() (T, bool)) (o Outcome[T]) {
	defer func() {
		p := recover()
		if _, failed := p.(Error); p != nil && !failed {
			panic(p)
		}
	}()
	o.Value, o.Present = f()
	return o
}

// TryTextToInt is [TextToInt] with NULL for a failure. Dirty text is common, and so spared a panic.
func TryTextToInt(s string, t value.Type) (int64, bool) {
	n, err := value.ParseLayoutInt(s, t)
	return n, err == nil
}

// TryTextToFloat is the same for [TextToFloat].
func TryTextToFloat(s string, t value.Type) (float64, bool) {
	f, err := value.ParseFloat(s, t)
	return f, err == nil
}

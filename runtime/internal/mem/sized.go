package mem

// Sized returns n elements of any value, in the memory of s if it has room.
func Sized[T any](s []T, n int) []T { return Grow(s[:0], n)[:n] }

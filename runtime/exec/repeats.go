package exec

import "github.com/rddc/rddc/runtime/internal/mem"

// This file finds the rows that agree on some keys.

// Alike returns for each row of a table the first with the same values of some keys, so
// that one number can stand for those. All calls for one table must have the same keys.
func Alike[R any](x *JoinTable, keys []SortKey[R]) []int32 { return x.liken(readersOf(keys)) }

func (x *JoinTable) liken(keys keyReaders) []int32 {
	x.likening.Do(func() {
		x.alike = repeats(x.rows, keys)
		for row, previous := range x.alike {
			if x.alike[row] = int32(row); previous >= 0 {
				x.alike[row] = x.alike[previous]
			}
		}
	})
	return x.alike
}

// Repeats returns, for each row, the last before it that has the same keys, or -1.
func Repeats[R any](rows []R, keys []SortKey[R]) []int32 {
	return repeats(arrayOf(rows), readersOf(keys))
}

func repeats(rows array, keys keyReaders) []int32 {
	w, previous := new(workspace), mem.Make[int32](rows.len())
	w.sort(keys, rows)
	for place, ties := range w.Ties {
		if previous[w.Row(place)] = -1; place > 0 && int(ties) == len(w.columns) {
			previous[w.Row(place)] = int32(w.Row(place - 1))
		}
	}
	return previous
}

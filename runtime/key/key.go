// Package key turns SQL values into the integers by which generated code hashes,
// compares and sorts them. Hashes are the same in every process.
package key

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/value"
)

// Bool returns 0 for false and 1 for true.
func Bool(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Float returns an integer that orders floats as SQL does: the two zeros are
// equal, and NaN equals itself and is highest.
func Float(f float64) int64 {
	if f != f {
		return math.MaxInt64
	}
	n := int64(math.Float64bits(f))
	return (n&math.MaxInt64 ^ n>>63) - n>>63 // without a branch on the sign
}

// Above reports whether Float(a) > Float(b).
func Above(a, b float64) bool { return !(a <= b) && !math.IsNaN(b) }

// Mix adds one value to a hash, which starts from zero. Only the high bits of the
// result are well mixed. They spread consecutive integers evenly, with none of the
// collisions that a random function would have.
func Mix(hash uint64, v int64) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return (bits.RotateLeft64(hash, 27) ^ uint64(v)) * goldenRatio
}

// OrNull returns what Mix takes for a value that is zero if it is NULL.
func OrNull(v int64, null bool) int64 { return v ^ Bool(null)<<62 }

// HashString returns what Mix takes for a string.
func HashString(s string) int64 { return int64(xxh3.HashString(s)) }

// OfText returns the key under which a join table has a string that is its only key.
func OfText(s string) int64 { return int64(Mix(0, HashString(s))) }

// HashWide returns what Mix takes for a number of two words.
func HashWide(v value.Int128) int64 { return int64(Mix(0, v.Hi) ^ v.Lo) }

// StringRank returns an integer that never falls as strings rise.
func StringRank(s string) int64 {
	var first [8]byte
	copy(first[:], s)
	return int64(binary.BigEndian.Uint64(first[:])) ^ math.MinInt64
}

// WideRank returns an integer that never falls as numbers of two words rise.
func WideRank(v value.Int128) int64 {
	if n := int64(v.Lo); v.Hi == n>>63 {
		return n
	}
	return v.Hi>>63 ^ math.MaxInt64
}

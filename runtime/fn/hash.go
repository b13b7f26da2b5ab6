package fn

import (
	"math"

	"github.com/rddc/rddc/runtime/value"
)

// These give the values of DuckDB's hash(), so that samples and shards stay as they were.

const hashFactor = 0xD6E8FEB86659FD93

// HashOfNull stands for a NULL argument.
const HashOfNull = -0x40A7B892E31B1A47

func stir(h uint64) uint64 { return (h ^ h>>32) * hashFactor }

// HashWord hashes the low bits of n, which a mask selects.
func HashWord(n, mask int64) int64 {
	h := stir(stir(uint64(n & mask)))
	return int64(h ^ h>>32)
}

// HashFloat hashes a DOUBLE or, if single, a FLOAT. Values that are equal hash alike.
func HashFloat(f float64, single bool) int64 {
	if f == 0 {
		f = 0 // not -0
	} else if math.IsNaN(f) {
		f = math.Float64frombits(0x7FF8 << 48)
	}
	if single {
		return HashWord(int64(math.Float32bits(float32(f))), -1)
	}
	return HashWord(int64(math.Float64bits(f)), -1)
}

// HashText hashes the bytes of s.
func HashText(s string) int64 {
	h := 0xE17A1465 ^ uint64(len(s))*0xC6A4A7935BD1E995
	for ; len(s) >= 8; s = s[8:] {
		h = (h ^ Word(s)) * hashFactor
	}
	if s != "" {
		for i := range len(s) {
			h ^= uint64(s[i]) << (8 * i)
		}
		h *= hashFactor
	}
	return HashWord(int64(h), -1)
}

// CombineHashes returns the hash of a list of values from that of all but the last, and the last's.
func CombineHashes(earlier, last int64) int64 { return int64(stir(uint64(earlier))) ^ last }

// AsUnsigned returns the bits of n as a UBIGINT.
func AsUnsigned(n int64) value.Int128 { return value.Int128{Lo: uint64(n)} }

// Package sketch estimates the number of distinct values in little memory.
package sketch

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

const (
	indexBits = 12
	registers = 1 << indexBits // the standard error is 1.04 over its root: 1.6%
	maxRank   = 64 - indexBits + 1
	maxListed = registers / 16 // their table is then as large as the registers
)

// Distinct is a HyperLogLog that keeps the hashes themselves while they are few, so that
// small counts are exact. Its result depends only on the set of values.
//
// Exchanges copy states, and a retried task merges the same ones again. So a state writes
// only to a table that it owns, and copies any other first.
type Distinct struct {
	only  uint64 // until there is a second; no hash is 0
	table *table
}

type table struct {
	owner  mem.Owner
	listed []uint64 // by open addressing
	count  int
	ranks  *[registers]uint8 // in place of listed
}

// HashText returns what [Distinct.Add] takes for a string.
func HashText(s string) int64 { return key.HashString(s) }

// HashWide returns what [Distinct.Add] takes for two words.
func HashWide(v value.Int128) int64 { return key.HashWide(v) }

// Add takes a value of one word, or the hash of a longer one.
func (s *Distinct) Add(n int64) {
	if hash := hashOf(n); s.owns() && s.table.ranks != nil {
		s.table.raise(hash)
	} else {
		s.insert(hash)
	}
}

// hashOf folds one product, which mixes the low bits, and takes another for the high ones.
func hashOf(n int64) uint64 {
	hi, lo := bits.Mul64(uint64(n)^0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9)
	return (hi^lo)*0x94D049BB133111EB | 1
}

func (s *Distinct) insert(hash uint64) {
	if s.table == nil && (s.only == 0 || s.only == hash) {
		s.only = hash
		return
	}
	if !s.owns() {
		s.own()
	}
	if t := s.table; t.ranks != nil {
		t.raise(hash)
	} else {
		t.list(hash)
	}
}

func (s *Distinct) owns() bool { return s.table != nil && s.table.owner.Is(unsafe.Pointer(s)) }

func (s *Distinct) own() {
	t := &table{owner: mem.OwnerAt(unsafe.Pointer(s))}
	switch old := s.table; {
	case old == nil:
		t.listed = make([]uint64, 8)
		if s.only != 0 {
			t.list(s.only)
		}
	case old.ranks != nil:
		t.ranks = new(*old.ranks)
	default:
		t.listed, t.count = slices.Clone(old.listed), old.count
	}
	s.table = t
}

func (t *table) register(hash uint64) *uint8 { return &t.ranks[hash>>(64-indexBits)] }

// rankOf returns the place of the first one after the index. A float's exponent tells that
// sooner than the instruction which all of amd64 has for it.
func rankOf(hash uint64) uint32 {
	const bias, fractionBits = 1023, 52
	rest := float64(int64(hash & (1<<(64-indexBits) - 1)))
	return bias + 64 - indexBits - uint32(math.Float64bits(rest)>>fractionBits)
}

// raise widens the register, since Go takes the greater of two bytes by a branch.
func raise(register *uint8, hash uint64) { *register = uint8(max(uint32(*register), rankOf(hash))) }

func (t *table) raise(hash uint64) { raise(t.register(hash), hash) }

func (t *table) list(hash uint64) {
	mask := uint64(len(t.listed) - 1)
	i := hash >> 1 & mask
	for ; t.listed[i] != 0; i = (i + 1) & mask {
		if t.listed[i] == hash {
			return
		}
	}
	switch t.listed[i], t.count = hash, t.count+1; {
	case t.count > maxListed:
		t.condense()
	case 2*t.count > len(t.listed):
		old := t.listed
		t.listed, t.count = make([]uint64, min(8*len(old), 2*maxListed)), 0
		t.listed[0] = 0 // a fresh page that is first read costs two faults
		eachHash(old, t.list)
	}
}

func (t *table) condense() {
	var hashes [2 * maxListed]uint64
	if copy(hashes[:], t.listed) < len(hashes) {
		t.listed = make([]uint64, len(hashes))
	}
	clear(t.listed)
	t.ranks, t.listed = (*[registers]uint8)(mem.Bytes(t.listed)), nil
	eachHash(hashes[:], t.raise)
}

func eachHash(listed []uint64, visit func(uint64)) {
	for _, hash := range listed {
		if hash != 0 {
			visit(hash)
		}
	}
}

// Merge takes the values of another state.
func (s *Distinct) Merge(other *Distinct) {
	switch from := other.table; {
	case from == nil && other.only == 0:
	case from == nil:
		s.insert(other.only)
	case from.ranks == nil:
		eachHash(from.listed, s.insert)
	default:
		if !s.owns() {
			s.own()
		}
		if s.table.ranks == nil {
			s.table.condense()
		}
		raiseAll(mem.View[uint64](s.table.ranks[:]), mem.View[uint64](from.ranks[:]))
	}
}

// raiseAll takes the greater of each two ranks, eight at a time.
func raiseAll(ranks, others []uint64) {
	const high = 0x8080808080808080
	for i, other := range others {
		keep := ((ranks[i] | high) - other) & high >> 7 * 0xFF
		ranks[i] = ranks[i]&keep | other&^keep
	}
}

// Result returns the estimate. That from registers is Ertl's (2017), which has no bias to correct.
func (s *Distinct) Result() int64 {
	switch {
	case s.table == nil:
		return key.Bool(s.only != 0)
	case s.table.ranks == nil:
		return int64(s.table.count)
	}
	var counts [maxRank + 1]float64
	for _, rank := range s.table.ranks {
		counts[rank]++
	}
	sum := 0.0
	for rank := maxRank; rank > 0; rank-- {
		sum = (sum + counts[rank]) / 2
	}
	sum += float64(registers * sigma(counts[0]/registers))
	return max(int64(math.Round(registers*registers/(2*math.Ln2)/sum)), maxListed+1)
}

// sigma returns x plus the sum over k of x^(2^k) * 2^(k-1), for an x below 1.
func sigma(x float64) float64 {
	sum := x
	for weight := 1.0; x > 0; weight *= 2 {
		x *= x
		sum += float64(x * weight)
	}
	return sum
}

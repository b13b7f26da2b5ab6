package sketch

const batchSize = 255

// A Batch adds values to many states faster than their own Add does. A register's address
// takes several loads and a hash, and some processors hold back every later load until they
// know it. So a Batch first finds many addresses, and then writes to them.
//
// No state may be read or moved between an Add and the next Flush.
type Batch struct {
	n     uint8
	items [batchSize + 1]item // so that n needs no check
}

type item struct {
	state *Distinct
	value int64
}

// Add is [Distinct.Add].
func (b *Batch) Add(s *Distinct, n int64) {
	if b.n == batchSize {
		b.Flush()
	}
	b.items[b.n] = item{s, n}
	b.n++
}

// Flush completes what Add has begun.
func (b *Batch) Flush() {
	var places [batchSize]*uint8
	var hashes [batchSize]uint64
	var unused uint8
	for i := range b.items[:b.n] {
		if s, hash := b.items[i].state, hashOf(b.items[i].value); s.owns() && s.table.ranks != nil {
			places[i], hashes[i] = s.table.register(hash), hash
		} else {
			places[i] = &unused
			s.insert(hash)
		}
	}
	for i, place := range places[:b.n] {
		raise(place, hashes[i])
	}
	b.n = 0
}

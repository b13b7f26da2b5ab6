package exec

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// A task sorts what it shuffles into this many buckets. Which task reads which is
// decided when all are counted.
const buckets = 256

// bucketOf has a multiplier of its own: with a hash table's, the keys of one bucket
// would crowd into a corner of it.
func bucketOf(key int64) uint8 { return uint8(spread(key) >> 56) }

func spread(key int64) uint64 {
	h := uint64(key) * 0xD6E8FEB86659FD93
	return (h ^ h>>32) * 0xD6E8FEB86659FD93
}

// A pile is rows in the order of their buckets, and otherwise as they came.
type pile struct {
	rows   array
	starts [buckets + 1]uint32
}

// pileRows are few enough to be sorted within a core's own cache.
const pileRows = 1 << 15

// A keyFunc sets one key for each of a window of rows.
type keyFunc func(rows array, keys []int64)

// A placer sets the bucket of each of a window of rows.
type placer func(rows array, targets []uint8)

func byHash(keysOf keyFunc) placer {
	var keys []int64
	return func(rows array, targets []uint8) {
		keys = mem.Sized(keys, len(targets))
		keysOf(rows, keys)
		for i, k := range keys {
			targets[i] = bucketOf(k)
		}
	}
}

// newPile returns a copy of the rows.
func newPile(space *spill.Space, keysOf keyFunc, rows array) *pile {
	return newPileBy(space, byHash(keysOf), []array{rows})
}

func newPileBy(space *spill.Space, place placer, chunks []array) *pile {
	p, rows := new(pile), countRows(chunks)
	targets := make([]uint8, 0, rows)
	for _, chunk := range chunks {
		eachWindow(chunk, func(_ int, window array) {
			placed := len(targets)
			targets = targets[:placed+window.len()]
			place(window, targets[placed:])
		})
	}
	for _, bucket := range targets {
		p.starts[int(bucket)+1]++
	}
	for b := range buckets {
		p.starts[b+1] += p.starts[b]
	}
	if tight := packingFor(chunks); tight != nil {
		words, scratch := mem.Make[uint64](rows*tight.width), make([]uint64, column.Window)
		p.scatter(chunks, targets, func(moves []hash.Move, window array) { tight.pack(words, moves, window, scratch) })
		p.rows = tight.keep(space, chunks[0], words, p.starts[:])
	} else {
		p.rows = chunks[0].make(rows)
		p.scatter(chunks, targets, p.rows.move)
		p.rows = keep(space, p.rows, p.starts[:])
	}
	return p
}

// scatter has each window of the chunks moved to its places in the pile.
func (p *pile) scatter(chunks []array, targets []uint8, move func([]hash.Move, array)) {
	next, moves := p.starts, make([]hash.Move, min(len(targets), column.Window))
	for _, chunk := range chunks {
		eachWindow(chunk, func(_ int, window array) {
			n := window.len()
			for i, bucket := range targets[:n] {
				moves[i] = hash.Move{To: next[bucket], From: uint32(i)}
				next[bucket]++
			}
			move(moves[:n], window)
			targets = targets[n:]
		})
	}
}

// newPiles returns a copy of any number of rows.
func newPiles(space *spill.Space, keysOf keyFunc, chunks []array) []*pile {
	return newPilesBy(space, byHash(keysOf), chunks)
}

func newPilesBy(space *spill.Space, place placer, chunks []array) (piles []*pile) {
	var waiting []array
	rows, bytes := 0, 0
	for i, chunk := range chunks {
		waiting, rows, bytes = append(waiting, chunk.load()), rows+chunk.len(), bytes+chunk.bytes()
		if rows >= pileRows || bytes > uncountedBytes || i == len(chunks)-1 {
			piles, waiting, rows, bytes = append(piles, newPileBy(space, place, waiting)), nil, 0, 0
		}
	}
	return piles
}

// in returns the rows of the buckets from start to before end.
func (p *pile) in(start, end int) array { return p.rows.cut(int(p.starts[start]), int(p.starts[end])) }

func (p *pile) count(start, end int) int { return int(p.starts[end] - p.starts[start]) }

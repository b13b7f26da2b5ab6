package exec

import (
	"runtime"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// This file holds what outlives its task within the memory limit.

func spaceOf(t *dag.Task) *spill.Space { return spill.In(t.Context()) }

// A kept array is rows that count against the limit, or else lie in a file. They can be
// counted, cut and copied from. For anything else they must be loaded.
type kept struct {
	array      // an empty one of the type
	block      *spill.Block
	start, end int
}

// keep takes over an array. Reading is cheapest in the sections that start at the given rows.
func keep(space *spill.Space, rows array, starts []uint32) array {
	if _, inMemory := rows.(*flat); !inMemory {
		return rows
	}
	return kept{rows.make(0), space.Keep(rows.memory(), rows.room(), starts), 0, rows.len()}
}

func keepAll(space *spill.Space, chunks []array) []array {
	all := make([]array, len(chunks))
	for i, chunk := range chunks {
		all[i] = keep(space, chunk, nil)
	}
	return all
}

func (k kept) len() int   { return k.end - k.start }
func (k kept) bytes() int { return k.block.Bytes(k.len()) }
func (k kept) cut(start, end int) array {
	return kept{k.array, k.block, k.start + start, k.start + end}
}

func (k kept) load() array {
	return k.array.(*flat).like(k.block.Rows(k.start, k.end, k.array.memory()))
}

func (k kept) clear()                  { panic(unloaded) }
func (k kept) memory() wire.Rows       { panic(unloaded) }
func (k kept) put(int, array)          { panic(unloaded) }
func (k kept) move([]hash.Move, array) { panic(unloaded) }

const unloaded = "exec: kept rows are used without being loaded"

// A hall is the memory for one large structure that cannot be cut into parts. It is the
// heap if there is room, and otherwise files that are mapped.
type hall struct {
	memory *mem.Arena
	lease  *spill.Lease `travel:"-"`
	swap   *spill.Swap
	huge   bool // it is over the budget by itself; unlike swap, that does not depend on timing
}

// A query may have this many structures that each are too small to count.
const smallHalls = 16

// hallFor returns where to keep a structure of so many bytes, with rows like these.
func hallFor(t *dag.Task, like array, bytes int) (h hall) {
	space := spaceOf(t)
	h.huge = !space.Holds(bytes)
	if h.lease = space.Lease(bytes); h.lease == nil && !space.Fits(bytes*smallHalls) && spill.Takes(like.memory().Shape) {
		h.swap = space.NewSwap()
		h.memory = mem.ArenaOver(h.swap.Make)
	}
	return h
}

// seal says that the structure is complete.
func (h hall) seal() {
	if h.swap != nil {
		h.swap.Seal()
	}
}

// sealing returns seal, or nil if that does nothing.
func (h hall) sealing() func() {
	if h.swap == nil {
		return nil
	}
	return h.swap.Seal
}

// usedBy has a task's job fail if the structure's file turns out to be damaged.
func (h hall) usedBy(t *dag.Task) {
	if swap := h.swap; swap != nil {
		t.Verify(swap, func() func() error { return swap.Check })
	}
}

// needs estimates the bytes of a copy of the rows, and of what was read to make it.
func needs(chunks []array, overhead int) (bytes int) {
	for _, chunk := range chunks {
		bytes += chunk.bytes() + chunk.len()*(chunk.rowSize()+overhead)
	}
	return bytes
}

// put copies rows into an array of the hall, and returns them there.
func (h hall) put(to array, at int, rows array) array {
	if to = to.cut(at, at+rows.len()); h.swap != nil {
		rows = rows.load()
	}
	to.put(0, rows)
	h.adopt(to, rows)
	return to
}

// adopt makes rows of the hall independent of those that they were copied from.
func (h hall) adopt(rows, original array) {
	if h.swap != nil {
		h.swap.Adopt(rows.memory())
		runtime.KeepAlive(original)
	}
}

package exec

import (
	"math"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// LastPending is the last row in which a stage can make a partial group. There is room
// for one for each entry of a cursor's memo.
const LastPending = column.MaxMemo + column.Window/8

const pendingRows = LastPending + 1

// An Aggregator takes the partial groups of one task, and does as little with them as
// they allow. While their lead keys ascend, each is a whole group and is just kept.
// After that they are merged in a hash table, for as long as that makes them fewer.
// The rest is only sorted into buckets, for the tasks that merge after the shuffle.
type Aggregator struct {
	recent
	aggregation
	keyMemory keyMemory // its table's
}

// An aggregation is the part of an aggregator that belongs to one query.
type aggregation struct {
	// HasNull says that the stage has added to pending row 0.
	HasNull bool

	task     *Task        // while a stage is writing
	space    *spill.Space // nil if the table is an array, whose size is known to fit
	memory   *mem.Arena   // for the output
	pending  array
	table    groupTable
	earliest map[int64]uint32 // pending rows, by their keys or hashes
	twin     array            // one row, for comparing keys

	way            way
	out            *partials
	taken, merged  int     // rows and groups, when the table was last judged
	share          float64 // of the rows before then, those that met their group
	counted, loose int     // chunks of ascending rows that the memory limit knows of, and the bytes of the others
	staged         int     // rows that wait in the table's memory, while passing
}

type way uint8

const (
	keeping way = iota
	merging
	mergingAll // and never giving up
	passing
)

// partials are the output of one task.
type partials struct {
	loose []array // in no bucket yet; if ascending, one row for each lead key, in order
	piles []*pile
	nulls []array // the groups whose only key is NULL

	ascending bool
	lo, hi    int64 // of the lead keys
}

// Keep implements dag.Keeper.
func (p *partials) Keep(t *dag.Task) any {
	if p.loose != nil {
		p.loose = keepAll(spaceOf(t), p.loose)
	}
	return p
}

// all returns the rows whose key is not NULL.
func (p *partials) all() []array {
	chunks := p.loose[:len(p.loose):len(p.loose)]
	for _, pile := range p.piles {
		chunks = append(chunks, pile.rows)
	}
	return chunks
}

func (a *Aggregator) start(t *dag.Task, memory *mem.Arena) {
	a.space, a.memory = spaceOf(t), memory
	a.way, a.taken, a.merged, a.share, a.staged, a.counted, a.loose = keeping, 0, 0, -minRise/2, 0, 0, 0
	a.table.shuffled, a.Recalls, a.asked = false, true, 0
	a.out = &partials{ascending: true, lo: math.MaxInt64, hi: math.MinInt64}
}

// Spill makes room when the stage has filled the pending rows. It leaves the last of
// them, whose run may go on, and returns its new place.
func (a *Aggregator) Spill() (last uint32) {
	a.task.Poll()
	if cursor, ok := a.task.input.(*column.Cursor); ok {
		cursor.Forget()
	}
	clear(a.earliest)
	a.review()
	a.take(a.pending.cut(1, LastPending))
	a.pending.put(1, a.pending.cut(LastPending, pendingRows))
	a.pending.cut(2, pendingRows).clear()
	return 1
}

// Close takes the pending rows up to the last.
func (a *Aggregator) Close(last uint32) {
	if a.take(a.pending.cut(1, int(last)+1)); a.HasNull {
		a.out.nulls = append(a.out.nulls, clone(disown(a.pending.cut(0, 1))))
	}
	a.pending.cut(0, int(last)+1).clear()
	clear(a.earliest)
	a.task, a.HasNull = nil, false
}

// Earliest returns the first pending row with the keys of a given one. A stage that adds to
// that instead leaves the later one empty, and so does not fill a group anew for each batch.
func (a *Aggregator) Earliest(at uint32) uint32 {
	if a.earliest == nil {
		a.earliest, a.twin = map[int64]uint32{}, a.pending.make(1)
	}
	if at == 0 {
		return 0
	}
	row, keys := a.pending.cut(int(at), int(at)+1), a.table.keys[:1]
	a.table.key(row, keys)
	first, known := a.earliest[keys[0]]
	if !known {
		a.earliest[keys[0]] = at
		return at
	}
	if a.twin.put(0, a.pending.cut(int(first), int(first)+1)); a.table.merge(a.twin, row, firstToFirst) != nil {
		return at
	}
	return first
}

func (a *Aggregator) take(rows array) {
	if rows.len() == 0 {
		return
	}
	if disown(rows); a.way != mergingAll {
		a.survey(rows)
	}
	if a.way == keeping && !a.out.ascending {
		a.stopKeeping()
	}
	a.add(rows)
}

func (a *Aggregator) add(rows array) {
	switch a.way {
	case keeping:
		a.out.loose = append(a.out.loose, cloneIn(a.memory, rows))
		if a.loose += rows.len()*rows.rowSize() + referred(rows); a.loose > uncountedBytes || a.task != nil && a.task.heavy() {
			copy(a.out.loose[a.counted:], keepAll(a.space, a.out.loose[a.counted:]))
			a.memory, a.counted, a.loose = nil, len(a.out.loose), 0
		}
	case passing:
		a.stage(rows)
	default:
		a.table.add(rows)
		a.taken += rows.len()
		a.judge()
	}
}

// survey notes the range of the lead keys, and whether they still ascend.
func (a *Aggregator) survey(rows array) {
	out := a.out
	if a.table.lead == nil {
		out.ascending = false
	}
	if !out.ascending && !a.table.exact {
		return
	}
	eachWindow(rows, func(_ int, window array) {
		keys := a.table.keys[:window.len()]
		a.table.lead(window, keys)
		lo, hi, ascending := out.lo, out.hi, out.ascending
		for _, k := range keys {
			if ascending && k <= hi {
				ascending = false
			}
			lo, hi = min(lo, k), max(hi, k)
		}
		out.lo, out.hi, out.ascending = lo, hi, ascending
	})
}

func (a *Aggregator) stopKeeping() {
	if a.way = merging; a.table.whole() {
		a.way = mergingAll
	}
	a.table.reset(keyRange{})
	loose := a.out.loose
	a.out.loose = nil
	for _, rows := range loose {
		a.add(rows)
	}
}

// A table is judged each time that it has gained so many groups. It is kept if a good share of
// the rows have met their group, or if that share rises as fast as it would with no more than
// 131,072 keys. A small and steady share only shows a few hot keys.
const (
	trialGroups = 1 << 13
	goodShare   = 1.0 / 3
	minRise     = 1.0 / 16
)

func (a *Aggregator) judge() {
	gained := a.table.numbers.Len() - a.merged
	share := 1 - float64(gained)/float64(a.taken)
	pays := (share > goodShare || share > a.share+minRise) && (!a.table.gathers || a.merged == 0)
	switch {
	case gained < trialGroups || a.space == nil:
	case !a.space.Fits(a.table.bytes() * 2):
		a.staged, a.taken, a.merged = a.table.numbers.Len(), 0, 0
		a.pileUp()
		a.table.reset(keyRange{})
	case a.way == mergingAll || pays:
		a.taken, a.merged, a.share = 0, a.merged+gained, share
	default:
		a.way, a.staged = passing, a.table.numbers.Len()
	}
}

func (a *Aggregator) stage(rows array) {
	if a.staged+rows.len() > pileRows || a.staged > 0 && a.task != nil && a.task.weighsMuch(a.table.rows.cut(0, a.staged)) {
		a.pileUp()
	}
	a.table.reserve(pileRows)
	a.table.rows.put(a.staged, rows)
	a.staged += rows.len()
}

func (a *Aggregator) pileUp() {
	a.out.piles, a.staged = append(a.out.piles, newPile(a.space, a.table.key, disown(a.table.rows.cut(0, a.staged)))), 0
}

func (a *Aggregator) finish() *partials {
	switch {
	case a.way == mergingAll && a.out.piles == nil: // the next stage reads them in this same task
		_, groups := a.table.drain()
		a.out.loose = []array{groups}
	case a.way == merging || a.way == mergingAll:
		a.staged = a.table.numbers.Len()
		a.pileUp()
	case a.way == passing:
		a.pileUp()
	}
	return a.out
}

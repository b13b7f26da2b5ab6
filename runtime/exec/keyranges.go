package exec

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/store"
	"github.com/rddc/rddc/runtime/table"
)

// KeyRanges lines up cached tables that lie in the order of a key, so that each task
// reads one range of keys from all of them. They are then as good as distributed.
type KeyRanges struct {
	run   *Run
	scans []keyedTable

	mu     sync.Mutex
	known  bool
	blocks map[keyedTable][]keyBlock
	starts []int64 // the least key of each task; nil if the tables are not lined up
}

type keyedTable struct {
	table *table.Table
	field int
}

// A keyBlock is a block of a table, with the range of its keys.
type keyBlock struct {
	lo, hi          int64
	rows, partition int
}

// KeyRanges returns the ranges that some scans are to have in common.
func (r *Run) KeyRanges() *KeyRanges { return &KeyRanges{run: r} }

// Scan is [Run.Scan] for one of the tables, whose key is the key-th of the fields.
func (k *KeyRanges) Scan(key int, t *table.Table, fields ...int) Source {
	scanned := keyedTable{t, fields[key]}
	if !slices.Contains(k.scans, scanned) {
		k.scans = append(k.scans, scanned)
	}
	return Source{bucketed: k.aligned, rdd: k.run.scan(t, fields, func(partitions int) []portion {
		if !k.aligned() {
			return evenly(partitions, partitions)
		}
		portions, blocks := make([]portion, len(k.starts)), k.blocks[scanned]
		for i, lo := range k.starts {
			p := portion{keys: &keyBounds{key, lo, math.MaxInt64}}
			if i+1 < len(k.starts) {
				p.keys.hi = k.starts[i+1] - 1
			}
			for len(blocks) > 0 && blocks[0].hi < lo {
				blocks = blocks[1:]
			}
			for j := 0; j < len(blocks) && blocks[j].lo <= p.keys.hi; j++ {
				p.partition, p.end = blocks[0].partition, blocks[j].partition+1
			}
			portions[i] = p
		}
		return portions
	})}
}

// aligned is false unless the blocks of each table turn out to ascend, without NULLs.
func (k *KeyRanges) aligned() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.known {
		k.blocks = map[keyedTable][]keyBlock{}
		for _, t := range k.scans {
			k.blocks[t] = k.ascendingBlocks(t)
		}
		k.starts, k.known = k.cut(), true
	}
	return k.starts != nil
}

func (k *KeyRanges) ascendingBlocks(t keyedTable) (blocks []keyBlock) {
	source, err := k.run.Open(t.table)
	dag.Abort(err)
	if _, stored := source.(*store.Table); !stored { // only there does a look at a block cost nothing
		return nil
	}
	in := &batches{source: source, fields: []int{t.field}, portion: portion{end: source.Partitions()}}
	defer in.close()
	for {
		batch, err := in.next()
		if dag.Abort(err); batch == nil {
			return blocks
		}
		v := &batch.Columns[0]
		if !v.Bounded || v.Nulls != nil || v.AllNull || v.Pending && !v.NoNulls || len(blocks) > 0 && v.Min < blocks[len(blocks)-1].hi {
			return nil
		}
		blocks = append(blocks, keyBlock{v.Min, v.Max, batch.Rows, in.partition - 1})
	}
}

// The rows of all tables that one task takes. It also looks at a block on each side.
const leastRangeRows, mostRangeRows = 1 << 18, 1 << 20

// cut returns nil if a table is so small that it is better broadcast, or a key so hot
// that one task would have far more than its share.
func (k *KeyRanges) cut() (starts []int64) {
	var all []keyBlock
	fewest, total := math.MaxInt, 0
	for _, t := range k.scans {
		all, fewest = append(all, k.blocks[t]...), min(fewest, len(k.blocks[t]))
	}
	for _, b := range all {
		total += b.rows
	}
	slices.SortStableFunc(all, func(a, b keyBlock) int { return cmp.Compare(a.lo, b.lo) })
	usual, rows := min(max(total/24, leastRangeRows), mostRangeRows/k.run.space.Parts(mostRangeRows*bytesPerKey)), 0
	starts = []int64{math.MinInt64}
	for i, b := range all {
		if rows >= usual && b.lo > all[i-1].lo {
			starts, rows = append(starts, b.lo), 0
		}
		if rows += b.rows; rows > 4*max(usual, b.rows) {
			return nil
		}
	}
	if 2*fewest < len(starts) {
		return nil
	}
	return starts
}

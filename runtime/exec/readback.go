package exec

import (
	"math/bits"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// This file reads the rows of a join table by their flags, once all probes have run.

// How many rows of a broadcast table one task reads back.
const readBackRows = 1 << 16

// Unmatched is ReadBack of the rows without a flag, after stages that also write rows.
func (j *Join) Unmatched(flagging ...Stage) Source {
	j.kept = true
	return j.ReadBack(false, flagging...)
}

// ReadBack is the source of the rows that the stages have flagged, or of the others.
func (j *Join) ReadBack(flagged bool, flagging ...Stage) Source {
	name, probes := "read "+j.tables.Name, written(flagging)
	return Source{bucketed: j.aligned, rdd: dag.Choose(name, []*dag.RDD{probes}, func(p *dag.Planner) *dag.RDD {
		if p.Plan(j.tables); j.aligned() && !j.kept {
			return mapPartitions(name, probes, func(t *dag.Task, bucket int, _ any) any {
				x := j.table(t, bucket)
				return x.readBack(x.flags, 1, x.rows.len(), flagged, t.Memory())
			})
		}
		for _, stage := range flagging {
			p.Run(stage.rdd)
		}
		if j.aligned() {
			return mapPartitions(name, j.tables, func(t *dag.Task, _ int, table any) any {
				x := table.(*JoinTable).usedBy(t)
				return x.readBack(x.flags, 1, x.rows.len(), flagged, t.Memory())
			})
		}
		rows := p.Run(mapPartitions(name, j.tables, func(_ *dag.Task, _ int, table any) any { return table.(*JoinTable).rows.len() }))[0].(int)
		flags := j.flags.of(0, rows) // on a cluster, a table has only those of its own worker
		return &dag.RDD{
			Name: name, Narrow: []*dag.RDD{j.tables},
			Partitions: func(*dag.Job) (int, error) { return rows/readBackRows + 1, nil },
			Compute: func(t *dag.Task, part int) (any, error) {
				return get(t, j.tables, 0).(*JoinTable).usedBy(t).readBack(flags, max(1, part*readBackRows), min(rows, (part+1)*readBackRows), flagged, t.Memory()), nil
			},
		}
	})}
}

func (x *JoinTable) readBack(flags []atomic.Uint32, start, end int, flagged bool, memory *mem.Arena) (partition any) {
	moves := mem.MakeIn[hash.Move](memory, max(0, end-start))[:0]
	for w := start / 32; w*32 < end; w++ {
		word := flags[w].Load()
		if !flagged {
			word = ^word
		}
		for ; word != 0; word &= word - 1 {
			if row := w*32 + bits.TrailingZeros32(word); start <= row && row < end {
				moves = append(moves, hash.Move{To: uint32(len(moves)), From: uint32(row)})
			}
		}
	}
	rows := x.rows.makeIn(memory, len(moves))
	rows.move(moves, x.rows)
	return chunkList{rows}
}

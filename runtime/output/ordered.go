package output

import (
	"cmp"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hive"
)

// A task with fewer rows than this hands them over packed. The driver encodes those of
// neighbouring tasks together, or a selective query would make a file of tiny row groups.
const fewRows = 4 * column.Window

// packedRows is the output of such a task.
type packedRows []byte

func (w *writer) writeInOrder(rdd *dag.RDD) error {
	folder, apart := hive.Folder(w.staticLevels()), w.FilePerTask && !w.files.single
	packing := packingOf(w.Fields, isStored)
	encode := func(_ *dag.Task, partition any) (any, error) {
		t, rows := w.newTask(), 0
		var packed packedRows
		partition.(batches)(func(batch *column.Batch) error {
			if rows += batch.Rows; apart || rows >= fewRows || len(packed) >= mostHeld {
				err := t.writeRuns(w.ctx, []run{{folder, held{rows: packed}}})
				rows, packed = fewRows, nil
				return cmp.Or(err, t.write(folder, batch))
			}
			for row := range batch.Rows {
				packed = packing.pack(packed, batch.Columns, row)
			}
			return nil
		})
		if pieces, err := t.finish(nil); err != nil || rows >= fewRows {
			return pieces, err
		}
		return packed, nil
	}

	var waiting packedRows
	flush := func() error {
		t := w.newTask()
		pieces, err := t.finish(t.writeRuns(w.ctx, []run{{folder, held{rows: waiting}}}))
		if waiting = waiting[:0]; err != nil {
			return err
		}
		return w.addAll(pieces)
	}
	take := func(output any) error {
		if packed, few := output.(packedRows); few {
			if waiting = append(waiting, packed...); len(waiting) < runBytes/2 {
				return nil
			}
			return flush()
		}
		if err := cmp.Or(flush(), w.addAll(output)); err != nil || !apart {
			return err
		}
		return w.files.end()
	}
	return w.stream(dag.Map("write "+w.Location, rdd, encode), take, func() error {
		err := flush()
		// A file with no rows still has the columns.
		if err == nil && len(w.files.written) == 0 && (w.Mode != Append || w.files.single) {
			err = w.files.begin(folder)
		}
		return cmp.Or(err, w.files.end())
	})
}

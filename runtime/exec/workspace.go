package exec

import (
	"sync"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/window"
)

// A workspace is the memory in which a task sorts. Tasks hand it on, because touching
// new memory costs as much as sorting in it.
type workspace struct {
	ranksort.Sorter
	columns []ranksort.Column
	moves   []hash.Move
	arrays  [2]array // for rows before and after
	sheet   window.Sheet
}

// workspaces are the idle ones of one exchange. Unlike a sync.Pool's they go with the
// query, as they must: they may hold strings of its tables.
type workspaces struct {
	mu   sync.Mutex
	idle []*workspace `travel:"-"`
}

func (ws *workspaces) take() *workspace {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	n := len(ws.idle) - 1
	if n < 0 {
		return new(workspace)
	}
	w := ws.idle[n]
	ws.idle = ws.idle[:n]
	return w
}

func (ws *workspaces) release(w *workspace) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.idle = append(ws.idle, w)
}

// scratch returns n rows of one of the arrays.
func (w *workspace) scratch(i int, like array, n int) array {
	if w.arrays[i] == nil || w.arrays[i].len() < n {
		w.arrays[i] = like.make(n + n/4)
	}
	return w.arrays[i].cut(0, n)
}

// sort orders the rows of one or more chunks. It returns them in one array, but as they came.
func (w *workspace) sort(keys keyReaders, chunks ...array) array {
	rows, n := chunks[0], countRows(chunks)
	checkSortable(n)
	if rows.len() < n {
		rows = w.scratch(0, rows, n)
		at := 0
		for _, chunk := range chunks {
			rows.put(at, chunk)
			at += chunk.len()
		}
	}
	rows = rows.load()
	w.columns = keys.read(rows, w.columns)
	for _, c := range w.columns {
		touchStrings(c.Texts)
	}
	w.Sort(w.columns, n)
	return rows
}

// arrange copies the rows that were last sorted, in their order.
func (w *workspace) arrange(to, rows array) {
	w.moves = mem.Sized(w.moves, rows.len())
	for place := range w.moves {
		w.moves[place] = hash.Move{To: uint32(place), From: w.Row(place)}
	}
	to.move(w.moves, rows)
}

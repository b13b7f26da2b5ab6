package exec

import (
	"sync"
	"unsafe"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/window"
)

// A SortKey gives one key of a row, as an integer or as a text, and whether it is NULL.
type SortKey[R any] struct {
	Word             func(*R) (int64, bool)
	Text             func(*R) (string, bool)
	Desc, NullsFirst bool
}

// Each key makes two columns: the first orders NULLs, and is empty if there are none.
const columnsPerKey = 2

// A keyReader fills the columns of one key.
type keyReader func(rows array, nulls, values *ranksort.Column)

func readKey(k SortKey[AnyRow], chunk array, nulls, values *ranksort.Column) {
	rows := strideOf(chunk)
	words := resetKey(chunk.len(), k.Text != nil, k.Desc, nulls, values)
	if k.Text != nil {
		for i := range words {
			text, null := k.Text(rows.at(i))
			if values.Texts[i] = text; null {
				setNull(i, k.NullsFirst, nulls, values)
			}
		}
		return
	}
	flip := -key.Bool(k.Desc)
	for i := range words {
		word, null := k.Word(rows.at(i))
		if words[i] = word ^ flip; null {
			setNull(i, k.NullsFirst, nulls, values)
		}
	}
}

func resize[T any](s []T, n int) []T { return mem.Grow(s[:0], n)[:n] }

func resetKey(n int, isText, desc bool, nulls, values *ranksort.Column) []int64 {
	if nulls.Words, values.Words, values.Desc = nulls.Words[:0], resize(values.Words, n), desc; isText {
		values.Texts = resize(values.Texts, n)
	}
	return values.Words
}

func setNull(row int, first bool, nulls, values *ranksort.Column) {
	if len(nulls.Words) == 0 {
		nulls.Words = resize(nulls.Words, len(values.Words))
		clear(nulls.Words)
	}
	if nulls.Words[row], values.Words[row] = 1-2*key.Bool(first), 0; len(values.Texts) > 0 {
		values.Texts[row] = ""
	}
}

// keyReaders are the keys of an order, whatever the type of its rows.
type keyReaders []keyReader

func readersOf[R any](keys []SortKey[R]) keyReaders {
	return newReaders(*(*[]SortKey[AnyRow])(unsafe.Pointer(&keys)))
}

func newReaders(keys []SortKey[AnyRow]) (readers keyReaders) {
	for _, k := range keys {
		readers = append(readers, func(rows array, nulls, values *ranksort.Column) { readKey(k, rows, nulls, values) })
	}
	return readers
}

// read returns the columns of some rows, in the memory of earlier ones.
func (keys keyReaders) read(rows array, columns []ranksort.Column) []ranksort.Column {
	if n := columnsPerKey * len(keys); cap(columns) < n {
		columns = make([]ranksort.Column, n)
	}
	columns = columns[:columnsPerKey*len(keys)]
	for i, read := range keys {
		read(rows, &columns[columnsPerKey*i], &columns[columnsPerKey*i+1])
	}
	return columns
}

// hashKeys sets a hash for each row of some keys' columns. To it a NULL is a zero.
func hashKeys(columns []ranksort.Column, hashes []int64) {
	clear(hashes)
	for at := 1; at < len(columns); at += columnsPerKey {
		c := &columns[at]
		for i, text := range c.Texts {
			c.Words[i] = key.HashString(text)
		}
		for i, word := range c.Words {
			hashes[i] = int64(key.Mix(uint64(hashes[i]), word))
		}
	}
}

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
	w.Sort(w.columns, n)
	return rows
}

// arrange copies the rows that were last sorted, in their order.
func (w *workspace) arrange(to, rows array) {
	w.moves = resize(w.moves, rows.len())
	for place := range w.moves {
		w.moves[place] = hash.Move{To: uint32(place), From: w.Row(place)}
	}
	to.move(w.moves, rows)
}

package exec

import (
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
)

// A chunkList is the rows of a partition, in chunks so that a task never moves what it
// has written.
type chunkList []array

// onlyChunk returns the list of one chunk, made in one piece with it.
func onlyChunk(like array, rows []AnyRow) chunkList {
	both := &struct {
		list  [1]array
		chunk flat
	}{chunk: flat{memoryOf(like, rows), cap(rows), like.(*flat).mover}}
	both.list[0] = &both.chunk
	return both.list[:]
}

// The usual length of a chunk.
const chunkRows = 8 * column.Window

// Keep implements dag.Keeper.
func (c chunkList) Keep(t *dag.Task) any {
	if t.Light() && len(c) == 1 && c[0].room()*c[0].rowSize() <= lightBytes && c[0].bytes() <= lightBytes {
		return c
	}
	return chunkList(keepAll(spaceOf(t), c))
}

// A light job has few partitions, so it leaves uncounted those of up to so many bytes.
const lightBytes = 16 << 10

// chunksOf returns the chunks of some partitions. The caller must not change them.
func chunksOf(partitions ...any) (chunks []array) {
	if len(partitions) == 1 {
		return slices.Clip(partitions[0].(chunkList))
	}
	for _, partition := range partitions {
		chunks = append(chunks, partition.(chunkList)...)
	}
	return chunks
}

// windows yields all rows, and loads each chunk only as it is reached.
func (c chunkList) windows(yield func([]AnyRow) bool) {
	more := true
	for i := 0; more && i < len(c); i++ {
		eachWindow(c[i], func(_ int, window array) { more = more && yield(rowsOf[AnyRow](window)) })
	}
}

// divide cuts rows into one or more partitions of a given size.
func divide(chunks []array, size int) (partitions []any) {
	var open []array
	room := size
	for _, chunk := range chunks {
		for chunk.len() > room {
			partitions = append(partitions, chunkList(append(open, chunk.cut(0, room))))
			chunk, open, room = chunk.cut(room, chunk.len()), nil, size
		}
		open, room = append(open, chunk), room-chunk.len()
	}
	return append(partitions, chunkList(open))
}

// given returns the RDD of some partitions that are at hand.
func given(name string, partitions []any) *dag.RDD {
	return &dag.RDD{
		Name:       name,
		Partitions: func(*dag.Job) (int, error) { return len(partitions), nil },
		Compute:    func(_ *dag.Task, i int) (any, error) { return partitions[i], nil },
	}
}

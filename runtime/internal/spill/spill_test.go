package spill

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/wire"
)

func spaceIn(dir string, limit int64) *Space {
	return &Space{Budget: &Budget{Limit: limit}, Dir: func() (string, error) { return dir, nil }}
}

func inTask(f func()) error {
	return dag.NewScheduler(1).ForEach(context.Background(), "test", 1, func(context.Context, int) error { f(); return nil })
}

type named struct {
	n    int
	name string
}

func someRows(n int) (numbers []int, names []named) {
	for i := range n {
		numbers, names = append(numbers, i*i), append(names, named{i, fmt.Sprintf("%.*d", i%9, i%10)})
	}
	return numbers, names
}

func checkSections[T any](t *testing.T, rows []T) {
	dir, starts := t.TempDir(), []uint32{0, 0, 10, 10, 700, 1000, 1000}
	block := spaceIn(dir, 1).Keep(wire.RowsOf(rows), len(rows), starts)
	require.True(t, block.Filed())
	for i, start := range starts {
		for _, end := range starts[i:] {
			require.Equal(t, rows[start:end], Read(block, int(start), int(end), append(rows[:0:0], rows[:300]...)))
		}
	}
	require.Equal(t, rows[5:701], Read[T](block, 5, 701, nil))
	if runtime.GOOS != "windows" {
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Empty(t, entries, "a kill would leave these behind")
	}

	_, err := block.file.WriteAt([]byte{0xFF}, int64(block.offset(3, block.rows))+3)
	require.NoError(t, err)
	require.Equal(t, rows[700:], Read[T](block, 700, 1000, nil))
	require.ErrorContains(t, inTask(func() { Read[T](block, 0, 700, nil) }), "came back damaged")
}

func TestSectionsAreReadAndCheckedApart(t *testing.T) {
	numbers, names := someRows(1000)
	checkSections(t, numbers)
	checkSections(t, names)
}

func TestBlocksStayInMemoryWhileThereIsRoom(t *testing.T) {
	numbers, _ := someRows(1000)
	budget := spaceIn(t.TempDir(), 40_000)
	keep := func() *Block { return budget.Keep(wire.RowsOf(numbers), len(numbers), nil) }
	first := keep()
	require.True(t, keep().Filed())
	require.Same(t, &numbers[0], &Read[int](first, 0, 1000, nil)[0])
	require.EqualValues(t, 8000, budget.Written())
	require.Eventually(t, func() bool { runtime.GC(); return !keep().Filed() }, time.Minute, time.Millisecond)
}

func TestEarlyBlocksWithStringsFollowTheRestToFiles(t *testing.T) {
	_, names := someRows(1000)
	space := spaceIn(t.TempDir(), 160_000)
	keep := func() *Block { return space.Keep(wire.RowsOf(names), len(names), []uint32{0, 400, 1000}) }
	first := keep()
	require.True(t, keep().Filed())
	require.False(t, first.Filed())
	for space.Written() <= space.Limit {
		keep()
	}
	require.True(t, first.Filed())
	require.Equal(t, names[400:], Read[named](first, 400, 1000, nil))
}

func TestAFolderThatTakesNoFileIsNamed(t *testing.T) {
	numbers, _ := someRows(1000)
	dir := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(dir, nil, 0o600))
	err := inTask(func() { spaceIn(dir, 1).Keep(wire.RowsOf(numbers), 1000, nil) })
	require.ErrorContains(t, err, "cannot keep rows beyond the memory limit in "+dir)
}

func TestSwappedRowsHoldTheirStrings(t *testing.T) {
	_, names := someRows(1000)
	swap := spaceIn(t.TempDir(), 1).NewSwap()
	swapped := mem.View[named](swap.Make(len(wire.RowsOf(names).Bytes())))
	copy(swapped, names)
	swap.Adopt(wire.RowsOf(swapped))
	runtime.KeepAlive(names)
	runtime.GC()
	_, names = someRows(1000)
	require.Equal(t, names, swapped)
	require.NoError(t, swap.space.Close())
}

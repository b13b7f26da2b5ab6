package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
	"github.com/rddc/rddc/runtime/storage"
)

func storeIn(dir string) *Store {
	return &Store{System: storage.Disk, Folder: dir, Cache: &Cache{Limit: 1 << 20}}
}

func blockOf[T any](rows []T, starts []uint32) *spill.Block {
	return spill.In(context.Background()).Keep(wire.RowsOf(rows), len(rows), starts)
}

func blocksIn(t require.TestingT, s *Store, c Copy) []*spill.Block {
	v, err := s.Object(c).Value(s.Into(context.Background()))
	require.NoError(t, err)
	return v.([]*spill.Block)
}

func read[T any](b *spill.Block, start, end int) (rows []T, err error) {
	err = dag.Guard("", func() error { rows = spill.Read[T](b, start, end, nil); return nil })
	return rows, err
}

func checkRanges[T any](t *testing.T, row func(i int) T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		var all [][]T
		var blocks []*spill.Block
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 3000), 1, 4).Draw(t, "sizes") {
			rows := make([]T, n)
			for i := range rows {
				rows[i] = row(i + n)
			}
			var starts []uint32
			if rapid.Bool().Draw(t, "bucketed") {
				starts = append(rapid.SliceOfN(rapid.Uint32Max(uint32(n)), 0, 9).Draw(t, "starts"), 0, uint32(n))
				slices.Sort(starts)
			}
			all, blocks = append(all, rows), append(blocks, blockOf(rows, starts))
		}
		c, err := storeIn(dir).Write("a", blocks)
		require.NoError(t, err)
		for i, b := range blocksIn(t, storeIn(dir), c) {
			start := rapid.IntRange(0, b.Len()).Draw(t, "start")
			end := rapid.IntRange(start, b.Len()).Draw(t, "end")
			got, err := read[T](b, start, end)
			require.NoError(t, err)
			require.Equal(t, fmt.Sprint(all[i][start:end]), fmt.Sprint(got))
		}
	})
}

func TestAnyRangeOfABlockIsReadBack(t *testing.T) {
	t.Run("plain", func(t *testing.T) { checkRanges(t, func(i int) [12]int { return [12]int{11: i} }) })
	t.Run("strings", func(t *testing.T) { checkRanges(t, func(i int) []string { return []string{fmt.Sprint(i)} }) })
	t.Run("interfaces", func(t *testing.T) { checkRanges(t, func(i int) any { return time.Duration(i) }) })
}

func TestABadCopyGivesWayToAnother(t *testing.T) {
	rows := make([]int, 200_000)
	for i := range rows {
		rows[i] = i * i * i // so that a reader needs more than one request
	}
	flip := func(at func(size int) int) func(string) error {
		return func(path string) error {
			data, err := os.ReadFile(path)
			data[at(len(data))] ^= 1
			return errors.Join(err, os.WriteFile(path, data, 0o666))
		}
	}
	for name, damage := range map[string]func(path string) error{
		"deleted": os.Remove, "cut": func(path string) error { return os.Truncate(path, 1000) },
		"a row": flip(func(size int) int { return size / 2 }), "the tail": flip(func(size int) int { return size - 30 }),
		"the footer": flip(func(size int) int { return size - 9 }),
	} {
		t.Run(name, func(t *testing.T) {
			s := storeIn(t.TempDir())
			write := func(rows []int) Copy {
				c, err := s.Write("a", []*spill.Block{blockOf(rows, nil)})
				require.NoError(t, err)
				return c
			}
			first := write(rows)
			b := blocksIn(t, s, first)[0]
			s.Object(first).Close()
			require.NoError(t, damage(s.Path(first)))
			_, err := read[int](b, 0, len(rows))
			assert.Equal(t, &Lost{"a", []string{first.Attempt}}, err)

			second := write(rows)
			got, err := read[int](b, 0, len(rows))
			require.NoError(t, err)
			assert.True(t, slices.Equal(rows, got))

			require.NoError(t, s.Remove(second))
			s.Cache.Clear()
			write(rows[1:])
			_, err = read[int](b, 0, len(rows))
			assert.ErrorContains(t, err, "its task then gave other rows")
		})
	}
}

func TestACopyWithOtherRowsIsNotTaken(t *testing.T) {
	type row struct {
		flag   bool // padding follows
		counts map[string]int
		list   []int
	}
	s := storeIn(t.TempDir())
	write := func(last, noise int) Copy {
		rows := make([]row, 100)
		for i := range rows {
			rows[i] = row{true, map[string]int{"a": 1, "b": 2, "c": 3}, make([]int, 1, 1+noise)}
			wire.RowsOf(rows[i:]).Bytes()[1] = byte(noise)
		}
		rows[99].list[0] = last
		c, err := s.WriteDigested("a", []*spill.Block{blockOf(rows, nil)})
		require.NoError(t, err)
		return c
	}
	first := write(1, 0)
	b := blocksIn(t, s, first)[0]
	s.Object(first).Close()
	require.NoError(t, s.Remove(first))

	other := write(2, 0)
	_, err := read[row](b, 0, 100)
	assert.Equal(t, &Lost{"a", []string{first.Attempt, other.Attempt}}, err)

	assert.Equal(t, first.Digest, write(1, 7).Digest)
	got, err := read[row](b, 0, 100)
	require.NoError(t, err)
	assert.Equal(t, []int{1}, got[99].list)
}

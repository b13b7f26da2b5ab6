package stream_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/stream"
)

// watching returns what runs a stream over a new folder, and gives each batch's lines.
func watching(t *testing.T, folder stream.Folder) (dir, checkpoint string, run func() ([]string, error)) {
	folder.Path, checkpoint = t.TempDir(), t.TempDir()
	return folder.Path, checkpoint, func() (batches []string, err error) {
		err = drain(t, nil, at(checkpoint), func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
			in := stream.Watch(s, "in", folder, rdd.ReadLines)
			return func(*stream.Batch) error {
				batches = append(batches, strings.Join(collect(in.Rows()), " "))
				return nil
			}
		})
		return batches, err
	}
}

func TestEachFileIsReadOnceInBoundedBatches(t *testing.T) {
	dir, checkpoint, run := watching(t, stream.Folder{Pattern: "*.txt", MaxFiles: 3, MaxBytes: 10})
	put(t, dir, "b.txt", "b", "a.txt", "a", "c/[1]%41.txt", "c", "d.txt", "d", "e.txt", "eeeeeeeeeeee", "f.txt", "f", "empty.txt", "", "_x.txt", "x", "_day=1.txt", "x", ".y/y.txt", "y", "z.csv", "z")
	assert.Equal(t, []string{"a b c", "d", "eeeeeeeeeeee", "f"}, jobtest.Must(run()))
	assert.Empty(t, jobtest.Must(run()))

	odd := "0.txt"
	if runtime.GOOS == "linux" {
		odd = "0\xff.txt"
	}
	put(t, dir, odd, "0", "empty.txt", "full")
	assert.Equal(t, []string{"0 full"}, jobtest.Must(run()))
	assert.Empty(t, jobtest.Must(run()))

	put(t, dir, "a.txt", "a\nmore")
	assert.ErrorContains(t, jobtest.ErrorOf(run()), "a.txt had 1 bytes when it was read, and now has 6")
	require.NoError(t, os.Remove(filepath.Join(dir, "a.txt")))
	assert.Empty(t, jobtest.Must(run()))
	assert.NotContains(t, contents(t, checkpoint)["checkpoint.json"], "a.txt", "a file that has gone is forgotten")

	require.NoError(t, os.Rename(dir, dir+"-away"))
	assert.ErrorIs(t, jobtest.ErrorOf(run()), os.ErrNotExist)
	require.NoError(t, os.Rename(dir+"-away", dir))
	assert.Empty(t, jobtest.Must(run()))
}

func TestRemove(t *testing.T) {
	dir, _, run := watching(t, stream.Folder{Pattern: "*.txt", Remove: true})
	for _, text := range []string{"1", "2"} {
		put(t, dir, "same.txt", text, "other.csv", "x")
		assert.Equal(t, []string{text}, jobtest.Must(run()))
		assert.Equal(t, []string{"other.csv"}, names(t, dir))
	}
}

func TestInOrderRemembersOnlyTheLastBatch(t *testing.T) {
	dir, checkpoint, run := watching(t, stream.Folder{InOrder: true, MaxFiles: 1})
	put(t, dir, "first", "1", "second", "2")
	assert.Equal(t, []string{"1", "2"}, jobtest.Must(run()))
	put(t, dir, "late", "x", "third", "3")
	assert.Equal(t, []string{"3"}, jobtest.Must(run()))
	assert.NotRegexp(t, "first|second", contents(t, checkpoint)["checkpoint.json"])
}

// A racing folder gets two files just after its first day has been listed.
type racing struct{ fstest.MapFS }

func (r racing) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := r.MapFS.ReadDir(name)
	if name == "in/day1" {
		r.MapFS["in/day1/099"], r.MapFS["in/day2/000"] = &fstest.MapFile{Data: []byte("99")}, &fstest.MapFile{Data: []byte("100")}
	}
	return entries, err
}

func TestInOrderMissesNothingThatArrivesDuringAListing(t *testing.T) {
	var lines []string
	files := racing{fstest.MapFS{"in/day1/098": {Data: []byte("98")}, "in/day2": {Mode: fs.ModeDir}}}
	require.NoError(t, drain(t, rdd.NewSession(rdd.WithFS(files)), at(t.TempDir()), func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
		in := stream.Watch(s, "in", stream.Folder{Path: "in", InOrder: true}, rdd.ReadLines)
		return func(*stream.Batch) error { lines = append(lines, collect(in.Rows())...); return nil }
	}))
	assert.Equal(t, []string{"98", "99", "100"}, lines)
}

// backdate gives a file a time of its own, however coarse the clock is.
func backdate(t *testing.T, dir, name string, seconds int64) {
	require.NoError(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Unix(seconds, 0)))
}

func TestAChangeOfTheSameSizeIsToldFromACopy(t *testing.T) {
	dir, _, run := watching(t, stream.Folder{})
	put(t, dir, "a", "1")
	assert.Equal(t, []string{"1"}, jobtest.Must(run()))
	backdate(t, dir, "a", 1e9)
	assert.Empty(t, jobtest.Must(run()))
	put(t, dir, "a", "2")
	assert.ErrorContains(t, jobtest.ErrorOf(run()), "a has changed since it was read; move it out of the folder")

	backdate(t, dir, "a", 1e9)
	assert.ErrorContains(t, drain(t, nil, at(t.TempDir()), func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
		stream.Watch(s, "in", stream.Folder{Path: dir, Remove: true}, rdd.ReadLines)
		return func(*stream.Batch) error { put(t, dir, "a", "3"); return nil }
	}), "a has changed since it was read")
	assert.Equal(t, map[string]string{"a": "3"}, contents(t, dir))
}

func TestAFileThatIsMovedIsNotReadAgain(t *testing.T) {
	dir, _, run := watching(t, stream.Folder{})
	put(t, dir, "a", "a", "b", "b", "c", "c", "d", "d", "done/.keep", "", "_done/.keep", "")
	backdate(t, dir, "c", 1e9)
	backdate(t, dir, "d", 1e9)
	assert.Equal(t, []string{"a b c d"}, jobtest.Must(run()))
	for from, to := range map[string]string{"a": "done/a", "b": "_done/b", "c": "_done/c", "d": "_done/d"} {
		require.NoError(t, os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)))
	}
	put(t, dir, "next/c", "c", "next/d", "e") // new files: one has another time, and one other rows
	backdate(t, dir, "next/d", 1e9)
	assert.Equal(t, []string{"c e"}, jobtest.Must(run()))
	assert.Empty(t, jobtest.Must(run()))
}

func TestAFailedBatchIsReplayedAndCanBeMended(t *testing.T) {
	t.Chdir(t.TempDir())
	var batches []stream.Batch
	run := func(after error) error {
		return drain(t, nil, at("checkpoint"), func(c *rdd.Ctx, s *stream.Stream) batchFunc {
			in := stream.Watch(s, "in", stream.Folder{Path: "in"}, func(c *rdd.Ctx, path string) rdd.Dataset[count] { return csvio.Read[count](c, path) })
			out, prices := stream.NewOutput(s, "out", "out"), indexed.From(rdd.Parallelize(c, []count{{Key: "a", Value: 10}}), nil)
			return func(b *stream.Batch) error {
				batches = append(batches, *b)
				costs := rdd.MapValues(indexed.Join(in.Rows(), prices), func(j rdd.Joined[int, int]) int { return j.Left * j.Right })
				return errors.Join(stream.Save(out, costs, csvio.Save, csvio.With("header", "false")), after)
			}
		})
	}
	const saved = "batch=0000000000/part-00000-rddc.csv"
	put(t, "in", "1.csv", "key,value\na,1\n", "2.csv", "key,value\na,two\n")
	assert.ErrorContains(t, run(nil), `2.csv:2: column "value"`)
	require.NoError(t, os.Remove("in/2.csv"))
	assert.ErrorContains(t, run(nil), "2.csv is gone, and an unfinished batch needs it")

	put(t, "in", "2.csv", "key,value\na,2\n", "0.csv", "key,value\nunknown,3\n")
	assert.ErrorContains(t, run(errors.New("after saving")), "batch 0: after saving")
	assert.Equal(t, "a,10\na,20\n", contents(t, "out")[saved])
	put(t, "in", "2.csv", "key,value\na,3\n")
	assert.ErrorContains(t, run(errors.New("after saving")), "batch 0: after saving")
	assert.Equal(t, "a,10\na,30\n", contents(t, "out")[saved], "mended to the same size")
	put(t, "in", "2.csv", "")
	require.NoError(t, run(nil))
	assert.Equal(t, "a,10\n", contents(t, "out")[saved])
	assert.Equal(t, []string{"_rddc-stream", saved}, names(t, "out"), "batch 1 has no rows")

	require.Len(t, batches, 5)
	for i, b := range batches {
		assert.Equal(t, []any{int64(i / 4), i > 0 && i < 4, i < 4}, []any{b.Number, b.Replayed, b.Time.Equal(batches[0].Time)})
	}
}

type releasing struct {
	ticks
	log *[]string
}

func (r releasing) Release(_ context.Context, shard string, next int64) error {
	*r.log = append(*r.log, fmt.Sprint(shard, next))
	return nil
}

func TestFollow(t *testing.T) {
	dir := t.TempDir()
	run := func(limit int64, shards ...stream.Range) (log []string, err error) {
		err = drain(t, nil, at(dir), func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
			in := stream.Follow(s, "in", releasing{shards, &log}, limit)
			return func(*stream.Batch) error {
				rows := collect(in.Rows())
				log = append(log, fmt.Sprint(len(rows), rows[:min(len(rows), 5)]))
				return nil
			}
		})
		return log, err
	}
	a, b := func(from, to int64) stream.Range { return stream.Range{Shard: "a", From: from, To: to} }, stream.Range{Shard: "b", From: 100, To: 101}
	assert.Equal(t, []string{"4 [10 11 12 100]", "a13", "b101", "2 [13 14]", "a15"}, jobtest.Must(run(4, b, a(10, 15))))
	assert.ErrorContains(t, jobtest.ErrorOf(run(4, a(16, 20))), `shard "a" now begins at offset 16, so those from 15 were lost`)
	assert.ErrorContains(t, jobtest.ErrorOf(run(4, a(0, 3))), "it is not the same log")
	assert.ErrorContains(t, jobtest.ErrorOf(run(4, b, b)), `shard "b" twice`)
	assert.Equal(t, []string{"a15", "b101", "50000 [15 16 17 18 19]", "a50015"}, jobtest.Must(run(0, a(15, 50015))))
	assert.Equal(t, []string{"a50015", "b101"}, jobtest.Must(run(0, b)), "a shard that was away keeps its position")
}

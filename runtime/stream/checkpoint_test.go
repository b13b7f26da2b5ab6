package stream_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/stream"
)

// version1 has a checkpoint with a part of each kind. Batches 0 and 1 have read a.txt and
// b.txt, and batch 2 has saved its output but not ended. Never write it anew: it stands for
// the checkpoints that users have.
const version1 = "testdata/version1"

func inCopyOfVersion1(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(version1)))
	t.Chdir(dir)
}

type sighting struct {
	Count int
	Last  time.Time
	ticks []int64
}

type seen struct {
	State  []rdd.Pair[string, sighting]
	Closed []stream.Window[string, int]
	Recent []string
}

// everyPart is the job of version1. It shows each batch's results to end.
func everyPart(end func(*stream.Batch, seen) error) func(*rdd.Ctx, *stream.Stream) batchFunc {
	return func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
		in, offsets := stream.Watch(s, "in", stream.Folder{Path: "in", MaxFiles: 1}, rdd.ReadLines), stream.Follow(s, "ticks", upTo(3), 1)
		state := stream.NewState[string, sighting](s, "state", stream.StateOptions{Expiry: 2 * time.Second, EventTime: true})
		windows := stream.NewWindows[string, int](s, "windows", stream.WindowOptions{Length: 2 * time.Second, Slide: time.Second})
		recent, out := stream.NewRecent[string](s, "recent", stream.Span{Batches: 2}), stream.NewOutput(s, "out", "out")
		return func(b *stream.Batch) error {
			now, ticks := time.Unix(b.Number, 0).UTC(), collect(offsets.Rows())
			ones := rdd.Map(in.Rows(), func(word string) count { return rdd.KV(word, 1) })
			state.Advance(now)
			stream.UpdateStateByKey(state, ones, func(word string, old rdd.Null[sighting], n int) rdd.Null[sighting] {
				return rdd.Null[sighting]{V: sighting{old.V.Count + n, now, append(old.V.ticks, ticks...)}, Valid: word != "gone" || !old.Valid}
			})
			closed := stream.ReduceByWindow(windows, rdd.Map(in.Rows(), func(string) event { return event{Key: "all", Time: now, Value: 1} }), sum)
			if err := stream.Save(out, ones, csvio.Save); err != nil {
				return err
			}
			return end(b, seen{collect(state.Rows()), collect(closed), collect(recent.Slide(in.Rows()))})
		}
	}
}

func TestVersion1IsRead(t *testing.T) {
	inCopyOfVersion1(t)
	before, batches := contents(t, "out"), 0
	require.NoError(t, drain(t, nil, at("checkpoint"), everyPart(func(b *stream.Batch, got seen) error {
		second := func(n int64) time.Time { return time.Unix(n, 0).UTC() }
		assert.Equal(t, []any{int64(2), true}, []any{b.Number, b.Replayed})
		assert.ElementsMatch(t, []rdd.Pair[string, sighting]{
			rdd.KV("always", sighting{3, second(2), []int64{0, 1, 2}}), rdd.KV("second", sighting{1, second(1), []int64{1}}),
		}, got.State)
		assert.Equal(t, []stream.Window[string, int]{{Start: second(0), End: second(2), Key: "all", Value: 6}}, got.Closed)
		assert.Equal(t, []string{"always", "gone", "second", "always"}, got.Recent)
		batches++
		return nil
	})))
	assert.Equal(t, 1, batches)
	assert.Equal(t, before, contents(t, "out"))
}

func noBatch(t *testing.T) func(*rdd.Ctx, *stream.Stream) batchFunc {
	return everyPart(func(*stream.Batch, seen) error { t.Error("a batch ran"); return nil })
}

func TestAnotherJobIsRefusedWithAllReasons(t *testing.T) {
	inCopyOfVersion1(t)
	other := func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
		stream.Watch(s, "in", stream.Folder{Path: "./in/"}, rdd.ReadLines)
		stream.NewState[string, int](s, "state", stream.StateOptions{})
		stream.NewWindows[string, int](s, "windows", stream.WindowOptions{Length: time.Minute})
		stream.NewRecent[string](s, "renamed", stream.Span{Batches: 2})
		stream.Follow(s, "ticks", upTo(3), 1)
		stream.NewOutput(s, "out", "elsewhere")
		return func(*stream.Batch) error { return nil }
	}
	before := contents(t, ".")
	assert.EqualError(t, drain(t, nil, at("checkpoint"), other), `checkpoint checkpoint: it does not fit the job, and is left as it was:
  "state": the job has a state from string to int64, and the checkpoint a state from string to struct{Count int64; Last binary(Time); ticks []int64} that expires by event time
  "windows": the job has windows of 1m0s every 1m0s from string to []struct{Start int64; Value int64}, and the checkpoint windows of 2s every 1s from string to []struct{Start int64; Value int64}
  "renamed": the job has recent rows of string, and the checkpoint nothing
  "out": the job has an output to "elsewhere", and the checkpoint an output to "out"
  "recent": the job has nothing, and the checkpoint recent rows of string
use a new folder, or name those parts in StartAfresh`)
	assert.Equal(t, before, contents(t, "."))

	require.NoError(t, drain(t, nil, stream.Options{Checkpoint: "checkpoint", StartAfresh: []string{"state", "windows", "renamed", "out", "recent"}}, other))
	assert.Equal(t, []string{"checkpoint.json"}, names(t, "checkpoint"))
	require.NoError(t, drain(t, nil, at("checkpoint"), other))
}

func TestDamageIsRefused(t *testing.T) {
	inCopyOfVersion1(t)
	refused := func(name, text, want string) {
		old := contents(t, ".")[name]
		if put(t, ".", name, text); text == "" {
			require.NoError(t, os.Remove(name))
		}
		before := contents(t, ".")
		assert.ErrorContains(t, drain(t, nil, at("checkpoint"), noBatch(t)), want, name)
		assert.Equal(t, before, contents(t, "."))
		put(t, ".", name, old)
	}
	const name = "checkpoint/checkpoint.json"
	manifest := contents(t, ".")[name]
	refused(name, strings.Replace(manifest, `"format":1`, `"format":2`, 1), "it has format 2, and this release of rddc reads up to 1")
	refused(name, strings.Replace(manifest, `"batch":2`, `"batch":3`, 1), "checkpoint.json is damaged")
	refused(name, manifest[:100], "checkpoint.json is damaged")
	refused(name, "", "but no checkpoint.json")
	refused("out/_rddc-stream", "another", "which was not written with this checkpoint")
	for file, text := range contents(t, "checkpoint") {
		if strings.Contains(manifest, file) {
			refused("checkpoint/"+file, "\xfe"+text[1:], file+" is damaged")
			refused("checkpoint/"+file, "", file)
		}
	}
}

func TestACheckpointOlderThanItsOutputIsRefused(t *testing.T) {
	inCopyOfVersion1(t)
	job := everyPart(func(*stream.Batch, seen) error { return nil })
	for _, batch := range []string{"3", "3", "7"} { // first while batch 2 has begun, and then after it
		path := "out/batch=000000000" + batch
		put(t, path, "part-00000-rddc.csv", "x")
		before := contents(t, ".")
		assert.ErrorContains(t, drain(t, nil, at("checkpoint"), noBatch(t)), batch+" is there already, so the checkpoint is older than the output")
		assert.Equal(t, before, contents(t, "."))
		require.NoError(t, os.Remove(path+"/part-00000-rddc.csv"))
		require.NoError(t, drain(t, nil, at("checkpoint"), job), "an empty folder is no batch")
	}
}

func TestAChangeFromOutsideStopsTheStream(t *testing.T) {
	inCopyOfVersion1(t)
	assert.ErrorContains(t, drain(t, nil, at("checkpoint"), everyPart(func(*stream.Batch, seen) error {
		put(t, "checkpoint", "checkpoint.json", "theirs")
		return nil
	})), "another process has changed it")
	assert.Equal(t, "theirs", contents(t, "checkpoint")["checkpoint.json"])
}

func TestBadDeclarations(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, declare := range map[string]func(*stream.Stream){
		"another part of that name": func(s *stream.Stream) { stream.NewOutput(s, "a", "x"); stream.NewOutput(s, "a", "y") },
		"x lies in x":               func(s *stream.Stream) { stream.NewOutput(s, "a", "x"); stream.NewOutput(s, "b", "x") },
		"checkpoint lies in .":      func(s *stream.Stream) { stream.Watch(s, "a", stream.Folder{Path: "."}, rdd.ReadLines) },
		"give a Pattern":            func(s *stream.Stream) { stream.Watch(s, "a", stream.Folder{Path: "*.csv"}, rdd.ReadLines) },
		"is not plain data":         func(s *stream.Stream) { stream.NewRecent[any](s, "a", stream.Span{Batches: 1}) },
		"its Span needs":            func(s *stream.Stream) { stream.NewRecent[string](s, "a", stream.Span{}) },
		"EventTime needs an Expiry": func(s *stream.Stream) { stream.NewState[string, int](s, "a", stream.StateOptions{EventTime: true}) },
		"its Length from 1 to":      func(s *stream.Stream) { stream.NewWindows[string, int](s, "a", stream.WindowOptions{}) },
		"Rows is for the function":  func(s *stream.Stream) { stream.Follow(s, "a", upTo(1), 0).Rows() },
	} {
		assert.ErrorContains(t, drain(t, nil, at("checkpoint"), func(_ *rdd.Ctx, s *stream.Stream) batchFunc { declare(s); return nil }), want)
	}
	assert.ErrorContains(t, drain(t, nil, at(""), noBatch(t)), "needs a folder for its Checkpoint")
	assert.Empty(t, jobtest.Must(filepath.Glob("*")))
}

func TestACancelledBatchHasNotHappened(t *testing.T) {
	inCopyOfVersion1(t)
	ctx, cancel := context.WithCancel(t.Context())
	driver := func(c *rdd.Ctx, _ int) (int, error) {
		s := stream.New(c, at("checkpoint"))
		return 0, s.Run(everyPart(func(*stream.Batch, seen) error { cancel(); return nil })(c, s))
	}
	job, before := rdd.NewJob(driver), contents(t, "checkpoint")["checkpoint.json"]
	job.Bind(driver, nil)
	assert.ErrorIs(t, jobtest.ErrorOf(job.Run(ctx, nil, 0)), context.Canceled)
	assert.Equal(t, before, contents(t, "checkpoint")["checkpoint.json"])
}

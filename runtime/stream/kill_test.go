package stream_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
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

const (
	childVariable = "RDDC_STREAM_TEST_CHILD"
	inputFiles    = 60
)

// TestChild is the process that the tests below start. It prints the number of each batch
// that it begins. In the batch that the variable names, it waits for its input to end.
func TestChild(t *testing.T) {
	last := os.Getenv(childVariable)
	if last == "" {
		t.Skip("other tests run this as a process")
	}
	require.NoError(t, drain(t, nil, at("checkpoint"), func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
		in := stream.Watch(s, "in", stream.Folder{Path: "in", MaxFiles: 1, Remove: true}, rdd.ReadLines)
		offsets := stream.Follow(s, "ticks", upTo(3*inputFiles), 3)
		state := stream.NewState[string, int](s, "state", stream.StateOptions{Expiry: 3 * time.Second, EventTime: true, Partitions: 2})
		windows := stream.NewWindows[string, int](s, "windows", stream.WindowOptions{Length: 6 * time.Second, Slide: 2 * time.Second, Partitions: 2})
		recent := stream.NewRecent[int64](s, "recent", stream.Span{Batches: 4})
		totals, others := stream.NewOutput(s, "totals", "out/totals"), stream.NewOutput(s, "others", "out/others")
		return func(b *stream.Batch) error {
			if fmt.Println(b.Number); fmt.Sprint(b.Number) == last {
				return errors.Join(jobtest.ErrorOf(io.ReadAll(os.Stdin)), errors.New("let go"))
			}
			now, ones := time.Unix(b.Number, 0), rdd.Map(in.Rows(), func(word string) count { return rdd.KV(word, 1) })
			state.Advance(now)
			changes := stream.UpdateStateByKey(state, ones, add)
			closed := stream.ReduceByWindow(windows, rdd.Map(in.Rows(), func(word string) event { return event{Key: word[:1], Time: now, Value: 1} }), sum)
			return errors.Join(stream.Save(totals, state.Rows(), csvio.Save), stream.Save(others, changes.Expired.Union(
				rdd.Map(closed, func(w stream.Window[string, int]) count { return rdd.KV(fmt.Sprint(w.Key, w.End), w.Value) }),
				rdd.Map(recent.Slide(offsets.Rows()), func(i int64) count { return rdd.KV("tick", int(i)) })), csvio.Save))
		}
	}))
}

func newChildFolder(t *testing.T) string {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	for i := range inputFiles {
		var words strings.Builder
		for range 200 {
			fmt.Fprintln(&words, random.IntN(300))
		}
		put(t, dir, fmt.Sprintf("in/%03d", i), words.String())
	}
	require.NoError(t, os.Mkdir(filepath.Join(dir, "out"), 0o777)) // the first kill may come before any output
	return dir
}

func child(t *testing.T, dir, last string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), jobtest.Must(os.Executable()), "-test.run=^TestChild$")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), childVariable+"="+last, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// published returns what readers of the outputs find.
func published(t *testing.T, dir string) map[string]string {
	files := contents(t, filepath.Join(dir, "out"))
	for name := range files {
		if strings.Contains(name, "/.") || strings.Contains(name, "/_") {
			delete(files, name)
		}
	}
	return files
}

func TestKilledFiftyTimes(t *testing.T) {
	calm, start := newChildFolder(t), time.Now()
	output, err := child(t, calm, "none").CombinedOutput()
	require.NoError(t, err, "%s", output)
	batchTime, want := time.Since(start)/inputFiles, published(t, calm)
	require.Len(t, want, 2*inputFiles)

	// The moments are spread over a process's start and its first two batches. It may end
	// only the batches that it is allowed, so the input lasts at any pace.
	dir, random, reached := newChildFolder(t), rand.New(rand.NewPCG(5, 6)), 0
	for kills := range 50 {
		cmd := child(t, dir, strconv.Itoa(kills+5))
		_, lines := jobtest.Must(cmd.StdinPipe()), bufio.NewScanner(jobtest.Must(cmd.StdoutPipe()))
		require.NoError(t, cmd.Start())
		delay, kill := time.Duration(random.Int64N(int64(2*batchTime))), func() { _ = cmd.Process.Kill() }
		if kills%5 == 0 {
			time.AfterFunc(delay, kill)
		}
		for lines.Scan() {
			reached, err = strconv.Atoi(lines.Text())
			require.NoError(t, err, "the process printed %q", lines.Text())
			time.AfterFunc(delay, kill)
		}
		require.Error(t, cmd.Wait())
		for name, text := range published(t, dir) {
			require.Equal(t, want[name], text, "%s after %d kills", name, kills)
		}
	}
	t.Logf("the killed processes came to batch %d, at %v a batch", reached, batchTime)
	output, err = child(t, dir, "none").CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, want, published(t, dir))
	assert.Empty(t, names(t, filepath.Join(dir, "in")))
	assert.Len(t, names(t, filepath.Join(dir, "checkpoint")), len(names(t, filepath.Join(calm, "checkpoint"))))
}

func TestTwoProcessesOnOneCheckpoint(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "in/a", "1")
	first := child(t, dir, "0")
	input, lines := jobtest.Must(first.StdinPipe()), bufio.NewScanner(jobtest.Must(first.StdoutPipe()))
	require.NoError(t, first.Start())
	require.True(t, lines.Scan())
	before := contents(t, dir)
	output, err := child(t, dir, "0").CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(output), "checkpoint checkpoint: another stream is using it")
	assert.Equal(t, before, contents(t, dir))
	require.NoError(t, input.Close())
	assert.Error(t, first.Wait())
}

package store

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const loaderVariable = "RDDC_TEST_LOADER"

// TestMain makes the binary another job if the variable names a fixture. That job stops
// in the middle of its load until its input ends.
func TestMain(m *testing.M) {
	dir := os.Getenv(loaderVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	_, err := fixture(dir).open(context.Background(), func() {
		fmt.Println("loading")
		_, _ = io.Copy(io.Discard, os.Stdin)
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// startLoader returns a process that is in the middle of its load.
func (f fixture) startLoader(t *testing.T) (loader *exec.Cmd, resume func() error) {
	loader = exec.CommandContext(t.Context(), os.Args[0])
	loader.Env, loader.Stderr = append(loader.Environ(), loaderVariable+"="+string(f)), os.Stderr
	in, err := loader.StdinPipe()
	require.NoError(t, err)
	out, err := loader.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, loader.Start())
	_, err = bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return loader, in.Close
}

// onNotice is a writer that calls itself.
type onNotice func() error

func (f onNotice) Write(text []byte) (int, error) { return len(text), f() }

// openBehind opens the table, calls waiting once it has had to wait, and reports
// whether it then loaded the table itself.
func (f fixture) openBehind(t *testing.T, waiting func() error) (loaded bool) {
	dir := f.dir()
	dir.Notice = onNotice(waiting)
	cached, err := Open(t.Context(), dir, f.lineage(numbers, func() { loaded = true }))
	require.NoError(t, err)
	assert.EqualValues(t, 6, sum(t, cached))
	return loaded
}

func TestSecondJobWaitsForTheFirst(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	loader, resume := f.startLoader(t)
	f.dir().Trim() // must leave its unfinished file
	assert.False(t, f.openBehind(t, resume))
	require.NoError(t, loader.Wait())
	f.requireSum(t, 6, false)
}

func TestWaitingJobTakesOverFromAKilledOne(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	loader, _ := f.startLoader(t)
	assert.True(t, f.openBehind(t, loader.Process.Kill))
	require.Error(t, loader.Wait())
	f.requireSum(t, 6, false)
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	f := newFixture(t)
	loader, resume := f.startLoader(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.open(ctx, nil)
	assert.ErrorIs(t, err, context.Canceled)
	require.NoError(t, resume())
	require.NoError(t, loader.Wait())
}

func TestKilledLoadIsClearedByTheLoadOfAnyTable(t *testing.T) {
	f := newFixture(t)
	loader, _ := f.startLoader(t)
	require.NoError(t, loader.Process.Kill())
	require.Error(t, loader.Wait())
	litter := f.cacheFiles(t)
	require.NotEmpty(t, litter)

	other := *numbers
	other.Name = "other"
	cached, err := Open(t.Context(), f.dir(), f.lineage(&other, func() {}))
	require.NoError(t, err)
	assert.EqualValues(t, 6, sum(t, cached))
	for _, path := range litter {
		assert.NoFileExists(t, path)
	}
}

func TestGoroutinesLoadOnce(t *testing.T) {
	f := newFixture(t)
	var loads atomic.Int32
	var jobs sync.WaitGroup
	for range 8 {
		jobs.Go(func() {
			cached, err := f.open(t.Context(), func() { loads.Add(1) })
			if assert.NoError(t, err) {
				assert.EqualValues(t, 6, sum(t, cached))
			}
		})
	}
	jobs.Wait()
	assert.EqualValues(t, 1, loads.Load())
}

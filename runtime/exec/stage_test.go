package exec

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/table"
)

// A faultySource has the same batches in each partition: one for each call to fault
// that returns nil, up to a number.
type faultySource struct {
	partitions, batches int
	fault               func(partition, batch int) error
	open                atomic.Int32
}

func (s *faultySource) Partitions() int     { return s.partitions }
func (s *faultySource) EstimateRows() int64 { return 0 }

func (s *faultySource) Read(partition int, _ []int) (table.Reader, error) {
	s.open.Add(1)
	return &faultyReader{source: s, partition: partition}, nil
}

type faultyReader struct {
	source           *faultySource
	partition, batch int
}

func (r *faultyReader) Next() (*column.Batch, error) {
	if r.batch++; r.batch > r.source.batches {
		return nil, nil
	}
	return &column.Batch{Rows: 1}, r.source.fault(r.partition, r.batch)
}

func (r *faultyReader) Close() error {
	r.source.open.Add(-1)
	return nil
}

// scan returns a row for each of the source's, and checks that all readers were closed.
func (s *faultySource) scan(ctx context.Context, t *testing.T, limit int64) ([]row, error) {
	declared := new(table.Table)
	engine := &Engine{Scheduler: dag.NewScheduler(2), Bindings: []Binding{{declared, s}}}
	defer func() { assert.Zero(t, s.open.Load()) }()
	return collect(engine.NewRun(ctx), func(run *Run) Rows[row] {
		return NewSorted(Order[row]{Limit: limit}, NewStage("scan", run.Scan(declared), func(t *Task) {
			w := NewWriter[row](t)
			for t.Scan().Next() {
				w.Rows = append(w.Rows, row{})
			}
		})).Rows
	})
}

func TestScanRetriesOnlyWhatMayPass(t *testing.T) {
	for errno, retried := range map[syscall.Errno]bool{syscall.EIO: true, syscall.ESTALE: true, syscall.EACCES: false} {
		var failed atomic.Bool
		source := &faultySource{partitions: 3, batches: 4, fault: func(partition, batch int) error {
			if partition == 1 && batch == 3 && !failed.Swap(true) {
				return &fs.PathError{Op: "read", Path: "t.csv", Err: errno}
			}
			return nil
		}}
		if rows, err := source.scan(t.Context(), t, NoLimit); retried {
			require.NoError(t, err)
			assert.Len(t, rows, 12, "the failed attempt's rows must not count")
		} else {
			assert.ErrorIs(t, err, errno)
		}
	}
}

func TestCancellationEndsAnEndlessScan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		source := &faultySource{partitions: 8, batches: NoLimit, fault: func(_, batch int) error {
			if batch == 100 {
				cancel()
			}
			return nil
		}}
		_, err := source.scan(ctx, t, NoLimit)
		assert.ErrorIs(t, err, context.Canceled)
	})
}

func TestLimitIgnoresPartitionsThatItDoesNotNeed(t *testing.T) {
	source := &faultySource{partitions: 100, batches: 2, fault: func(partition, _ int) error {
		if partition >= 2 {
			return fmt.Errorf("bad data in %d", partition)
		}
		return nil
	}}
	rows, err := source.scan(t.Context(), t, 4)
	require.NoError(t, err)
	assert.Len(t, rows, 4)
	_, err = source.scan(t.Context(), t, 5)
	assert.EqualError(t, err, "bad data in 2")
}

func TestBlame(t *testing.T) {
	for want, fail := range map[string]func(){
		"q.sql:1: overflow": func() { fn.Fail("overflow") },
		"q.sql:1: .*: panic in stage1, partition 0: oops": func() { panic("oops") },
		"q.sql:1: " + hash.FullError{}.Error():            func() { panic(hash.FullError{}) },
		"t.csv:2: bad":                                    func() { dag.Abort(fmt.Errorf("t.csv:2: bad")) },
	} {
		_, err := collect((&Engine{Scheduler: dag.NewScheduler(1)}).NewRun(t.Context()), func(*Run) Rows[row] {
			return NewRows[row](NewStage("stage1", Once(), func(*Task) { fail() }))
		})
		assert.Regexp(t, "^"+want+"$", Blame("q.sql:1", err).Error())
	}
}

func TestKeptStringsNeverChange(t *testing.T) {
	var task Task
	var buffer column.Strings
	var want, kept []string
	for i, n := range []int{0, 1, 255, 1, 0, 300_000, 5, 70_000} {
		want = append(want, strings.Repeat(fmt.Sprint(i), n))
		buffer.Reset()
		buffer.Append(want[i])
		kept = append(kept, task.Keep(buffer.At(0)))
	}
	assert.True(t, slices.Equal(want, kept))
}

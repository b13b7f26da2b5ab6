package stream_test

import (
	"context"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream"
)

type count = rdd.Pair[string, int]

func add(_ string, total rdd.Null[int], n int) rdd.Null[int] { return rdd.Some(total.V + n) }

// ticks is a Source whose rows are its offsets. With a limit of 1 it gives so many batches.
type ticks []stream.Range

func upTo(n int) ticks { return ticks{{To: int64(n)}} }

func (s ticks) Available(context.Context) ([]stream.Range, error) { return s, nil }

func (ticks) Read(_ context.Context, r stream.Range) iter.Seq2[int64, error] {
	return func(yield func(int64, error) bool) {
		for i := r.From; i < r.To && yield(i, nil); i++ {
		}
	}
}

type batchFunc = func(*stream.Batch) error

// drain declares a stream and runs it until it is idle, as one process would.
func drain(t *testing.T, session *rdd.Session, options stream.Options, declare func(*rdd.Ctx, *stream.Stream) batchFunc) (err error) {
	options.UntilIdle = true
	jobtest.Run(t, session, func(c *rdd.Ctx) {
		s := stream.New(c, options)
		err = s.Run(declare(c, s))
	})
	return err
}

func at(checkpoint string) stream.Options { return stream.Options{Checkpoint: checkpoint} }

func collect[T any](d rdd.Dataset[T]) []T { return jobtest.Must(d.Collect()) }

// put writes files, given as names and texts in turn, each as a whole.
func put(t *testing.T, folder string, files ...string) {
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(folder, file[0])
		hidden := filepath.Join(filepath.Dir(path), ".new")
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(hidden, []byte(file[1]), 0o666))
		require.NoError(t, os.Rename(hidden, path))
	}
}

// contents returns the text of each file below a folder.
func contents(t *testing.T, folder string) map[string]string {
	texts, fsys := map[string]string{}, os.DirFS(folder)
	require.NoError(t, fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(fsys, name)
		texts[name] = string(text)
		return err
	}))
	return texts
}

func names(t *testing.T, folder string) []string {
	return slices.Sorted(maps.Keys(contents(t, folder)))
}

package stream

import (
	"fmt"
	"slices"
	"time"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
	"github.com/rddc/rddc/runtime/stream/internal/codec"
)

// A Span is how far back a Recent goes: so many batches, the present one included, or those
// whose Time is less than so long ago. If it has both, a batch must be within both.
type Span struct {
	Batches  int
	Duration time.Duration
}

// A Recent is a window that slides with each batch, and keeps the rows themselves, so that
// any operator or query can read it.
type Recent[T any] struct {
	s     *Stream
	span  Span
	codec codec.Codec[T]

	slices []slice
	cached []rdd.Dataset[T] // for each slice
}

// A slice is the rows that one batch added.
type slice struct {
	Batch int64             `json:"batch"`
	Time  int64             `json:"time"`
	Files []checkpoint.File `json:"files"`
}

// NewRecent declares a window of rows. Its span may differ from one run to the next.
func NewRecent[T any](s *Stream, name string, span Span) *Recent[T] {
	rows, problem := codec.For[T]()
	r := &Recent[T]{s: s, span: span, codec: rows}
	s.declare(r, name, fmt.Sprintf("recent rows of %s", rows), problem,
		need(span.Batches >= 0 && span.Duration >= 0 && span != Span{}, "its Span needs positive Batches or a positive Duration"))
	return r
}

func (r *Recent[T]) record() any { return &r.slices }

func (r *Recent[T]) files() (files []checkpoint.File) {
	for _, s := range r.slices {
		files = append(files, s.Files...)
	}
	return files
}

func (r *Recent[T]) due() int64 {
	if len(r.slices) == 0 || r.span.Duration == 0 {
		return never
	}
	return r.slices[0].Time + r.span.Duration.Microseconds()
}

func (r *Recent[T]) restore() error {
	for _, s := range r.slices {
		r.load(s)
	}
	_, err := union(r.s.c, r.cached).Count()
	return err
}

// load reads even new rows from their files, so that a restart changes nothing about them.
func (r *Recent[T]) load(s slice) {
	as := r.codec
	r.cached = append(r.cached, decoded(r.s, s.Files, func(d *codec.Decoder, row *T) { as.Get(d, row) }).Cache())
}

// Slide adds rows to the window, drops those that are too old, and returns all that are in
// it, the oldest first. The result is for the present batch. If Slide fails, so do the
// dataset that it returns, and the batch.
func (r *Recent[T]) Slide(rows rdd.Dataset[T]) rdd.Dataset[T] {
	if err := r.s.inBatch("Slide"); err != nil {
		return rdd.Failed[T](r.s.c, err)
	}
	files, err := r.s.write(encoded(rows, r.codec))
	if r.s.fail(err) != nil {
		return rdd.Failed[T](r.s.c, err)
	}
	now := slice{r.s.batch.Number, r.s.batch.Time.UnixMicro(), files}
	for len(r.slices) > 0 && (r.due() <= now.Time || r.span.Batches > 0 && now.Batch-r.slices[0].Batch >= int64(r.span.Batches)) {
		r.cached[0].Uncache()
		r.slices, r.cached = slices.Delete(r.slices, 0, 1), slices.Delete(r.cached, 0, 1)
	}
	if len(files) > 0 {
		r.slices = append(r.slices, now)
		r.load(now)
	}
	bytes, _ := checkpoint.Total(r.files())
	return coalesced(union(r.s.c, r.cached), bytes)
}

func encoded[T any](rows rdd.Dataset[T], as codec.Codec[T]) chunks {
	in := rdd.Narrow(rows)
	return rdd.Define(rows.Ctx(), rdd.Definition[checkpoint.Chunk]{
		Name:         "stream.Slide",
		Dependencies: []rdd.Dependency{in},
		Compute: func(t *rdd.Task, emit func([]checkpoint.Chunk) bool) error {
			var c chunker
			for batch := range in.Batches(t, t.Partition()) {
				for i := range batch {
					as.Put(&c.Encoder, &batch[i])
					c.endRow()
				}
			}
			emit(c.finish())
			return c.Err
		},
	})
}

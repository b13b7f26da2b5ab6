package s3

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sort"
	"sync"

	"github.com/rddc/rddc/runtime/storage"
)

const (
	gapBytes    = 512 << 10 // are quicker to fetch for nothing than to make another request
	blockBytes  = 4 << 20   // the most that a request asks for
	blocksAhead = 3
	maxBlocks   = 16 // that a reader holds
)

// A reader cuts the ranges that it expects into blocks. It fetches one when it is first
// read, and with it the next few. Any other read is a request of its own.
type reader struct {
	ctx    context.Context
	cancel context.CancelFunc
	size   int64
	get    func(ctx context.Context, data []byte, offset int64) error

	mu     sync.Mutex
	blocks []*block // in the order of the file
	held   []*block // from the one that was used longest ago
}

type block struct {
	storage.Range
	fetch   *fetch // nil unless it is held
	reached bool   // a fetch has been started, even if it is no longer held
}

type fetch struct {
	done chan struct{}
	data []byte
	err  error
}

func newReader(ctx context.Context, size int64, get func(context.Context, []byte, int64) error) *reader {
	r := &reader{size: size, get: get}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r
}

// Expect does the work of storage.Expect.
func (r *reader) Expect(ranges []storage.Range) {
	var blocks []*block
	for _, next := range slices.SortedFunc(slices.Values(ranges), func(a, b storage.Range) int { return cmp.Compare(a.From, b.From) }) {
		from, to := max(next.From, 0), min(next.To, r.size)
		if n := len(blocks); n > 0 && from < to {
			last := blocks[n-1]
			if from-last.To <= gapBytes && from < last.From+blockBytes {
				last.To = max(last.To, min(to, last.From+blockBytes))
			}
			from = max(from, last.To)
		}
		for ; from < to; from += blockBytes {
			blocks = append(blocks, &block{Range: storage.Range{From: from, To: min(to, from+blockBytes)}})
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.blocks, r.held = blocks, nil
}

func (r *reader) ReadAt(p []byte, offset int64) (n int, err error) {
	for end := min(offset+int64(len(p)), r.size); offset+int64(n) < end; {
		at := offset + int64(n)
		span, f := r.find(at)
		rest := p[n : min(end, span.To)-offset]
		if f == nil {
			err = r.get(r.ctx, rest, at)
		} else if <-f.done; f.err == nil {
			copy(rest, f.data[at-span.From:])
		} else {
			err = f.err
		}
		if err != nil {
			return n, err
		}
		n += len(rest)
	}
	if n < len(p) {
		err = io.EOF
	}
	return n, err
}

// find returns the block at an offset, or else the gap there and no fetch.
func (r *reader) find(offset int64) (storage.Range, *fetch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].To > offset })
	switch {
	case i == len(r.blocks):
		return storage.Range{From: offset, To: r.size}, nil
	case r.blocks[i].From > offset:
		return storage.Range{From: offset, To: r.blocks[i].From}, nil
	}
	b := r.blocks[i]
	// Reads that take turns among more blocks than are held would fetch each again and again.
	if b.reached && b.fetch == nil {
		return b.Range, nil
	}
	r.hold(b)
	for _, next := range r.blocks[i+1 : min(len(r.blocks), i+1+blocksAhead)] {
		if !next.reached {
			r.hold(next)
		}
	}
	return b.Range, b.fetch
}

func (r *reader) hold(b *block) {
	r.held = append(slices.DeleteFunc(r.held, func(other *block) bool { return other == b }), b)
	if len(r.held) > maxBlocks {
		r.held[0].fetch, r.held = nil, r.held[1:]
	}
	if b.fetch == nil {
		f := &fetch{done: make(chan struct{}), data: make([]byte, b.To-b.From)}
		b.fetch, b.reached = f, true
		go func() {
			defer close(f.done)
			f.err = r.get(r.ctx, f.data, b.From)
		}()
	}
}

func (r *reader) Close() error {
	r.cancel()
	return nil
}

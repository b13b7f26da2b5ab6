package scratch

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/internal/wire"
	"github.com/rddc/rddc/runtime/storage"
)

// Write stores a new copy of an object. The rows of the blocks in v go to its sections,
// where they are read as they are needed, and the rest of v is its payload.
func (s *Store) Write(name string, v any) (Copy, error) { return s.write(name, v, nil) }

// WriteDigested is Write for a value that another attempt might not repeat.
func (s *Store) WriteDigested(name string, v any) (Copy, error) {
	return s.write(name, v, &digester{hash: xxh3.New()})
}

func (s *Store) write(name string, v any, d *digester) (Copy, error) {
	var blocks []*spill.Block
	var t tail
	encoder := ship.Encoder{Pack: func(pointer any) (travel.Luggage, error) {
		b, ok := pointer.(*spill.Block)
		if !ok {
			return nil, nil
		}
		if luggage, _ := Refer(b); luggage != nil {
			return luggage, nil
		}
		index := indexOf(b)
		blocks, t.Blocks = append(blocks, b), append(t.Blocks, index)
		return blockPlace{Copy{Name: name}, len(blocks) - 1, b.Like(), b.Len(), b.Bytes(b.Len()), digest(index.Starts)}, nil
	}}
	var err error
	if t.Payload, err = encoder.Append(nil, v); err != nil {
		return Copy{}, err
	}
	c := Copy{Name: name, Attempt: storage.RandomName()}
	err = s.create(s.Path(c), func(file io.Writer) error {
		w := pageWriter{to: file, page: make([]byte, 0, pageBytes), spare: make([]byte, 2*pageBytes), digester: d}
		if err := w.sections(blocks, t.Blocks); err != nil {
			return err
		}
		if t.Pages = w.pages; d != nil {
			t.Digest = d.sum(encoder.Hashed())
			c.Digest = t.Digest
		}
		end, err := new(ship.Encoder).Append(nil, &t)
		if err != nil {
			return err
		}
		n, err := file.Write(append(end, footer(name, end)...))
		c.Size = w.size + int64(n)
		return outage(err)
	})
	return c, err
}

// A block with no buckets is cut into sections of so many rows.
const sectionRows, plainSectionRows = 256, 1 << 16

func indexOf(b *spill.Block) blockIndex {
	index, step := blockIndex{Starts: b.Buckets(), Bucketed: b.Buckets() != nil}, sectionRows
	if b.Like().Shape.Plain() {
		step = plainSectionRows
	}
	for row := 0; !index.Bucketed && row < b.Len()+step; row += step {
		index.Starts = append(index.Starts, uint32(min(row, b.Len())))
	}
	index.Sizes = make([]uint32, len(index.Starts)-1)
	return index
}

// A pageWriter cuts the sections into pages.
type pageWriter struct {
	to          io.Writer
	page, spare []byte
	pages       []page
	size        int64

	digester *digester // or nil
}

func (w *pageWriter) sections(blocks []*spill.Block, indexes []blockIndex) (err error) {
	var data, spare []byte
	for s := range inOrder(indexes) {
		b, index := blocks[s.block], &indexes[s.block]
		from, to := int(index.Starts[s.number]), int(index.Starts[s.number+1])
		if from == to {
			continue
		}
		rows := b.Rows(from, to, wire.Rows{})
		if data, spare, err = encode(rows, spare); err == nil && w.digester != nil {
			err = w.digester.add(rows, data)
		}
		if err != nil {
			return err
		}
		if index.Sizes[s.number] = uint32(len(data)); len(data) > math.MaxUint32 {
			return fmt.Errorf("%d rows hold %d bytes, which is too many to send as one section", to-from, len(data))
		}
		for piece := range chunksAfter(data, len(w.page)) {
			if w.page = append(w.page, piece...); len(w.page) == pageBytes {
				if err := w.flush(); err != nil {
					return err
				}
			}
		}
	}
	return w.flush()
}

// chunksAfter cuts data at the ends of pages, the first of which has some bytes already.
func chunksAfter(data []byte, used int) iter.Seq[[]byte] {
	first := min(len(data), pageBytes-used)
	return func(yield func([]byte) bool) {
		if yield(data[:first]) {
			slices.Chunk(data[first:], pageBytes)(yield)
		}
	}
}

func (w *pageWriter) flush() error {
	if len(w.page) == 0 {
		return nil
	}
	p, stored := compress(w.page, w.size, w.spare)
	_, err := w.to.Write(stored)
	w.pages, w.size, w.page = append(w.pages, p), p.End, w.page[:0]
	return outage(err)
}

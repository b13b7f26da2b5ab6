package scratch

import (
	"context"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A blockPlace is the luggage of a block that lies in an object.
type blockPlace struct {
	Object   Copy
	Number   int
	Like     wire.Rows
	Rows     int
	Bytes    int    `travel:"unhashed"` // an estimate
	Sections uint64 // a digest of their starts
}

func digest(starts []uint32) uint64 { return xxh3.Hash(mem.Bytes(starts)) }

type storeKey struct{}

// Into returns the context in which blocks of the store can be unpacked.
func (s *Store) Into(ctx context.Context) context.Context {
	return context.WithValue(ctx, storeKey{}, s)
}

func (p blockPlace) Unpack(ctx context.Context) (any, error) {
	return spill.Elsewhere(p.Like, p.Rows, p.Bytes, &loader{p, ctx.Value(storeKey{}).(*Store).Object(p.Object), ctx}), nil
}

// Refer returns the luggage and the object of a block that lies in one, or nil.
func Refer(b *spill.Block) (travel.Luggage, *Object) {
	l, ok := b.Loader().(*loader)
	if !ok {
		return nil, nil
	}
	place := l.blockPlace
	place.Object = l.object.Copy()
	return place, l.object
}

type loader struct {
	blockPlace
	object *Object
	ctx    context.Context
}

// Load implements spill.Loader.
func (l *loader) Load(rows wire.Rows, start int) {
	if rows.Len == 0 {
		return
	}
	dag.Abort(l.object.with(func(f *file) error {
		if l.Number >= len(f.Blocks) || f.digests[l.Number] != l.Sections {
			return Diverged(l.Object.Name)
		}
		index := &f.Blocks[l.Number]
		after, _ := slices.BinarySearch(index.Starts, uint32(start+1))
		for number, done := after-1, 0; done < rows.Len; number++ {
			first, end := int(index.Starts[number]), int(index.Starts[number+1])
			n := min(end-start, rows.Len) - done
			if n == 0 {
				continue
			}
			if err := l.section(f, index, number, rows.Cut(done, done+n), start+done-first, end-first); err != nil {
				return err
			}
			done += n
		}
		return nil
	}))
}

// section fills rows with those after the first few of a section that has so many in all.
func (l *loader) section(f *file, index *blockIndex, number int, rows wire.Rows, skip, all int) error {
	at := index.offsets[number]
	if rows.Shape.Plain() {
		return f.read(rows.Bytes(), at+int64(skip)*int64(rows.Shape.Size), index.Bucketed)
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], int(index.Sizes[number]))[:index.Sizes[number]]
	if err := f.read(*buffer, at, index.Bucketed); err != nil {
		return err
	}
	var decoded wire.Rows
	switch {
	case !fitsWire(rows.Shape):
		v, _, err := ship.Decode(l.ctx, *buffer)
		if err != nil {
			return err
		}
		decoded = v.(wire.Rows)
	case rows.Len == all:
		rows.Clear()
		wire.Decode(rows, *buffer, nil)
		return nil
	default:
		decoded = rows.Make(nil, all)
		wire.Decode(decoded, *buffer, nil)
	}
	rows.Shape.Copy(rows.At, decoded.Cut(skip, all).At, rows.Len)
	return nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// encode gives rows the form that they have in a spill file, unless that would leave a part of
// them in memory. It returns spare again, which may have grown.
func encode(rows wire.Rows, spare []byte) (data, _ []byte, err error) {
	switch {
	case rows.Shape.Plain():
		return rows.Bytes(), spare, nil
	case fitsWire(rows.Shape):
		spare = wire.Append(spare[:0], rows, nil)
	default:
		spare, err = new(ship.Encoder).Append(spare[:0], rows)
	}
	return spare, spare, err
}

var fitting sync.Map // of a *shape.Shape to a bool

func fitsWire(s *shape.Shape) bool {
	fits, known := fitting.Load(s)
	if !known {
		fits, _ = fitting.LoadOrStore(s, hasNoOriginals(s, map[*shape.Shape]bool{}))
	}
	return fits.(bool)
}

func hasNoOriginals(s *shape.Shape, met map[*shape.Shape]bool) bool {
	if met[s] {
		return true
	}
	met[s] = true
	return !slices.ContainsFunc(s.References, func(r shape.Reference) bool {
		return r.Kind == shape.Opaque || r.Kind == shape.Interface || r.Elem != nil && !hasNoOriginals(r.Elem, met) ||
			r.Kind == shape.Map && !hasNoOriginals(shape.Of(r.Type.Key()), met)
	})
}

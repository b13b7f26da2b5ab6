package spill

import (
	"context"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// This file lets kept rows lie in, and go to, another process.

// A Loader fills rows from a block that lies elsewhere, from the given one on.
type Loader interface {
	Load(rows wire.Rows, start int)
}

// Elsewhere returns a block of so many rows of a type, which hold so many bytes.
func Elsewhere(like wire.Rows, rows, bytes int, from Loader) *Block {
	return &Block{rows: wire.Rows{Shape: like.Shape, Len: rows}, bytes: bytes, loader: from}
}

// Like returns no rows of the block's type.
func (b *Block) Like() wire.Rows { return b.rows.Cut(0, 0) }

// Loader returns nil unless the block is from Elsewhere.
func (b *Block) Loader() Loader { return b.loader }

// Buckets returns the starts that Keep was given.
func (b *Block) Buckets() []uint32 { return b.buckets }

// Pack implements travel.Traveller.
func (b *Block) Pack() (travel.Luggage, error) {
	return packedBlock{b.Rows(0, b.Len(), b.Like()), b.bytes}, nil
}

type packedBlock struct {
	rows  wire.Rows
	bytes int
}

func (p packedBlock) Unpack(context.Context) (any, error) { return inMemory(p.rows, p.bytes), nil }

func inMemory(rows wire.Rows, bytes int) *Block {
	b := &Block{rows: wire.Rows{Shape: rows.Shape, Len: rows.Len}, bytes: bytes}
	b.held.Store(&held{rows: rows})
	return b
}

// Pack implements travel.Traveller. Each process has a space of its own.
func (s *Space) Pack() (travel.Luggage, error) { return ownSpace{}, nil }

type ownSpace struct{}

func (ownSpace) Unpack(ctx context.Context) (any, error) { return In(ctx), nil }

// PackExtent returns the luggage of an extent, which travels as a block of bytes.
func PackExtent(e *Extent) (travel.Luggage, error) {
	if e.file == nil {
		return packedExtent{e.Size, e.block}, nil
	}
	return packedExtent{e.Size, Elsewhere(wire.RowsOf[byte](nil), e.Size, e.Size, &extentLoader{Extent: *e})}, nil
}

type packedExtent struct {
	size  int
	block *Block
}

func (p packedExtent) Unpack(context.Context) (any, error) {
	return Extent{Size: p.size, block: p.block}, nil
}

// An extentLoader reads its extent when first asked, and lets go of it after its last byte.
type extentLoader struct {
	Extent
	data []byte
}

func (l *extentLoader) Load(rows wire.Rows, start int) {
	if l.data == nil {
		var err error
		l.data, err = l.AppendTo(nil)
		dag.Abort(err)
	}
	if copy(rows.Bytes(), l.data[start:]); start+rows.Len == l.Size {
		l.data = nil
	}
}

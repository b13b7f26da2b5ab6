package spill

import (
	"github.com/rddc/rddc/runtime/internal/seal"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A Room is memory that is set aside for a sealed copy of some rows. See package seal.
type Room struct {
	rows  wire.Rows
	bytes int
	lease *Lease
}

// RoomFor returns nil if the rows are better given to Keep.
func (s *Space) RoomFor(rows wire.Rows) *Room {
	if bytes, pays := seal.Size(rows); pays && bytes > smallBlock {
		if lease := s.Lease(bytes); lease != nil {
			return &Room{rows, bytes, lease}
		}
	}
	return nil
}

// Keep is [Space.Keep] for a copy of the rows, in the given order unless that is nil.
func (r *Room) Keep(order, starts []uint32) *Block {
	b := &Block{rows: wire.Rows{Shape: r.rows.Shape, Len: r.rows.Len}, bytes: r.bytes, buckets: starts}
	b.held.Store(&held{seal.Rows(r.rows, r.bytes, order), r.lease})
	return b
}

package spill

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// An Extent is some bytes in a file, for a caller that has its own encoding.
type Extent struct {
	Size int

	file *file
	at   int64
	sum  uint64

	block *Block // instead, if it is from another process
}

// Store writes bytes to a file, whatever the budget has room for.
func (s *Space) Store(data []byte) (Extent, error) {
	f, at, err := s.reserve(len(data))
	if err == nil {
		_, err = f.WriteAt(data, at)
		err = f.explain(err)
	}
	return Extent{Size: len(data), file: f, at: at, sum: xxh3.Hash(data)}, err
}

// AppendTo reads the bytes back.
func (e Extent) AppendTo(data []byte) ([]byte, error) {
	data = slices.Grow(data, e.Size)[:len(data)+e.Size]
	read := data[len(data)-e.Size:]
	if e.block != nil {
		copy(read, Read(e.block, 0, e.Size, read))
		return data, nil
	}
	if err := e.file.readBack(read, e.at); err != nil {
		return nil, err
	}
	if xxh3.Hash(read) != e.sum {
		return nil, e.file.damaged()
	}
	return data, nil
}

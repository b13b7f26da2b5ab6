package spill

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/wire"
)

const leastMapping = 32 << 20

// A Swap is the memory of one structure that is too large to keep and cannot be cut into parts.
// It lies in a file, of which the system holds as much as it has room for. The collector does
// not see it, so it must not point to the heap.
type Swap struct {
	space *Space

	mu     sync.Mutex
	arrays [][]byte `travel:"-"`
	sums   []uint64 `travel:"-"` // of the first arrays
}

// NewSwap returns one that has made nothing yet.
func (s *Space) NewSwap() *Swap { return &Swap{space: s} }

// Make returns so many zero bytes.
func (s *Swap) Make(bytes int) []byte {
	made := s.space.mappedBytes(bytes)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.arrays = append(s.arrays, made)
	return made
}

// Seal says that all which has been made so far will not change.
func (s *Swap) Seal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, array := range s.arrays[len(s.sums):] {
		s.sums = append(s.sums, xxh3.Hash(array))
	}
}

// Check returns an error if what was sealed has changed. The system reads pages back unseen,
// so that can be told only afterwards.
func (s *Swap) Check() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, sum := range s.sums {
		if xxh3.Hash(s.arrays[i]) != sum {
			return s.Damaged()
		}
	}
	return nil
}

// Damaged returns the error of memory that is not what was written.
func (s *Swap) Damaged() error {
	dir, _ := s.space.Dir() // which has worked before
	return (&file{dir: dir}).damaged()
}

func (s *Space) mappedBytes(bytes int) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	padded := (bytes + 63) &^ 63
	if padded > len(s.free) {
		mapped, err := s.mapping(max(padded, leastMapping))
		dag.Abort(err)
		s.mapped, s.free = append(s.mapped, mapped), mapped
	}
	made := s.free[:bytes:bytes]
	s.free = s.free[padded:]
	return made
}

// mapping writes the file out first, since a store to a page with no room on the disk
// would be a fault and not an error.
func (s *Space) mapping(size int) (mapped mmap.MMap, err error) {
	f, err := s.create()
	if err != nil {
		return nil, err
	}
	zeros := make([]byte, 2<<20)
	for at := 0; at < size && err == nil; at += len(zeros) {
		_, err = f.Write(zeros[:min(len(zeros), size-at)])
	}
	if s.written.Add(int64(size)); err == nil {
		mapped, err = mmap.Map(f.File, mmap.RDWR, 0)
	}
	return mapped, f.explain(errors.Join(err, f.Close()))
}

// Adopt moves the strings of some rows to memory from Make, so that the rows may lie there too.
func (s *Swap) Adopt(rows wire.Rows) {
	each := func(f func(text *string)) {
		for _, r := range rows.Shape.References {
			for i := range rows.Len {
				f((*string)(unsafe.Add(rows.At, uintptr(i)*rows.Shape.Size+r.Offset)))
			}
		}
	}
	bytes := 0
	each(func(text *string) { bytes += len(*text) })
	free := s.Make(bytes)
	each(func(text *string) {
		if n := copy(free, *text); n == 0 {
			*text = ""
		} else {
			*text, free = unsafe.String(&free[0], n), free[n:]
		}
	})
}

// Takes reports whether rows of a shape can lie in memory from Make.
func Takes(s *shape.Shape) bool {
	return !slices.ContainsFunc(s.References, func(r shape.Reference) bool { return r.Kind != shape.String })
}

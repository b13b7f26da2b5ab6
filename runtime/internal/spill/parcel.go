package spill

import "sync"

// A Parcel is some bytes on their way from a task to the driver, in memory or spilled.
type Parcel struct {
	Held    []byte
	spilled *Extent
}

// Store spills the bytes.
func (p *Parcel) Store(space *Space) error {
	stored, err := space.Store(p.Held)
	FreeBuffer(p.Held)
	p.Held, p.spilled = nil, &stored
	return err
}

// Open shows the bytes to use, and then frees them.
func (p Parcel) Open(use func([]byte) error) (err error) {
	if p.spilled != nil {
		if p.Held, err = p.spilled.AppendTo(NewBuffer()); err != nil {
			return err
		}
	}
	defer FreeBuffer(p.Held)
	return use(p.Held)
}

var parcelBuffers sync.Pool

// NewBuffer returns the empty memory of an opened parcel, if there is any.
func NewBuffer() []byte {
	if b, ok := parcelBuffers.Get().(*[]byte); ok {
		return (*b)[:0]
	}
	return nil
}

// FreeBuffer keeps a large buffer for NewBuffer.
func FreeBuffer(b []byte) {
	if cap(b) >= 256<<10 {
		parcelBuffers.Put(&b)
	}
}

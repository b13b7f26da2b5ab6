package scratch

import (
	"context"
	"slices"
)

// A bundle has the tails of some objects, and all of those that are small. Each worker that
// reads a shuffle so makes one request, where it would make one for each task that wrote it.
type bundle []bundled

type bundled struct {
	Copy Copy
	Tail *tail
	Data []byte // nil unless it is all
}

const largestBundle = 128 << 20

// Bundle stores one of those objects that are open.
func (s *Store) Bundle(name string, objects []*Object) (Copy, error) {
	var b bundle
	room := int64(largestBundle)
	for _, o := range objects {
		f := o.open.Load()
		if f == nil {
			continue
		}
		tailBytes := f.Size - f.offsetOf(int64(len(f.Pages)))
		if tailBytes > room {
			continue
		}
		next := bundled{Copy: f.Copy, Tail: f.tail}
		if room -= tailBytes; f.end > 0 && f.end <= min(firstRequest, room/2) {
			if e := f.extent(0); e.wait() == nil {
				next.Data, room = e.data, room-f.end
			}
		}
		b = append(b, next)
	}
	return s.Write(name, b)
}

// Unbundle opens those of some objects that a bundle has. If it fails, they open by themselves.
func (s *Store) Unbundle(ctx context.Context, c Copy, objects []*Object) {
	v, err := s.Object(c).Value(ctx)
	if err != nil {
		return
	}
	byName := map[string]bundled{}
	for _, b := range v.(bundle) {
		byName[b.Copy.Name] = b
	}
	for _, o := range objects {
		o.mu.Lock()
		if b, found := byName[o.name]; found && o.open.Load() == nil && !slices.Contains(o.bad, b.Copy.Attempt) && o.accepts(b.Tail) {
			f := o.newFile(b.Copy, b.Tail)
			if o.open.Store(f); b.Data != nil {
				f.offer(func() ([]byte, error) { return b.Data, nil })
			}
		}
		o.mu.Unlock()
	}
}

package mem

import "unsafe"

// Texts copies strings into buffers that they share. The zero value is ready.
type Texts struct {
	Made   int // the bytes of its buffers, which the caller may reset
	buffer []byte
}

// Keep returns a copy of s.
func (t *Texts) Keep(s string) string {
	if len(s) > cap(t.buffer)-len(t.buffer) {
		t.buffer = make([]byte, 0, max(len(s), min(2*cap(t.buffer)+256, 256<<10)))
		t.Made += cap(t.buffer)
	}
	t.buffer = append(t.buffer, s...)
	return unsafe.String(unsafe.SliceData(t.buffer[len(t.buffer)-len(s):]), len(s))
}

// Reuse lets later copies overwrite the earlier ones.
func (t *Texts) Reuse() { t.buffer = t.buffer[:0] }

// Text returns b as a string without copying it, which is valid while b is unchanged.
func Text(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// TextBytes undoes Text. The bytes must not be changed.
func TextBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

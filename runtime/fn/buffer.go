package fn

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// A Buffer is where functions put the texts that they make, which spares them an
// allocation for each row. A task has one, and its zero value is ready.
type Buffer struct {
	// Items is a stack for functions of lists, each of which leaves it as it found it.
	Items []string

	// Document is the JSON functions' copy of the text that they have last found valid.
	Document []byte
	// Members has for each of its own, if they are known, where the key starts and ends and the value starts.
	Members [][3]int

	chunk   []byte
	large   [][]byte // chunks that are filled again after a Reset
	filled  int      // how many of them have been since the last
	builder value.Builder
}

const (
	// The chunk after a full one is larger, up to this size.
	maxChunk = 256 << 10
	// So many of that size are used again, and all others are left to the collector.
	keptChunks = 16
)

// Start returns an empty slice to append a text to, with room for at least so many
// bytes. Without a call of [Buffer.Finish] it is only scratch space.
func (b *Buffer) Start(room int) []byte {
	if room > cap(b.chunk)-len(b.chunk) {
		b.nextChunk(room)
	}
	return b.chunk[len(b.chunk):]
}

func (b *Buffer) nextChunk(room int) {
	size := max(room, min(2*cap(b.chunk)+256, maxChunk))
	if size != maxChunk || b.filled == keptChunks {
		b.chunk = make([]byte, 0, size)
		return
	}
	if b.filled == len(b.large) {
		b.large = append(b.large, make([]byte, 0, size))
	}
	b.chunk = b.large[b.filled]
	b.filled++
}

// Finish returns the text that was appended to the last [Buffer.Start]. It stays
// as it is until [Buffer.Reset].
func (b *Buffer) Finish(text []byte) string {
	if cap(text) == cap(b.chunk)-len(b.chunk) { // or else append has moved it
		b.chunk = b.chunk[:len(b.chunk)+len(text)]
	}
	return mem.Text(text)
}

// extends reports whether s is the end of the last text, with room after it. A chain of
// concatenations then copies each part only once.
func (b *Buffer) extends(s string, room int) bool {
	start := len(b.chunk) - len(s)
	return s != "" && start >= 0 && &b.chunk[start] == unsafe.StringData(s) && room <= cap(b.chunk)-len(b.chunk)
}

// Build is [Buffer.Start] for a nested value or an item.
func (b *Buffer) Build(room int) *value.Builder {
	b.builder.Reset(b.Start(room))
	return &b.builder
}

// Built is [Buffer.Finish] for what was added to the last [Buffer.Build].
func (b *Buffer) Built() string {
	CheckSize("a list, struct or map", len(b.builder.Bytes))
	return b.Finish(b.builder.Bytes)
}

// Reset lets new texts overwrite all earlier ones.
func (b *Buffer) Reset() {
	if b.chunk, b.filled = b.chunk[:0], 0; cap(b.chunk) == maxChunk {
		b.nextChunk(0)
	}
}

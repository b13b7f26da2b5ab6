package scratch

import (
	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A digester hashes what rows mean. The bytes of a section would not do: they have padding,
// the capacities of slices, and maps in any order. Those of package ship have none of that.
type digester struct {
	hash  *xxh3.Hasher
	spare []byte
}

// add takes some rows, with what encode has made of them.
func (d *digester) add(rows wire.Rows, encoded []byte) (err error) {
	if !fitsWire(rows.Shape) {
		_, _ = d.hash.Write(encoded)
		return nil
	}
	step := rows.Len
	if len(rows.Shape.Mutable) > 0 { // rows share memory only until they are spilled
		step = 1
	}
	for at := 0; at < rows.Len && err == nil; at += step {
		d.spare, err = new(ship.Encoder).Append(d.spare[:0], rows.Cut(at, at+step))
		_, _ = d.hash.Write(d.spare)
	}
	return err
}

// sum takes the parts of the payload, and is never 0.
func (d *digester) sum(payload [][]byte) uint64 {
	for _, part := range payload {
		_, _ = d.hash.Write(part)
	}
	return d.hash.Sum64() | 1
}

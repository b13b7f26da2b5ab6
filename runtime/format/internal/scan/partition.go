package scan

import (
	"context"
	"slices"

	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// Lookahead is the most that Syntax.Boundary is shown, in bytes of whole lines.
// A file may be cut wherever it can prove a boundary from that much.
const Lookahead = 2 << 20

const (
	glance        = 16 << 10 // what Boundary is shown first, which is nearly always enough
	fileCost      = 16 << 10 // opening a file takes about as long as reading this much
	typicalFactor = 5        // by which text compresses
)

// A piece is a run of whole records in one file.
type piece struct {
	file     int
	from, to int64
}

// A source is a partitioned Table.
type source struct {
	*Table
	partitions [][]piece
}

// Open cuts large files into partitions and gathers small ones.
func (t *Table) Open(ctx context.Context, each table.ForEach) (table.Source, error) {
	t.log = table.SkipLogOf(ctx)
	pieces := t.evenPieces()
	err := each(len(pieces), func(i int) (err error) {
		if p := &pieces[i]; p.from > t.Files[p.file].Start {
			p.from, err = t.boundaryAfter(p.file, p.from)
		}
		if err != nil {
			return err
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	s := &source{t, t.gather(joinUp(pieces))}
	if t.skipsBad { // a row is bad whichever of its parts is
		return table.WithParts(s, t.Fields), nil
	}
	return s, nil
}

// evenPieces cuts the files without regard to their records.
func (t *Table) evenPieces() []piece {
	var pieces []piece
	for i, f := range t.Files {
		size, n := f.Size-f.Start, int64(1)
		if f.Seekable() && t.Sizes.Partition > 0 && size > 0 {
			n = (size + t.Sizes.Partition - 1) / t.Sizes.Partition
		}
		for k := range n {
			pieces = append(pieces, piece{i, f.Start + k*(size/n), textfile.ToEnd})
		}
	}
	return pieces
}

// boundaryAfter returns the start of a record soon after offset, or ToEnd if it
// cannot prove one.
func (t *Table) boundaryAfter(file int, offset int64) (int64, error) {
	b, err := t.Files[file].Read(offset, textfile.ToEnd)
	if err != nil {
		return 0, err
	}
	defer b.Close()
	for _, size := range []int{glance, Lookahead + glance} {
		if err := b.Fill(size); err != nil {
			return 0, err
		}
		lines := b.Lines()
		partial := textfile.LineLength(lines)
		if at, ok := t.Syntax.Boundary(file, lines[partial:], b.Last()); ok && partial > 0 {
			if start := offset + int64(partial+at); start < t.Files[file].Size {
				return start, nil
			}
			break
		}
	}
	return textfile.ToEnd, nil
}

// joinUp ends each piece where the next begins, and drops those with no
// beginning of their own.
func joinUp(pieces []piece) []piece {
	var kept []piece
	for _, p := range pieces {
		if n := len(kept); n > 0 && kept[n-1].file == p.file {
			if p.from <= kept[n-1].from {
				continue
			}
			kept[n-1].to = p.from
		}
		kept = append(kept, p)
	}
	return kept
}

// gather makes partitions of the pieces, in order.
func (t *Table) gather(pieces []piece) [][]piece {
	var partitions [][]piece
	var room int64
	for _, p := range pieces {
		cost := t.textSize(p) + fileCost
		if cost > room {
			partitions, room = append(partitions, nil), t.Sizes.Partition
		}
		last := &partitions[len(partitions)-1]
		*last, room = append(*last, p), room-cost
	}
	return partitions
}

// textSize estimates the size of a piece once it is decompressed.
func (t *Table) textSize(p piece) int64 {
	switch f := t.Files[p.file]; {
	case f.Compressed():
		return f.Size * typicalFactor
	case p.to == textfile.ToEnd:
		return max(f.Size-p.from, 0)
	}
	return p.to - p.from
}

func (s *source) Partitions() int { return len(s.partitions) }

// EstimateRows goes by the first lines of the largest piece. An error in reading
// them is left for the scan to report.
func (s *source) EstimateRows() int64 {
	var total int64
	var largest piece
	for i, p := range slices.Concat(s.partitions...) {
		total += s.textSize(p)
		if i == 0 || s.textSize(p) > s.textSize(largest) {
			largest = p
		}
	}
	if total == 0 {
		return 0
	}
	b, err := s.Files[largest.file].Read(largest.from, largest.to)
	if err != nil {
		return 0
	}
	defer b.Close()
	if b.Fill(glance) != nil || len(b.Lines()) == 0 {
		return total/glance + 1
	}
	return total * int64(textfile.CountLines(b.Lines())) / int64(len(b.Lines()))
}

func (s *source) Read(partition int, fields []int) (table.Reader, error) {
	return s.newReader(s.partitions[partition], fields), nil
}

package scan

import "github.com/rddc/rddc/runtime/internal/stream"

// records feeds a Splitter with the lines of some pieces.
type records struct {
	table    *Table
	splitter Splitter
	pieces   []piece        // that have not been opened
	file     int            // of the open piece
	buffer   *stream.Buffer // over the open piece, or nil
	used     int            // by the rows that the splitter holds
}

// next splits some more rows and returns their number, which is 0 at the end.
func (r *records) next() (int, error) {
	for {
		if r.buffer == nil {
			if len(r.pieces) == 0 {
				return 0, nil
			}
			p := r.pieces[0]
			buffer, err := r.table.Files[p.file].Read(p.from, p.to)
			if err != nil {
				return 0, err
			}
			r.pieces, r.file, r.buffer = r.pieces[1:], p.file, buffer
		}
		if rows, err := r.nextInPiece(); rows > 0 || err != nil {
			return rows, err
		}
		r.closePiece()
	}
}

func (r *records) nextInPiece() (int, error) {
	for b := r.buffer; ; {
		b.Consume(r.used)
		r.used = 0
		if err := b.Fill(r.table.Sizes.Batch); err != nil {
			return 0, err
		}
		lines := b.Lines()
		if len(lines) == 0 && b.Last() {
			return 0, nil
		}
		rows, used, fault := r.splitter.Split(r.file, lines, b.Last())
		if fault != nil {
			return 0, b.Locate(fault)
		}
		if r.used = used; rows > 0 {
			return rows, nil
		}
		if used == 0 {
			if err := b.Grow(); err != nil {
				return 0, err
			}
		}
	}
}

func (r *records) closePiece() {
	if r.buffer != nil {
		r.buffer.Close()
		r.buffer = nil
	}
}

func (r *records) close() {
	r.closePiece()
	if r.splitter != nil {
		r.splitter.Release()
	}
	r.splitter, r.pieces = nil, nil
}

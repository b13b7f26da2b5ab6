package scan

import "github.com/rddc/rddc/runtime/internal/textfile"

// records feeds a Splitter with the lines of some pieces.
type records struct {
	table    *Table
	splitter Splitter
	pieces   []piece          // that have not been opened
	file     int              // of the open piece
	buffer   *textfile.Buffer // over the open piece, or nil
	used     int              // by the rows that the splitter holds

	logged bool // it is a scan, and not a sample
	skipper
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
			if err := r.beginLog(p); err != nil {
				return 0, err
			}
		}
		if rows, err := r.nextInPiece(); rows > 0 || err != nil {
			return rows, err
		}
		if err := r.closePiece(); err != nil {
			return 0, err
		}
	}
}

func (r *records) nextInPiece() (int, error) {
	for b := r.buffer; ; {
		b.Consume(r.used)
		r.used = 0
		// Filling moves what is left, which is most of the buffer after a bad record.
		if !r.table.skipsBad || len(b.Held()) < leastWindow {
			if err := b.Fill(r.table.Sizes.Batch); err != nil {
				return 0, err
			}
		}
		lines := b.Lines()
		if len(lines) == 0 && b.Last() {
			return 0, nil
		}
		var rows int
		var fault *textfile.Fault
		if !r.table.skipsBad {
			rows, r.used, fault = r.splitter.Split(r.file, lines, b.Last())
		} else if rows, r.used = r.splitGood(lines, b.Last()); r.piece.HeldBytes > maxRejected {
			return 0, r.tooManyRejects()
		}
		if fault != nil {
			return 0, b.Locate(fault)
		}
		if rows > 0 {
			return rows, nil
		}
		if r.used == 0 && r.table.skipsBad && len(b.Held()) < r.table.Sizes.Batch {
			if err := b.Fill(r.table.Sizes.Batch); err != nil {
				return 0, err
			}
		} else if r.used == 0 {
			if err := b.Grow(); err != nil {
				return 0, err
			}
		}
	}
}

func (r *records) closePiece() (err error) {
	if r.buffer != nil {
		err = r.endLog()
		r.buffer.Close()
		r.buffer, r.used = nil, 0
	}
	return err
}

func (r *records) close() {
	_ = r.closePiece() // the limit on rejects matters only to a reader that goes on
	if r.splitter != nil {
		r.splitter.Release()
	}
	r.splitter, r.pieces = nil, nil
}

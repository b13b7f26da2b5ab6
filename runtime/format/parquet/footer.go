package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sys/cpu"

	"github.com/rddc/rddc/runtime/format/parquet/internal/write"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerBytes   = 8 // the footer's length, then the magic

	footerGuess    = 64 << 10 // most footers arrive with the trailer, in one read
	maxFooterBytes = write.MaxFooterBytes
	maxGroupRows   = 1 << 32
)

var errEncrypted = errors.New("encrypted Parquet files are not supported")

// A footer is the part of a file's metadata that reading needs.
type footer struct {
	file   table.File
	schema *schema
	groups []rowGroup // those that have rows
}

type rowGroup struct {
	firstRow, rows int64
	chunks         []chunk // one for each leaf of the schema
}

func (g *rowGroup) bytes() (n int64) {
	for i := range g.chunks {
		n += g.chunks[i].size
	}
	return n
}

func readFooter(ctx context.Context, file table.File) (*footer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if cpu.IsBigEndian { // values are used as they lie in the file
		return nil, fmt.Errorf("%s: Parquet needs a little-endian processor", file.Path)
	}
	in, err := file.Open()
	if err != nil {
		return nil, err
	}
	var space buffer
	defer space.release()
	f := &footer{file: file}
	data, err := footerBytes(in, file.Size, &space)
	if err = errors.Join(err, in.Close()); err == nil {
		err = f.decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return f, nil
}

func footerBytes(in io.ReaderAt, fileSize int64, space *buffer) ([]byte, error) {
	room := fileSize - int64(len(magic)) - trailerBytes
	if room < 0 {
		return nil, fmt.Errorf("not a Parquet file: it has only %d bytes", fileSize)
	}
	tail := space.bytes(int(min(fileSize, footerGuess)))
	if err := readAt(in, tail, fileSize-int64(len(tail))); err != nil {
		return nil, err
	}
	tail, trailer := tail[:len(tail)-trailerBytes], tail[len(tail)-trailerBytes:]
	size := int64(binary.LittleEndian.Uint32(trailer))
	switch {
	case string(trailer[4:]) == encryptedMagic:
		return nil, errEncrypted
	case string(trailer[4:]) != magic:
		return nil, fmt.Errorf("not a Parquet file, or cut short: it does not end in %q", magic)
	case size > room:
		return nil, fmt.Errorf("damaged footer: it claims %d bytes of a file of %d", size, fileSize)
	case size > maxFooterBytes:
		return nil, fmt.Errorf("the footer has %d bytes; the limit is %d", size, maxFooterBytes)
	case size <= int64(len(tail)):
		return tail[len(tail)-int(size):], nil
	}
	data := space.bytes(int(size))
	return data, readAt(in, data, fileSize-trailerBytes-size)
}

func readAt(in io.ReaderAt, dst []byte, offset int64) error {
	n, err := in.ReadAt(dst, offset)
	if n == len(dst) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("reading at byte %d: %w", offset+int64(n), err)
}

// decode reads a FileMetaData. Here and below, the numbers are the field ids of
// the format's Thrift definition.
func (f *footer) decode(data []byte) error {
	var (
		d                 thriftDecoder
		elements          []element
		claimedRows, rows int64
		leaves            int // of the last row group
		writer            string
		orders            []order
	)
	d.reset(data)
	for id := range d.fields() {
		switch id {
		case 2:
			d.list(func() { elements = append(elements, decodeElement(&d)) })
		case 3:
			claimedRows = d.int64()
		case 4:
			d.list(func() {
				g := decodeRowGroup(&d, leaves)
				if leaves = len(g.chunks); g.rows > 0 {
					g.firstRow = rows
					rows += g.rows
					f.groups = append(f.groups, g)
				}
			})
		case 6:
			writer = string(d.bytes())
		case 7:
			d.list(func() { orders = append(orders, decodeOrder(&d)) })
		case 8:
			return errEncrypted
		}
	}
	err := d.err
	if err == nil {
		f.schema, err = newSchema(elements)
	}
	// Some writers leave the total at zero, so only a shortfall is damage.
	if err == nil && rows < claimedRows {
		err = fmt.Errorf("its row groups hold %d of %d rows", rows, claimedRows)
	}
	for i := 0; err == nil && i < len(f.groups); i++ {
		err = f.groups[i].check(f.schema, f.file.Size-trailerBytes-int64(len(data)))
	}
	if err != nil {
		return fmt.Errorf("damaged footer: %w", err)
	}
	f.schema.setOrders(orders, writer)
	return nil
}

func decodeRowGroup(d *thriftDecoder, leaves int) rowGroup {
	g := rowGroup{rows: -1, chunks: make([]chunk, 0, leaves)}
	for id := range d.fields() {
		switch id {
		case 1:
			d.list(func() { g.chunks = append(g.chunks, decodeChunk(d)) })
		case 3:
			g.rows = d.int64()
		}
	}
	if g.rows < 0 || g.rows > maxGroupRows {
		d.fail(fmt.Errorf("a row group claims %d rows", g.rows))
	}
	return g
}

// check holds g against the schema, and against the pages' end in the file.
func (g *rowGroup) check(s *schema, end int64) error {
	if len(g.chunks) != len(s.leaves) {
		return fmt.Errorf("a row group has %d columns of %d", len(g.chunks), len(s.leaves))
	}
	for i, leaf := range s.leaves {
		c, col := &g.chunks[i], &s.columns[leaf.column]
		for _, index := range [...]*extent{&c.offsetIndex, &c.columnIndex} {
			if !index.within(end) {
				*index = extent{}
			}
		}
		switch {
		case !c.within(end):
			return fmt.Errorf("column %q lies outside the file", col.name)
		case c.values < g.rows, c.values > g.rows && col.nesting == value.Unknown && col.unsupported == "":
			return fmt.Errorf("column %q has %d values for %d rows", col.name, c.values, g.rows)
		case c.physical != leaf.physical:
			return fmt.Errorf("column %q is both %s and %s", col.name, leaf.physical, c.physical)
		}
	}
	return nil
}

package parquet

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// maxThriftDepth is far above the nesting of any structure in the format.
const maxThriftDepth = 32

// A thriftDecoder walks Thrift structures field by field. The library's own
// decoder is no use on untrusted bytes: it allocates whatever length a list
// claims and recurses as deep as the input says.
//
// The first error sticks: it ends all loops, and later reads give zero.
type thriftDecoder struct {
	in      thrift.BytesReader
	data    []byte
	pending thrift.Type // of the value at hand; STOP once that is read
	depth   int
	err     error
}

func (d *thriftDecoder) reset(data []byte) {
	if d.in == nil {
		d.in = new(thrift.CompactProtocol).NewReaderFromBytes(nil)
	}
	d.in.ResetBytes(data)
	*d = thriftDecoder{in: d.in, data: data, pending: thrift.STRUCT}
}

func (d *thriftDecoder) fail(err error) {
	if d.err == nil && err != nil {
		if d.err = err; errors.Is(err, io.EOF) {
			d.err = io.ErrUnexpectedEOF
		}
	}
}

// take reports whether the value at hand can be read as a type from first to last.
func (d *thriftDecoder) take(first, last thrift.Type) bool {
	if d.pending < first || d.pending > last {
		d.fail(fmt.Errorf("found %s in place of %s", d.pending, last))
	}
	d.pending = thrift.STOP
	return d.err == nil
}

// fields yields the id of each field of a struct, and skips those that the loop
// does not read.
func (d *thriftDecoder) fields() iter.Seq[int16] {
	return func(yield func(int16) bool) {
		d.take(thrift.STRUCT, thrift.STRUCT)
		for id := d.nextField(0); d.pending != thrift.STOP && yield(id); {
			id = d.nextField(id)
		}
	}
}

func (d *thriftDecoder) nextField(previous int16) int16 {
	if d.skip(); d.err != nil {
		return 0
	}
	f, err := d.in.ReadField()
	d.fail(err)
	if d.pending = f.Type; f.Delta {
		return previous + f.ID
	}
	return f.ID
}

// list calls read for each element of a list.
func (d *thriftDecoder) list(read func()) {
	if !d.take(thrift.LIST, thrift.SET) {
		return
	}
	l, err := d.in.ReadList()
	d.fail(err)
	for i := int32(0); i < l.Size && d.err == nil; i++ {
		// Each element takes at least a byte, so the input bounds this loop.
		switch d.pending = l.Type; l.Type {
		case thrift.STOP:
			d.fail(errors.New("a list has no element type"))
		case thrift.TRUE, thrift.FALSE:
			d.pending = thrift.I8
		}
		read()
	}
}

func (d *thriftDecoder) bool() bool {
	isTrue := d.pending == thrift.TRUE
	return d.take(thrift.TRUE, thrift.FALSE) && isTrue
}

func (d *thriftDecoder) int64() int64 {
	isByte := d.pending == thrift.I8
	if !d.take(thrift.I8, thrift.I64) {
		return 0
	}
	if isByte {
		n, err := d.in.ReadInt8()
		d.fail(err)
		return int64(n)
	}
	n, err := d.in.ReadInt64()
	d.fail(err)
	return n
}

// count reads a 32-bit number that may not be negative.
func (d *thriftDecoder) count() int {
	n := d.int64()
	if n < 0 || n != int64(int32(n)) {
		d.fail(fmt.Errorf("found %d in place of a count", n))
		return 0
	}
	return int(n)
}

// bytes returns a slice of the input, which is not nil even if it is empty.
func (d *thriftDecoder) bytes() []byte {
	if !d.take(thrift.BINARY, thrift.BINARY) {
		return nil
	}
	b, err := d.in.ReadBytes()
	if d.fail(err); len(b) == 0 {
		return d.data[:0]
	}
	return b
}

// encoded passes over the value at hand, and returns its bytes.
func (d *thriftDecoder) encoded() []byte {
	start := d.in.BytesRead()
	d.skip()
	return d.data[start:d.in.BytesRead()]
}

// skip passes over the value at hand, if there is one.
func (d *thriftDecoder) skip() {
	if d.depth++; d.depth > maxThriftDepth {
		d.fail(fmt.Errorf("nested more than %d deep", maxThriftDepth))
	}
	switch d.pending {
	case thrift.STOP, thrift.TRUE, thrift.FALSE:
	case thrift.I8, thrift.I16, thrift.I32, thrift.I64:
		d.int64()
	case thrift.DOUBLE:
		_, err := d.in.ReadFloat64()
		d.fail(err)
	case thrift.BINARY:
		d.bytes()
	case thrift.LIST, thrift.SET:
		d.list(d.skip)
	case thrift.STRUCT:
		for range d.fields() {
		}
	default:
		d.fail(fmt.Errorf("unexpected Thrift type %d", d.pending))
	}
	d.depth--
	d.pending = thrift.STOP
}

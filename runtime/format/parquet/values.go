package parquet

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"
)

// A valueDecoder undoes the encoding of a page's values, a batch at a time. It
// knows their physical type and nothing of their meaning.
type valueDecoder struct {
	encoding format.Encoding
	physical format.Type
	width    int
	data     []byte // what is left of the values' bytes

	runs              hybridDecoder // booleans, or dictionary codes
	numbers, prefixes deltaDecoder  // numbers are the values, or the lengths of byte arrays
	previous          []byte        // the value whose prefix the next one shares
	done              int           // values read of BYTE_STREAM_SPLIT

	body                                body
	stream                              *pageStream // in its place, or nil
	decoded, starts, ends, deltas, kept buffer
}

func (d *valueDecoder) release() {
	d.endStream()
	for _, b := range [...]*buffer{&d.body.space, &d.decoded, &d.starts, &d.ends, &d.deltas, &d.kept} {
		b.release()
	}
}

// plainDictionary is what older writers call a dictionary page's encoding, and its codes'.
const plainDictionary = format.PlainDictionary //nolint:staticcheck // deprecated for writers; a reader must know it

// start begins a page of at most count values.
func (d *valueDecoder) start(t *columnType, encoding format.Encoding, data []byte, count int) (err error) {
	if encoding == plainDictionary {
		encoding = format.RLEDictionary
	}
	d.encoding, d.physical, d.width, d.data = encoding, t.physical, t.width, data
	if encoding != format.Plain || t.physical == format.Boolean {
		if err := d.body.fill(data, len(data)); err != nil {
			return err
		}
	}
	isBytes := t.physical == format.ByteArray || t.physical == format.FixedLenByteArray
	switch {
	case encoding == format.Plain:
		d.runs = newBitDecoder(data)
	case encoding == format.RLEDictionary:
		if d.runs = (hybridDecoder{}); len(data) > 0 {
			d.runs = newHybridDecoder(data[1:], int(data[0]))
		}
		if d.runs.width > 32 {
			return fmt.Errorf("damaged page: dictionary codes of %d bits", d.runs.width)
		}
	case encoding == format.RLE && t.physical == format.Boolean:
		runs, _, _ := cutLengthPrefixed(data) // if they are missing, reading a value fails
		d.runs = newHybridDecoder(runs, 1)
	case encoding == format.ByteStreamSplit && t.width > 0 && t.physical != format.Boolean:
		if d.done = 0; len(data)%t.width != 0 {
			return errShortPage
		}
	case encoding == format.DeltaBinaryPacked && (t.physical == format.Int32 || t.physical == format.Int64):
		d.numbers, err = newDeltaDecoder(data, count)
	case encoding == format.DeltaLengthByteArray && t.physical == format.ByteArray:
		err = d.cutDeltas(&d.numbers, count)
	case encoding == format.DeltaByteArray && isBytes:
		d.previous = nil
		if err = d.cutDeltas(&d.prefixes, count); err == nil {
			err = d.cutDeltas(&d.numbers, count)
		}
	default:
		return fmt.Errorf("encoding %s (%d) is not supported for %s", encoding, int(encoding), t.physical)
	}
	return err
}

// cutLengthPrefixed splits off bytes that follow their length in four bytes.
func cutLengthPrefixed(data []byte) (head, rest []byte, ok bool) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, false
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return data[4:end], data[end:], true
}

func (d *valueDecoder) cutDeltas(into *deltaDecoder, count int) (err error) {
	if *into, err = newDeltaDecoder(d.data, count); err == nil {
		d.data, err = into.rest()
	}
	return err
}

// skip passes over the next n values.
func (d *valueDecoder) skip(n int) (err error) {
	switch {
	case n == 0:
	case d.encoding == format.RLEDictionary:
		err = d.runs.pass(n)
	case d.physical == format.ByteArray:
		_, err = d.arrays(n)
	default:
		_, err = d.fixed(n)
	}
	return err
}

// fixed returns the next n values as the PLAIN encoding has them, but booleans
// as one byte each.
func (d *valueDecoder) fixed(n int) ([]byte, error) {
	switch {
	case d.physical == format.Boolean:
		if d.encoding == format.Plain && n > d.runs.left {
			return nil, errShortPage
		}
		out := d.decoded.bytes(n)
		return out, readHybrid(&d.runs, out)
	case d.encoding == format.Plain:
		if n > len(d.data)/d.width {
			return nil, errShortPage
		}
		out, err := d.data[:n*d.width], d.body.fill(d.data, n*d.width)
		d.data = d.data[len(out):]
		return out, err
	case d.encoding == format.ByteStreamSplit:
		return d.joinStreams(n)
	case d.encoding == format.DeltaByteArray:
		s, err := d.prefixedArrays(n)
		for i := range s.Starts {
			if int(s.Ends[i]-s.Starts[i]) != d.width {
				return nil, errBadDelta
			}
		}
		return s.Data, err
	}
	numbers := sized[int64](&d.decoded, n)
	err := d.numbers.read(numbers)
	if d.physical == format.Int32 {
		narrow := unsafecast.Slice[int32](numbers)
		for i, v := range numbers {
			narrow[i] = int32(v)
		}
	}
	return unsafecast.Slice[byte](numbers)[:n*d.width], err
}

func (d *valueDecoder) joinStreams(n int) ([]byte, error) {
	width := d.width
	total := len(d.data) / width
	if n > total-d.done {
		return nil, errShortPage
	}
	out := d.decoded.bytes(n * width)
	stream := func(k int) []byte { return d.data[k*total+d.done:][:n] }
	k := 0
	for ; k+4 <= width; k += 4 {
		s0, s1, s2, s3 := stream(k), stream(k+1), stream(k+2), stream(k+3)
		for i := range n {
			binary.LittleEndian.PutUint32(out[i*width+k:], uint32(s0[i])|uint32(s1[i])<<8|uint32(s2[i])<<16|uint32(s3[i])<<24)
		}
	}
	for ; k < width; k++ {
		for i, b := range stream(k) {
			out[i*width+k] = b
		}
	}
	d.done += n
	return out, nil
}

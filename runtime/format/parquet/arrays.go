package parquet

import (
	"fmt"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
)

// arrays returns the next n values of a BYTE_ARRAY column.
func (d *valueDecoder) arrays(n int) (column.Strings, error) {
	switch d.encoding {
	case format.Plain:
		return d.plainArrays(n)
	case format.DeltaLengthByteArray:
		return d.packedArrays(n)
	}
	return d.prefixedArrays(n)
}

func (d *valueDecoder) plainArrays(n int) (column.Strings, error) {
	const stepBytes = 16 << 10 // so much is decompressed at a time
	if d.stream != nil {
		return d.streamedArrays(n)
	}
	data := d.data
	if n > len(data)/4 {
		return column.Strings{}, errShortPage
	}
	starts, ends := sized[uint32](&d.starts, n), sized[uint32](&d.ends, n)
	var at uint64
	for done, walked := 0, 0; done < n; done += walked {
		if at+4 > uint64(len(data)) {
			return column.Strings{}, errShortPage
		}
		if err := d.body.fill(data, int(at)+stepBytes); err != nil {
			return column.Strings{}, err
		}
		walked, at = walkArrays(starts[done:], ends[done:], d.body.filled(data), at)
	}
	if at > uint64(len(data)) {
		return column.Strings{}, errShortPage
	}
	d.data = data[at:]
	return column.Strings{Data: data[:at], Starts: starts, Ends: ends}, d.body.fill(data, int(at))
}

// walkArrays goes from one length to the next, for as long as they lie in data. It returns
// how many it read, and where the next one is.
func walkArrays(starts, ends []uint32, data []byte, at uint64) (int, uint64) {
	ends = ends[:len(starts)]
	for i := range starts {
		start := at + 4
		if start > uint64(len(data)) {
			return i, at
		}
		// Each step waits for this load, and a slice expression would add to the wait.
		at = start + uint64(*(*uint32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(data)), at)))
		starts[i], ends[i] = uint32(start), uint32(at)
	}
	return len(starts), at
}

// fixedArrays makes strings of the values of a FIXED_LEN_BYTE_ARRAY column.
func (d *valueDecoder) fixedArrays(raw []byte) column.Strings {
	n := len(raw) / d.width
	s := column.Strings{Data: raw, Starts: sized[uint32](&d.starts, n), Ends: sized[uint32](&d.ends, n)}
	for i := range n {
		s.Starts[i], s.Ends[i] = uint32(i*d.width), uint32((i+1)*d.width)
	}
	return s
}

// packedArrays reads arrays that lie end to end, apart from their lengths.
func (d *valueDecoder) packedArrays(n int) (column.Strings, error) {
	lengths := sized[int64](&d.deltas, n)
	if err := d.numbers.read(lengths); err != nil {
		return column.Strings{}, err
	}
	s := column.Strings{Starts: sized[uint32](&d.starts, n), Ends: sized[uint32](&d.ends, n)}
	var at uint64
	for i, length := range lengths {
		s.Starts[i] = uint32(at)
		at += uint64(uint32(length))
		s.Ends[i] = uint32(at)
	}
	if at > uint64(len(d.data)) {
		return column.Strings{}, errShortPage
	}
	s.Data, d.data = d.data[:at], d.data[at:]
	return s, nil
}

// prefixedArrays reads arrays that each begin with a part of the one before.
func (d *valueDecoder) prefixedArrays(n int) (column.Strings, error) {
	s, err := d.packedArrays(n) // the suffixes, for now
	prefixes := sized[int64](&d.deltas, n)
	if err == nil {
		err = d.prefixes.read(prefixes)
	}
	if err != nil {
		return column.Strings{}, err
	}
	size, length := int64(0), int64(len(d.previous))
	for i, prefix := range prefixes {
		if prefixes[i] = int64(uint32(prefix)); prefixes[i] > length {
			return column.Strings{}, errBadDelta
		}
		length = prefixes[i] + int64(s.Ends[i]-s.Starts[i])
		size += length
	}
	if size > maxPageBytes {
		return column.Strings{}, fmt.Errorf("%d values expand to %d bytes; the limit is %d", n, size, maxPageBytes)
	}
	out, previous := d.decoded.bytes(int(size))[:0], d.previous
	for i, prefix := range prefixes {
		start := len(out)
		out = append(append(out, previous[:prefix]...), s.At(i)...)
		s.Starts[i], s.Ends[i], previous = uint32(start), uint32(len(out)), out[start:]
	}
	d.previous = append(d.kept.bytes(len(previous))[:0], previous...)
	s.Data = out
	return s, nil
}

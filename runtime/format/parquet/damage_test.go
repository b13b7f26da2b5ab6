package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/table"
)

func withFooter(footer ...byte) []byte {
	return slices.Concat([]byte(magic), footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(magic))
}

func TestBadFooters(t *testing.T) {
	good := encode(t, pq.Group{"x": pq.Int(64)}, [][]any{{1, 2, 3}})
	for want, data := range map[string][]byte{
		"only 0 bytes":            nil,
		"cut short":               good[:len(good)-1],
		"encrypted":               []byte("PARE....\x00\x00\x00\x00PARE"),
		"claims 4294967295 bytes": []byte("PAR1\xff\xff\xff\xffPAR1"),
		"no schema":               withFooter(0),
		"unexpected EOF":          withFooter(0x29, 0xfc, 0xff, 0xff, 0xff, 0xff, 0x07), // two billion columns
		"nested more than":        withFooter(bytes.Repeat([]byte{0x1c}, 1<<20)...),
		"outside the file":        slices.Concat(good[:4], good[len(good)-8-int(binary.LittleEndian.Uint32(good[len(good)-8:])):]),
	} {
		file := save(t, t.TempDir(), "f", data)
		_, err := infer(file)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, file.Path)
	}
}

func TestPageChecksum(t *testing.T) {
	data := encode(t, pq.Group{"x": pq.Encoded(pq.String(), &pq.Plain)}, [][]any{{"a", "middle", "z"}})
	file := save(t, t.TempDir(), "f", bytes.Replace(data, []byte("middle"), []byte("muddle"), 1))
	_, err := scan(t, []table.Field{{Name: "x", Type: varchar}}, file)
	assert.EqualError(t, err, file.Path+`: row 1: column "x": damaged page: its checksum does not match`)
}

func TestClaimedSizeIsNotAllocated(t *testing.T) {
	for _, codec := range codecs {
		src, err := codec.Encode(nil, []byte("short"))
		require.NoError(t, err)
		var space buffer
		_, err = decompress(codec.CompressionCodec(), &space, src, maxPageBytes)
		assert.Error(t, err, codec)
		assert.LessOrEqual(t, len(*space.memory), usualPageBytes+padding, codec)
	}
}

// FuzzFile reaches footers and page headers. Checksums keep it out of pages.
func FuzzFile(f *testing.F) {
	for i, s := range storages {
		values := sequence(20, func(i int) any { v, _ := s.make(int64(i % 7)); return v })
		values[3] = nil
		for _, e := range []encoding.Encoding{&pq.RLEDictionary, s.encodings[0]} {
			f.Add(encode(f, pq.Group{"x": pq.Optional(pq.Encoded(s.node, e))}, [][]any{values},
				pq.Compression(codecs[i%len(codecs)]), pq.DataPageVersion(1+i%2)))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		fields, columns := randomTable(random, 5, 3)
		data, err := written(fields, columns, nil)
		require.NoError(f, err)
		f.Add(data)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) { readsOrNamesFile(t, save(t, dir, "f", data)) })
}

func readsOrNamesFile(t *testing.T, file table.File) {
	fields, err := infer(file)
	if err == nil {
		_, err = scan(t, fields, file)
	}
	if err != nil {
		require.ErrorContains(t, err, file.Path)
	}
}

// FuzzPage gives arbitrary bytes to each encoding of each physical type.
func FuzzPage(f *testing.F) {
	for physical := range uint8(8) {
		for encoding := range uint8(10) {
			f.Add(physical, encoding, uint8(9), []byte("\x02\x00\x00\x00\x12\x01\x80\x01\x04\x09\x02\x00\x01\x00\x00\x00\x55\x00\x00\x00"))
		}
	}
	f.Fuzz(func(t *testing.T, physical, encoding, rows uint8, data []byte) {
		e := element{isLeaf: true, physical: format.Type(physical % 8), length: 1 + int(physical/8)}
		if e.physical == format.FixedLenByteArray && physical > 8 || e.physical == format.ByteArray && physical > 8 {
			e.annotation = annotation{meaning: isDecimal, precision: 38}
		} else if e.physical == format.ByteArray {
			e.annotation.meaning = isText
		}
		from := fileColumn{optional: true, levels: levels{definition: 1}, columnType: typeOf(&e)}
		conversion := newConversion(&from, table.Field{Type: from.typ})
		c := newColumnReader(&conversion).(*flatReader)
		c.chunk = new(chunk)
		defer c.release()
		require.NoError(t, c.readDictionary(&pageHeader{kind: format.DictionaryPage, count: 3, size: 96}, make([]byte, 96)))
		h := pageHeader{count: int(rows), encoding: format.Encoding(encoding % 10), definitionEncoding: format.RLE}
		for err := c.startPage(&h, padded(slices.Clone(data)...)); err == nil && c.row < int64(rows); {
			v, n := c.entries, min(int(rows)-int(c.row), 21)
			if c.row/21%3 == 1 {
				err = c.skip(n)
			} else if err = c.read(&v, n); err == nil {
				valuesOf(t, &v, from.typ, n)
			}
		}
	})
}

func FuzzDecompress(f *testing.F) {
	text := []byte(fmt.Sprint(sequence(200, func(i int) any { return i % 17 * i })))
	for _, codec := range codecs {
		src, err := codec.Encode(nil, text)
		require.NoError(f, err)
		f.Add(uint8(codec.CompressionCodec()), uint16(len(text)), src)
	}
	f.Add(uint8(format.Lz4), uint16(1), []byte{0, 0, 0, 1, 0, 0, 0, 2, 0x10, 'a'})
	f.Fuzz(func(t *testing.T, codec uint8, size uint16, src []byte) {
		var space buffer
		defer space.release()
		if out, err := decompress(format.CompressionCodec(codec), &space, padded(src...), int(size)); err == nil {
			require.Len(t, out, int(size))
		}
	})
}

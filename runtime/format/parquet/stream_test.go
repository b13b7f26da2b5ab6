package parquet

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

func TestPagesThatAreStreamed(t *testing.T) {
	const nulls, batch = 50, 100
	want := sequence(12*batch, func(i int) any { return strings.Repeat(strconv.Itoa(i), i%700) })
	want[batch-1] = strings.Repeat("long", streamStep)
	runs := append(binary.AppendUvarint([]byte{2 * nulls, 0}, uint64(2*(len(want)-nulls))), 1)
	page := append(binary.LittleEndian.AppendUint32(nil, uint32(len(runs))), runs...)
	clear(want[:nulls])
	for _, text := range want[nulls:] {
		page = append(binary.LittleEndian.AppendUint32(page, uint32(len(text.(string)))), text.(string)...)
	}
	from := &fileColumn{optional: true, levels: levels{definition: 1}, columnType: columnType{physical: format.ByteArray, typ: varchar}}
	read := func(codec compress.Codec, stored []byte, size int) (got []any, err error) {
		r := newColumnReader(new(newConversion(from, table.Field{Type: varchar}))).(*flatReader)
		defer r.release()
		r.chunk, r.pages.in = &chunk{codec: codec.CompressionCodec()}, bytes.NewReader(stored)
		err = r.startStream(&pageHeader{kind: format.DataPage, size: size, storedSize: len(stored), count: len(want), definitionEncoding: format.RLE})
		for err == nil && len(got) < len(want) {
			var v column.Vector
			if err = r.read(&v, batch); err == nil {
				got = append(got, valuesOf(t, &v, varchar, batch)...)
			}
		}
		return got, err
	}
	for _, codec := range []compress.Codec{&pq.Zstd, &pq.Gzip} {
		stored, err := codec.Encode(nil, page)
		require.NoError(t, err)
		got, err := read(codec, stored, len(page))
		require.NoError(t, err)
		require.Equal(t, want, got)

		_, err = read(codec, stored[:len(stored)-3], len(page))
		require.ErrorContains(t, err, "cannot decompress")
		_, err = read(codec, stored, len(page)-1)
		require.ErrorIs(t, err, errNoRoom)
		_, err = read(codec, stored, maxPageBytes)
		require.ErrorContains(t, err, "cannot decompress")
	}
}

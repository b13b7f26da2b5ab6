package s3

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/storage"
)

// object has bytes that tell their offset, and counts what is asked of it.
type object struct{ requests, bytes atomic.Int64 }

func byteAt(offset int64) byte { return byte(offset ^ offset>>9 ^ offset>>18) }

func (o *object) open(t *testing.T, size int64) *reader {
	return newReader(t.Context(), size, func(_ context.Context, data []byte, offset int64) error {
		o.requests.Add(1)
		o.bytes.Add(int64(len(data)))
		assert.LessOrEqual(t, offset+int64(len(data)), size)
		for i := range data {
			data[i] = byteAt(offset + int64(i))
		}
		return nil
	})
}

func requireRead(t *testing.T, r *reader, from, to int64) {
	data := make([]byte, to-from)
	n, err := r.ReadAt(data, from)
	require.EqualValues(t, max(0, min(to, r.size)-from), n)
	require.Equal(t, map[bool]error{true: io.EOF}[n < len(data)], err)
	for i := 0; i < n; i += 97 {
		if data[i] != byteAt(from+int64(i)) {
			t.Fatalf("wrong byte at %d", from+int64(i))
		}
	}
}

func TestNeighboursAreFetchedTogether(t *testing.T) {
	var o object
	r := o.open(t, 100<<20)
	ranges := []storage.Range{{From: 50 << 20, To: 50<<20 + 10}, {From: 4, To: 1000}, {From: 200_000, To: 300_000}, {From: 1000, To: 2000}}
	storage.Expect(r, ranges...)
	for _, span := range ranges {
		requireRead(t, r, span.From, (span.From+span.To)/2)
		requireRead(t, r, (span.From+span.To)/2, span.To)
	}
	assert.EqualValues(t, 2, o.requests.Load())
	assert.EqualValues(t, 10+300_000-4, o.bytes.Load())
}

func TestAnyReadGivesTheRightBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const size = 20 << 20
	span := func(most int64) storage.Range {
		from := random.Int64N(size + 1000)
		return storage.Range{From: from, To: from + 1 + random.Int64N(most)}
	}
	for range 5 {
		r := new(object).open(t, size)
		storage.Expect(r, span(9<<20), span(1<<20), span(1<<20), span(1<<10), span(1<<20))
		for range 30 {
			s := span(1 << 20)
			requireRead(t, r, s.From, s.To)
		}
		require.NoError(t, r.Close())
	}
}

func TestAConfigPrintsNoKeys(t *testing.T) {
	c := Config{AccessKey: "the-access", SecretKey: "the-secret", Endpoint: "http://me:the-password@127.0.0.1:1"}
	_, err := c.Service()(t.Context())
	require.ErrorContains(t, err, "must look like")
	assert.NotContains(t, fmt.Sprintf("%v %+v %#v %v", c, &c, c, err), "the-")
}

package codec_test

import (
	"encoding/hex"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/stream/internal/codec"
)

type tree struct {
	Name     string
	Children []*tree
}

type stamped struct {
	time.Time
	N int8
}

type everything struct {
	B      bool
	I      int
	I16    int16
	U      uint64
	U32    uint32
	F      float32
	C      complex128
	hidden string
	Bytes  []byte
	Empty  []int32
	Nil    []int32
	Array  [2]uint16
	Map    map[string][]uint8
	Tree   *tree
	Addr   netip.Addr
	When   stamped
	Units  []struct{}
}

var sample = everything{
	true, math.MinInt64, -300, math.MaxUint64, 7, 1.5, complex(2, math.Inf(-1)), "é\xff", []byte{0, 255}, []int32{}, nil, [2]uint16{1, 300},
	map[string][]uint8{"k": {9}}, &tree{"a", []*tree{nil, {Name: "b"}}}, netip.MustParseAddr("192.0.2.1"),
	stamped{time.Date(2001, 2, 3, 4, 5, 6, 7, time.UTC), -1}, make([]struct{}, 1000),
}

func encode[T any](t testing.TB, v T) (codec.Codec[T], codec.Encoder) {
	c, err := codec.For[T]()
	require.NoError(t, err)
	var e codec.Encoder
	c.Put(&e, &v)
	return c, e
}

// Users' checkpoints hold these bytes and this description, so neither may change.
func TestVersion1(t *testing.T) {
	c, e := encode(t, sample)
	assert.Equal(t, "struct{B bool; I int64; I16 int16; U uint64; U32 uint32; F float32; C [2]float64; hidden string; Bytes []uint8; "+
		"Empty []int32; Nil []int32; Array [2]uint16; Map map[string][]uint8; Tree *struct{Name string; Children []^3}; "+
		"Addr binary(Addr); When struct{Time binary(Time); N int8}; Units []struct{}}", c.String())
	assert.Equal(t, "01"+"ffffffffffffffffff01"+"d704"+"ffffffffffffffffff01"+"07"+"0000c03f"+"0000000000000040000000000000f0ff"+
		"03c3a9ff"+"0300ff"+"01"+"00"+"01ac02"+"02016b0209"+"010161030001016200"+"04c0000201"+
		"0f010000000eb20d7a7200000007ffff01"+"e907", hex.EncodeToString(e.Data))

	got, d := everything{Nil: []int32{1}, Map: map[string][]uint8{"old": nil}}, codec.Decoder{Data: e.Data}
	c.Get(&d, &got)
	require.NoError(t, d.Err)
	assert.Empty(t, d.Data)
	assert.Equal(t, sample, got)

	for n := range e.Data {
		d := codec.Decoder{Data: e.Data[:n]}
		c.Get(&d, new(everything))
		assert.Error(t, d.Err, "the first %d bytes", n)
	}
}

func TestRefusals(t *testing.T) {
	_, err := codec.For[map[string]struct{ X any }]()
	assert.ErrorContains(t, err, "interface {} is not plain data")
	_, err = codec.For[[]func()]()
	assert.ErrorContains(t, err, "func() is not plain data")

	cycle := new(tree)
	cycle.Children = []*tree{cycle, cycle}
	_, e := encode(t, cycle)
	assert.ErrorContains(t, e.Err, "refers to itself")
}

func FuzzGet(f *testing.F) {
	c, e := encode(f, sample)
	f.Add(e.Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		var v everything
		d := codec.Decoder{Data: data}
		if c.Get(&d, &v); d.Err != nil {
			return
		}
		if _, e := encode(t, v); e.Err == nil {
			again := codec.Decoder{Data: e.Data}
			c.Get(&again, &v)
			require.NoError(t, again.Err)
			require.Empty(t, again.Data)
		}
	})
}

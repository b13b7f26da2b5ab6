package handover

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

func TestLiteralsArriveAsTheyWere(t *testing.T) {
	declared := table.Table{Name: "t", Format: unlinked{name: "csv"}, Options: table.Options{"a": "b"}, Fields: []table.Field{
		{Name: "n", Type: value.DecimalOf(9, 2), NotNull: true}, {Name: "s", Type: value.MustType(`STRUCT("a b" INTEGER[])`)},
	}}
	packed := Pack([]any{int8(-1), "\xff\x00", math.Copysign(0, -1), []value.Days{1, 2}, TableOf(declared)})
	var got struct {
		V0 int8
		V1 string
		V2 float64
		V3 []value.Days
		V4 Table
	}
	require.Error(t, Decode(packed[:len(packed)-1], &got))
	require.NoError(t, Decode(packed, &got))
	assert.Equal(t, []any{int8(-1), "\xff\x00", true, []value.Days{1, 2}}, []any{got.V0, got.V1, math.Signbit(got.V2), got.V3})
	linked := got.V4.Link(nil, nil, nil)
	assert.Equal(t, declared.Declaration("here"), linked.Declaration("here"))
	assert.True(t, declared.Fields[1].Type == linked.Fields[1].Type)
}

package parquet

import (
	"math/rand/v2"
	"strconv"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

type (
	place struct {
		Zip  *int32
		Town string `parquet:",dict"`
	}
	line struct {
		Sku   *string `parquet:",dict"`
		Price float64
		From  *place
	}
	customer struct {
		Home  *place
		Lines []line   `parquet:",list"`
		Notes []string // a bare repeated field
	}
	purchase struct {
		ID *string
		By *customer
	}
)

func mostly[T any](random *rand.Rand, v T) *T {
	if random.IntN(4) == 0 {
		return nil
	}
	return &v
}

func TestPartsAreThoseOfTheWholeValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	somewhere := func() *place {
		return mostly(random, place{mostly(random, random.Int32()), strconv.Itoa(random.IntN(300))})
	}
	rows := make([]purchase, 1200)
	for i := range rows {
		c := customer{Home: somewhere(), Notes: []string{"a", "", "b"}[:random.IntN(4)]}
		for range map[bool]int{false: random.IntN(4), true: 2 * leafEntries}[i == 500] {
			c.Lines = append(c.Lines, line{mostly(random, strconv.Itoa(random.IntN(9))), random.Float64(), somewhere()})
		}
		if rows[i] = (purchase{mostly(random, strconv.Itoa(i)), mostly(random, c)}); i == 500 {
			rows[i].By = &c
		}
	}
	file := saveRows(t, rows, pq.PageBufferSize(700), pq.MaxRowsPerRowGroup(800))
	fields, err := infer(file)
	require.NoError(t, err)
	fields = append(fields, table.Field{Name: "absent", Type: value.MustType("STRUCT(a INTEGER, l INTEGER[])")})
	s, err := Format.Open(t.Context(), &table.Table{Fields: fields, Options: table.Options{unionOption: "true"}}, []table.File{file}, inTurn)
	require.NoError(t, err)
	texttest.CheckParts(t, s, fields)
}

package rdd

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/table"
)

func TestDecimalsKeepTheirDigits(t *testing.T) {
	nines := strings.Repeat("9", 38)
	for _, text := range []string{"0", "-12.50", "0.001", nines, "-0." + nines} {
		d, err := ParseDecimal(text)
		require.NoError(t, err)
		assert.Equal(t, text, d.String())
	}
	for _, text := range []string{"", "x", "1.2.3", "NaN", "9" + nines, "0.9" + nines} {
		_, err := ParseDecimal(text)
		assert.Error(t, err, text)
	}
	assert.Equal(t, -0.1, NewDecimal(-10, 2).Float64())
	assert.Equal(t, 1e-200, NewDecimal(1, 200).Float64())
}

func TestJSON(t *testing.T) {
	type record struct {
		A, B Null[Decimal]
		C    Null[string]
	}
	const text = `{"A":1.50,"B":null,"C":""}`
	want := record{A: Some(NewDecimal(150, 2)), C: Some("")}
	marshalled, err := json.Marshal(want)
	require.NoError(t, err)
	assert.Equal(t, text, string(marshalled))
	got := record{B: Some(NewDecimal(1, 0))}
	require.NoError(t, json.Unmarshal(marshalled, &got))
	assert.Equal(t, want, got)
	assert.Error(t, json.Unmarshal([]byte(`{"A":"x"}`), &got))
}

func TestNull(t *testing.T) {
	null := Null[int]{V: 1}
	assert.Equal(t, []int{2, 3}, []int{null.Or(2), Some(3).Or(2)})
	assert.Equal(t, []string{"NULL", "3"}, []string{null.String(), Some(3).String()})
}

func TestSessionsAreApart(t *testing.T) {
	visits := &table.Table{Name: "Visits", Location: "declared"}
	engine := NewSession(WithWorkers(7), WithCacheDir("cache"), WithLocation("VISITS", "moved")).Engine()
	assert.Equal(t, 7, engine.Scheduler.Workers())
	assert.Equal(t, "cache", engine.Cache.Path)
	assert.Equal(t, "moved", engine.Location(visits))
	for _, other := range []*Session{nil, NewSession(), {}} {
		assert.Equal(t, "declared", other.Engine().Location(visits))
		assert.NotNil(t, other.Engine().Scheduler)
	}
}

package cell

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// checkAgrees requires that Build, with its tight loops, gives what the parser
// alone gives, whatever follows the cell.
func checkAgrees(t require.TestingT, p *Parser, text, after string) (tight bool) {
	var b Builder
	const cells = 5 // a vector of them, and one more
	b.Reset(slices.Grow([]byte(text+after), 16), cells)
	for i := range cells {
		b.Starts[i], b.Ends[i] = 0, uint32(len(text))
	}
	var v column.Vector
	ok := b.Build(p, &v) < 0
	require.Equal(t, p.accepts(text), ok, text)
	for _, values := range [][]int64{v.Ints, b.scales} {
		require.True(t, !ok || len(values) == 0 || values[0] == values[cells-1], text)
	}
	switch {
	case !ok:
	case p.Type.Layout() == value.Ints:
		want, _ := p.parseInt(text)
		require.Equal(t, [3]int64{want, want, want}, [3]int64{v.Ints[0], v.Min, v.Max}, text)
	case p.Type.Layout() == value.Floats:
		want, _ := p.parseFloat(text)
		require.Equal(t, math.Float64bits(want), math.Float64bits(v.Floats[0]), text)
	default:
		want, _ := p.parseWide(text)
		require.Equal(t, want, v.Wides[0], text)
	}
	return len(b.rest) == 0
}

// damaged sometimes replaces a byte of a generator's text.
func damaged(g *rapid.Generator[string]) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		text := []byte(g.Draw(t, "text"))
		if len(text) > 0 && rapid.Bool().Draw(t, "damage") {
			text[rapid.IntRange(0, len(text)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("0139.,-+:/ e\x00\xb0\xff")).Draw(t, "byte")
		}
		return string(text)
	})
}

func TestTightNumbersAgreeWithParsers(t *testing.T) {
	texts := rapid.SliceOfN(damaged(rapid.StringMatching(`-?[0-9]{0,19}(\.0{0,4}[0-9]{0,19})?([eE][-+]?[0-3]?[0-9])?|[0-9.]{0,9}`)), 20, 20)
	rapid.Check(t, func(t *rapid.T) {
		precision := rapid.IntRange(1, value.MaxDigits).Draw(t, "precision")
		types := []value.Type{value.DecimalOf(precision, rapid.IntRange(0, precision).Draw(t, "scale"))}
		for kind := value.TinyInt; kind <= value.Double; kind++ {
			types = append(types, value.Type{Kind: kind})
		}
		after := rapid.StringMatching(`[0-9.,]{0,3}`).Draw(t, "after")
		for _, text := range texts.Draw(t, "texts") {
			for _, typ := range types {
				checkAgrees(t, &Parser{Type: typ}, text, after)
				checkAgrees(t, &Parser{Type: typ, Exact: true}, text, after)
				checkAgrees(t, &Parser{Type: typ, Spelling: Spelling{decimalComma: true}}, strings.Replace(text, ".", ",", 1), after)
			}
		}
	})
}

// The hard cases lie halfway between two DOUBLEs, or just beside that.
func TestDoublesAreRoundedCorrectly(t *testing.T) {
	random, p := rand.New(rand.NewPCG(1, 2)), &Parser{Type: value.Type{Kind: value.Double}}
	for range 5000 {
		halfway := (1<<53 | random.Uint64N(1<<53) | 1) << random.IntN(10)
		digits := strconv.FormatUint(halfway+random.Uint64N(3)-1, 10)
		checkAgrees(t, p, digits+".0", "")
		checkAgrees(t, p, digits+"e0", "")
		checkAgrees(t, p, digits+"e"+strconv.Itoa(random.IntN(60)-30), "")
		checkAgrees(t, p, strconv.FormatUint(1<<52|random.Uint64N(1<<52), 10)+".5", "")
	}
}

func TestTightTimesAgreeWithParsers(t *testing.T) {
	pattern := `([0-9]{2}|19|20)[0-9]{2}-(0[0-9]|1[0-3])-[0-3][0-9]([ T][0-2][0-9]:[0-6][0-9]:[0-6][0-9](\.[0-9]{0,7})?Z?([-+][0-2][0-9](:?[0-6][0-9])?)?)?`
	texts := rapid.SliceOfN(damaged(rapid.StringMatching(pattern)), 50, 50)
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range texts.Draw(t, "texts") {
			for _, kind := range []value.Kind{value.Date, value.Timestamp, value.TimestampTZ} {
				checkAgrees(t, &Parser{Type: value.Type{Kind: kind}}, text, "1")
				checkAgrees(t, &Parser{Type: value.Type{Kind: kind}, Exact: true}, text, "1")
			}
		}
	})
}

func TestEveryPlainDate(t *testing.T) {
	for day := time.Date(1599, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2402; day = day.AddDate(0, 0, 1) {
		text := day.Format(time.DateOnly)
		if days, ok := plainDate((*[dateLength]byte)([]byte(text))); ok == strings.HasSuffix(text, "02-29") || ok && days*86400 != day.Unix() {
			t.Fatalf("%s gives %d, %v", text, days, ok)
		}
	}
}

func TestPlainSpellingsTakeTheTightLoops(t *testing.T) {
	for text, typ := range map[string]value.Type{
		"0": {Kind: value.TinyInt}, "-1517966773840": {Kind: value.BigInt}, "21168.23": value.DecimalOf(15, 2),
		"7": value.DecimalOf(15, 2), "0.5": value.DecimalOf(30, 10), "-118.6671667": {Kind: value.Double},
		"-0.0012345678901234567": {Kind: value.Double}, "1.2345678901234567e-13": {Kind: value.Double}, "1996-03-13 23:59:59-05:30": {Kind: value.TimestampTZ},
		"1996-03-13": {Kind: value.Date}, "1996-03-13T23:59:59.25Z": {Kind: value.Timestamp},
	} {
		assert.True(t, checkAgrees(t, &Parser{Type: typ}, text, ","), text)
	}
}

func TestIntegersAreNotRounded(t *testing.T) {
	p := &Parser{Type: value.Type{Kind: value.BigInt}}
	for _, whole := range []string{"12.", "12.000", "1.25e2", "1200e-2", "0e-5", "0x1E"} {
		assert.True(t, p.accepts(whole), whole)
	}
	for _, fraction := range []string{"1.5", ".1", "1.25e1", "1250e-2", "1.0000000000000000000000001", "15e-0_1"} {
		assert.False(t, p.accepts(fraction), fraction)
	}
}

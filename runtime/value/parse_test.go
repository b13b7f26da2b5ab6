package value

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// spellings maps, for each type, a value's own text or an error to texts that
// give it, set apart by "|". What is read is read as DuckDB reads it.
var spellings = map[Type]map[string]string{
	{Kind: Boolean}: {"true": "t|T|y|Yes|1|TRUE", "false": "f|n|NO|0", "syntax": "|on|2| true|tr|01"},
	{Kind: TinyInt}: {"127": "127.4|0x7f", "-128": "-128.49", "range": "128|-129|127.5|0x80"},
	{Kind: Integer}: {
		"1": " 1\t|+1|1.|.5|1.49|5e-1|001|149e-2", "-3": "-2.5", "1000": "1_000|1E+3|1.e3", "5": "0b101|0X5",
		"0":      "-0|0e999|1e-999|45e-2",
		"syntax": "|-|+|.|- 1|--1|+-1|1e|e1|1__0|_1|1_|1_.5|1._5|-0x1|0x|0x_1|0o7|1 2|1,5|1.2.3|inf",
		"range":  "2147483648|2147483647.5|1e999|0xFFFFFFFF",
	},
	{Kind: BigInt}: {
		"9223372036854775807": "0x7fffffffffffffff", "-9223372036854775808": "-9223372036854775808.4",
		"range": "9223372036854775808|18446744073709551617|0x8000000000000000|1e99999999999999999999",
	},
	{Kind: Float}: {"0.1": ".1", "16777216.0": "16777217", "1e+38": "1e38", "inf": "1e39", "0.0001": "1e-4"},
	{Kind: Double}: {
		"-0.0": "-0|-0.00", "1000000000000000.0": "1e15", "1e+16": "10000000000000000", "1.234e-05": "0.00001234",
		"1.55": "1.5_5| +1.55 ", "inf": "Infinity|+inf|1e999", "-inf": "-INF", "nan": "NaN|-nan",
		"syntax": "|.|1f|0x1p3|infinit|1e 1",
	},
	DecimalOf(4, 2): {
		"1.01": "1.005|100.5e-2", "-0.50": "-.5", "0.00": "0.004999|-0", "99.99": "99.994",
		"range": "100|99.995|-100.00|1e2", "syntax": "0x1|nan",
	},
	DecimalOf(18, 18): {"0.500000000000000000": "0.5|.5", "range": "1"},
	DecimalOf(38, 20): {
		"-1.50000000000000000000": "-1.5", "0.00000000000000000001": "5e-21",
		"999999999999999999.99999999999999999999": "999999999999999999.999999999999999999994",
		"range": "1e18|999999999999999999.999999999999999999995|1e60",
	},
	{Kind: Date}: {
		"2020-01-02":         ` 2020-1-2 |2020/01/02|2020 01 02|2020\01\02|2020-01-02T23:04:05-05|2020-01-02 24:00:00`,
		"0002-01-01 (BC)":    "-1-01-01|0002-01-01 (bc)",
		"5881580-07-10":      "5881580-7-10",
		"5877642-06-25 (BC)": "-5877641-06-25",
		"range":              "2020-02-30|2100-02-29|2020-13-01|2020-00-01|5881580-07-11|999999999-01-01",
		"syntax":             "|2020|2020-01|20200102|2020.01.02|2020-01/02|2020-01-002|2020-01-02T|2020-01-02x|0000-01-01 (BC)|infinity",
	},
	{Kind: Timestamp}: {
		"2020-01-02 03:04:05":          "2020-01-02T3:4:5|2020-01-02  03:04:05.|2020-01-02 03:04:05Z|2020-01-02 03:04:05 UTC|2020-01-02 03:04:05+05:30|2020-01-02 03:04:05-0800",
		"2020-01-02 00:00:00":          "2020-01-02|2020-01-01 24:00",
		"1969-12-31 23:59:59.12":       "1969-12-31 23:59:59.1200009",
		"294247-01-10 04:00:54.775806": "294247-1-10 4:0:54.775806",
		"290309-12-22 (BC) 00:00:00":   "290309-12-22 (BC)",
		"range":                        "2020-01-02 24:00:01|294247-01-10 04:00:54.775807|294247-01-10 23:00|290309-12-21 (BC) 23:59:59",
		"syntax":                       "2020-01-02 03|2020-01-02 23:59:60|2020-01-02 03:04:05+5|2020-01-02 03:04:05 PM",
	},
	{Kind: Interval}: {
		"1 day": "1day|1 D|@ 1 days|-1 day ago", "00:00:01.5": "1.5|1500 ms", "00:00:00": "0 days",
		"1 year 7 months": "1.55 years|19 mon", "1 month 16 days 12:00:00": "1.55 months", "4 months 20 days": "1.55 quarters",
		"-10 days -12:00:00": "-1.5 weeks", "1 day -02:00:00": "1d-2h|1 day -2:00", "100:00:00": "100 hours",
		"-1 year -1 month -1 day -00:00:01": "13 months 1 day 1 s ago",
		"range":                             "2147483648 days|2147483647 days 1 day|99999999999999999999 us",
		"syntax":                            "|day|ago|.5 days|1 day 2|1 dow|1 day, 2 hours|04:60:00|04:05:06 1 day|P1D",
	},
}

func TestParseAndFormat(t *testing.T) {
	for typ, groups := range spellings {
		for want, texts := range groups {
			for _, text := range strings.Split(texts, "|") {
				v, err := Parse(text, typ)
				got := Format(v, typ)
				if errors.Is(err, ErrSyntax) {
					got = "syntax"
				} else if errors.Is(err, ErrRange) {
					got = "range"
				}
				assert.Equal(t, want, got, "%q as %s", text, typ)
			}
		}
	}
}

func TestPlainFloatsAreRoundedCorrectly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{1,10}\.[0-9]{0,12}`).Draw(t, "text")
		for bits, kind := range map[int]Kind{32: Float, 64: Double} {
			want, _ := strconv.ParseFloat(text, bits)
			got, err := ParseFloat(text, Type{Kind: kind})
			require.NoError(t, err)
			require.Equal(t, math.Float64bits(want), math.Float64bits(got))
		}
	})
}

var ordinary = map[Type]string{
	{Kind: Boolean}: "true", {Kind: BigInt}: "-1234567", DecimalOf(15, 2): "21168.23",
	{Kind: Date}: "1996-03-13", {Kind: Timestamp}: "1996-03-13 10:20:30.5",
}

func TestParsersDoNotAllocate(t *testing.T) {
	require.Zero(t, testing.AllocsPerRun(10, func() {
		for typ, text := range ordinary {
			_, _ = ParseLayoutInt(text, typ)
			_, _ = ParseLayoutInt("bad", typ)
		}
		_, _ = ParseFloat("0.12345678901234567e3", Type{Kind: Double})
		_, _ = ParseWideDecimal("123456789012345678901.5", DecimalOf(38, 4))
	}))
}

// FuzzParse checks that whatever is read can be written and read back.
func FuzzParse(f *testing.F) {
	for _, groups := range spellings {
		for text := range groups {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for typ := range spellings {
			v, err := Parse(text, typ)
			if err != nil {
				continue
			}
			back, err := Parse(Format(v, typ), typ)
			require.NoError(t, err, "%s", typ)
			require.Equal(t, Format(v, typ), Format(back, typ))
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for typ, text := range ordinary {
		b.Run(typ.String(), func(b *testing.B) {
			for b.Loop() {
				_, _ = ParseLayoutInt(text, typ)
			}
		})
	}
}

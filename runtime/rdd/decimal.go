package rdd

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/value"
)

// A Decimal is an exact number of up to 38 digits: Unscaled / 10^Scale.
type Decimal struct {
	Unscaled value.Int128
	Scale    uint8
}

// NewDecimal returns unscaled / 10^scale.
func NewDecimal(unscaled int64, scale uint8) Decimal { return Decimal{value.Widen(unscaled), scale} }

// ParseDecimal reads a number such as "-12.50", with the scale that it is written in.
func ParseDecimal(text string) (Decimal, error) {
	_, fraction, _ := strings.Cut(text, ".")
	t := value.DecimalOf(value.MaxDigits, min(len(fraction), value.MaxDigits))
	unscaled, err := value.ParseExact(text, t)
	if err != nil {
		return Decimal{}, fmt.Errorf("%q is not a decimal of up to %d digits", text, value.MaxDigits)
	}
	return Decimal{unscaled.(value.Int128), t.Scale}, nil
}

// String returns the number with exactly Scale digits after the point. A scale beyond
// what SQL has is written as an exponent.
func (d Decimal) String() string {
	if d.Scale > value.MaxDigits {
		return fmt.Sprintf("%se-%d", Decimal{Unscaled: d.Unscaled}, d.Scale)
	}
	return string(value.AppendWideDecimal(nil, d.Unscaled, int(d.Scale)))
}

// Float64 returns the nearest float64.
func (d Decimal) Float64() float64 {
	f, _ := strconv.ParseFloat(d.String(), 64) // always well formed and in range
	return f
}

// MarshalJSON implements json.Marshaler. It writes a number with the exact digits.
func (d Decimal) MarshalJSON() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (d *Decimal) UnmarshalJSON(text []byte) (err error) {
	if string(text) != "null" {
		*d, err = ParseDecimal(strings.Trim(string(text), `"`))
	}
	return err
}

// Package bytesize reads and prints sizes such as 512MiB.
package bytesize

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Size is a number of bytes.
type Size int64

// Set implements flag.Value.
func (s *Size) Set(text string) error {
	units := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30,
	}
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	bytes := number * units[strings.ToLower(strings.TrimSpace(unit))]
	if err != nil || bytes < 1 || bytes >= math.MaxInt64 {
		return errors.New("want a size such as 512MiB or 2GB")
	}
	*s = Size(bytes)
	return nil
}

func (s *Size) String() string {
	if *s != 0 && *s%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", *s>>20)
	}
	return strconv.FormatInt(int64(*s), 10)
}

// Rounded returns the size for people to read, such as "1.5 GiB".
func (s Size) Rounded() string {
	for i, unit := range []string{"TiB", "GiB", "MiB", "KiB"} {
		if scale := Size(1) << (40 - 10*i); s >= scale {
			return fmt.Sprintf("%.1f %s", float64(s)/float64(scale), unit)
		}
	}
	return fmt.Sprintf("%d B", int64(s))
}

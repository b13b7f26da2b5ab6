package zone_test

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fn/zone"
	"github.com/rddc/rddc/runtime/value"
)

func TestClocksAgreeWithPackageTime(t *testing.T) {
	database, err := zip.OpenReader("zoneinfo.zip")
	require.NoError(t, err)
	defer func() { assert.NoError(t, database.Close()) }()
	for _, name := range []string{"Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia"} {
		rules, err := fs.ReadFile(database, name)
		require.NoError(t, err)
		location, err := time.LoadLocationFromTZData(name, rules)
		require.NoError(t, err)
		z := zone.Named(strings.ToUpper(name))
		for at := time.Date(1880, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2100; at = at.Add(173 * time.Hour) {
			_, offset := at.In(location).Zone()
			instant := value.Micros(at.UnixMicro())
			local := zone.Local(instant, z)
			require.Equal(t, instant+value.Micros(offset)*value.MicrosPerSecond, local, "%s in %s", at, name)
			require.Contains(t, []value.Micros{zone.Instant(local, z), zone.EarlierInstant(local, z)}, instant, "%s in %s", at, name)
		}
	}
}

func TestOffsets(t *testing.T) {
	for name, minutes := range map[string]value.Micros{"utc": 0, "Z": 0, "UTC+2": 120, "+05:30": 330, "GMT-3:30": -210, "-0800": -480} {
		assert.Equal(t, minutes*value.MicrosPerMinute, zone.Local(0, zone.Named(name)), name)
	}
	for _, name := range []string{"", "Local", "localtime", "Mars/Olympus", "../UTC"} {
		assert.Panics(t, func() { zone.Named(name) }, name)
	}
}

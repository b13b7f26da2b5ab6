package timetext

import "strings"

var namingUTC = strings.NewReplacer("%%", "%%", "%Z", "UTC")

// InUTC returns a format for a TIMESTAMPTZ, which unlike a TIMESTAMP has a zone to name.
func InUTC(format string) string { return namingUTC.Replace(format) }

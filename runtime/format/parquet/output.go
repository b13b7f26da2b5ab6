package parquet

import (
	"github.com/rddc/rddc/runtime/format/parquet/internal/write"
	"github.com/rddc/rddc/runtime/table"
)

// Output writes Parquet files.
var Output table.OutputFormat = output{}

// Generated code finds Output in the package of its type, which so cannot be an internal one.
type output struct{ write.Format }

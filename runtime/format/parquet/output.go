package parquet

import (
	"github.com/rddc/rddc/runtime/format/parquet/internal/write"
	"github.com/rddc/rddc/runtime/table"
)

// Output writes Parquet files.
var Output table.OutputFormat = write.Format{}

package job

import (
	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/internal/store"
)

// DescribeCached says which table an entry of cachedir.Tables holds, unless it is damaged.
func DescribeCached(entry cachedir.Entry) (_ store.Description, ok bool) {
	return store.Describe(entry)
}

package typed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
)

// declared holds the names of the program's tables. It is written only while packages
// are initialised.
var declared = map[string]bool{}

// Declare notes that the program has the table, and returns it.
func Declare(t *table.Table) *table.Table {
	if t.Query == nil { // or else it takes no location
		declared[strings.ToLower(t.Name)] = true
	}
	return t
}

// CheckLocations refuses a location for a table that no package of the program has.
// The misspelling would otherwise make queries read the declared location in silence.
func CheckLocations(engine *exec.Engine) error {
	for name := range engine.Locations {
		if !declared[name] {
			return fmt.Errorf("a location was given for the table %q, but the program has only %s",
				name, strings.Join(slices.Sorted(maps.Keys(declared)), ", "))
		}
	}
	return nil
}

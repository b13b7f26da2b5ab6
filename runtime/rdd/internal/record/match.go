package record

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/table"
)

// Match returns the column of a file that c stands for, or nil. The closest spelling
// wins: the exact name, then one that differs in case, then in underscores too.
func (c *Column) Match(fields []table.Field) (*table.Field, error) {
	exact := func(name string) string { return name }
	loose := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	for _, fold := range []func(string) string{exact, strings.ToLower, loose} {
		var found *table.Field
		for i, field := range fields {
			if fold(field.Name) != fold(c.Name) {
				continue
			}
			if found != nil {
				return nil, fmt.Errorf("field %s could be the column %q or %q; choose with a tag, as in `rdd:%q`",
					c.GoName, found.Name, field.Name, found.Name)
			}
			found = &fields[i]
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, nil
}

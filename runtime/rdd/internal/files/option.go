package files

import (
	"strings"

	"github.com/rddc/rddc/runtime/table"
)

// An Option is a name and a value, as SQL would give them.
type Option struct{ name, value string }

// With returns an Option.
func With(name, value string) Option { return Option{strings.ToLower(name), value} }

// Options returns the last value of each name.
func Options(options []Option) table.Options {
	byName := table.Options{}
	for _, option := range options {
		byName[option.name] = option.value
	}
	return byName
}

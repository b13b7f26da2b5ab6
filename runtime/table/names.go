package table

import (
	"maps"
	"strconv"
	"strings"
)

// UniqueNames numbers the repeats of a name, in any case, which readers would confuse.
func UniqueNames(names []string) []string {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		taken[strings.ToLower(name)] = true
	}
	unique := make([]string, len(names))
	for i, name := range names {
		unique[i] = name
		for n := 1; seen[strings.ToLower(name)] && taken[strings.ToLower(unique[i])]; n++ {
			unique[i] = name + "_" + strconv.Itoa(n)
		}
		seen[strings.ToLower(name)], taken[strings.ToLower(unique[i])] = true, true
	}
	return unique
}

// Without returns a copy of the options, less the named ones.
func (o Options) Without(names ...string) Options {
	rest := Options{}
	maps.Copy(rest, o)
	for _, name := range names {
		delete(rest, name)
	}
	return rest
}

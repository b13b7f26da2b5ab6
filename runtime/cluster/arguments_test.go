package cluster

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rddc/rddc/runtime/job"
)

func TestOnlyArgumentsThatChooseRowsTellRunsApart(t *testing.T) {
	var set flag.FlagSet
	new(job.Flags).Register(&set)
	new(flags).Register(&set)
	set.Bool("dry", false, "")
	given := strings.Fields("--metrics m.json -p day=2 --dry --temporal host:1 --no-progress --table t=x input")
	assert.Equal(t, []string{"dry=true", "p=day=2", "table=t=x", "input"}, telling(&set, given))
}

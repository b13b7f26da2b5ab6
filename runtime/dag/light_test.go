package dag_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rddc/rddc/runtime/dag"
)

func TestOnlyLightWorkStaysOnTheCallersGoroutine(t *testing.T) {
	for _, light := range []bool{true, false} {
		side := func() *dag.RDD {
			r := source("side", 2, func(*dag.Task, int) (any, error) {
				stack := make([]byte, 1<<16)
				return strings.Contains(string(stack[:runtime.Stack(stack, false)]), "testing.tRunner"), nil
			})
			r.Light = light
			return r
		}
		both := dag.Union("both", dag.Stored(side()), side())
		assert.Equal(t, light, both.IsLight())
		assert.Equal(t, []any{light, light}, mustCollect(t, dag.NewScheduler(4), both)[2:])
	}
}

//go:build unix

package handover

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAJobEndsIfItsParentWentBeforeItStarted(t *testing.T) {
	assert.False(t, (&Job{}).Orphaned())
	assert.False(t, (&Job{Parent: os.Getppid()}).Orphaned())
	ctx := (&Job{Parent: os.Getpid()}).Attend(t.Context())
	<-ctx.Done()
	assert.ErrorContains(t, context.Cause(ctx), "has ended")
}

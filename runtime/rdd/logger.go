package rdd

import (
	"log/slog"

	"github.com/rddc/rddc/runtime/exec"
)

// WithLogger has the session log to l: each task at the level Debug, each query and each
// choice made at run time at Info, and failed tasks and skipped rows at Warn.
func WithLogger(l *slog.Logger) Option { return func(e *exec.Engine) { e.Logger = l } }

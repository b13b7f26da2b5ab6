// Package launch gets from a planned script to a binary that is ready to be handed its constants.
package launch

import (
	"context"
	"os"

	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/job/handover"
)

// A Job is a binary in the cache, and what it must be handed.
type Job struct {
	*handover.Job
	Binary   string
	Compiled bool // just now, since the cache had none of this shape
}

// Script calls run with the job for a script and some flags.
func Script(ctx context.Context, unit *compiler.Unit, flags *job.Flags, run func(Job) error) error {
	rddc, _ := os.Executable() // without it, the job loads its own tables
	unit.Suit(flags)
	files, handed, err := unit.ReusableJob(rddc)
	if err != nil {
		return err
	}
	return Files(ctx, files, handed, flags, run)
}

// Files calls run with the job for the files of a main package.
func Files(ctx context.Context, files map[string][]byte, handed *handover.Job, flags *job.Flags, run func(Job) error) error {
	dir, err := flags.Cache().Resolved()
	if err != nil {
		return err
	}
	return toolchain.Builder{Cache: dir}.Run(ctx, files, func(binary string, built bool) error { return run(Job{handed, binary, built}) })
}

package main

import (
	"errors"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rddc/rddc/cmd/rddc/internal/launch"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/job/handover"
)

func runCommand() *cobra.Command {
	var s scriptFlags
	return s.register(&cobra.Command{
		Use:   "run FILE.sql... | -c SQL | ./pkg",
		Short: "Compile a script or a main package, and run it",
		Long: `Compile a script or a main package, and run it. A script that was run before, or that
differs from one only in its constants, is not compiled again.`,
		Example: `  rddc run -c "SELECT count(*) FROM 'visits.csv'"
  rddc run tables.sql report.sql --query TopVisitors -p since=2026-01-01 --format csv
  rddc run report.sql --report report.html
  rddc run ./wordcount --input hamlet.txt --workers 2`,
		DisableFlagParsing: !completing(), // a package has flags of its own
		RunE: func(cmd *cobra.Command, args []string) error {
			if isPackage(args[:min(1, len(args))]) {
				return runPackage(cmd.Context(), args[0], args[1:])
			}
			toolchain.Prepare()
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(800) // so that most scripts are compiled before the first collection
			}
			if err := cmd.Flags().Parse(job.JoinAddress(args)); err != nil {
				return cmd.FlagErrorFunc()(cmd, err)
			}
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			if isPackage(cmd.Flags().Args()) {
				return errors.New("put the flags after the package")
			}
			unit, err := s.compile(cmd, cmd.Flags().Args())
			if err != nil {
				return err
			}
			return launch.Script(cmd.Context(), unit, &s.Flags, becomeJob(&s.Flags))
		},
	})
}

// completing reports whether a user's shell is asking what may be typed next.
func completing() bool {
	return len(os.Args) > 1 && strings.HasPrefix(os.Args[1], cobra.ShellCompRequestCmd)
}

// loadCommand is what a job runs when a cached table that it cannot read itself is stale.
func loadCommand() *cobra.Command {
	var flags job.Flags
	cmd := &cobra.Command{
		Use:    "load",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			handed := handover.Received()
			return launch.Files(handed.Attend(cmd.Context()), handed.Load.Files, handed, &flags, becomeJob(&flags))
		},
	}
	addJobFlags(cmd, &flags)
	return cmd
}

func becomeJob(flags *job.Flags) func(launch.Job) error {
	return func(j launch.Job) error {
		env, remove, err := j.Write()
		if err != nil {
			return err
		}
		defer remove()
		return become(j.Binary, flags.Args(), env)
	}
}

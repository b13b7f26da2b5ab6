package main

import (
	"github.com/spf13/cobra"

	"github.com/rddc/rddc/cmd/rddc/internal/shell"
	"github.com/rddc/rddc/runtime/job"
)

func shellCommand() *cobra.Command {
	var flags job.Flags
	cmd := &cobra.Command{
		Use:   "shell [FILE.sql...]",
		Short: "Run statements as they are typed, or as they come through a pipe",
		Long: `Run some files, and then the statements on standard input. An error ends neither
the shell nor a pipe, though a pipe with one exits with status 1. Type .help for more.`,
		Example: `  rddc shell tables.sql
  echo "DESCRIBE 'visits.csv'" | rddc shell --format csv`,
		ValidArgsFunction: completeScripts,
		PersistentPreRun:  func(*cobra.Command, []string) {}, // Ctrl-C ends a statement, not the command
		RunE:              func(cmd *cobra.Command, paths []string) error { return shell.Run(cmd.Context(), flags, paths) },
	}
	addJobFlags(cmd, &flags, "p", "format", "table", "workers", "memory-limit", "cache-dir", "cache-limit", "metrics", "report", "log", "log-json", "no-progress")
	return cmd
}

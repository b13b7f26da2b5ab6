// Command rddc compiles SQL to Go, and builds and runs the result.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{
		Use:   "rddc",
		Short: "rddc compiles SQL to Go",
		Long:  "rddc compiles SQL and Go dataflow jobs to plain Go, and builds and runs the result.",
		Example: `  rddc shell
  rddc run -c "SELECT origin, count(*) FROM 'flights.csv' GROUP BY ALL"
  rddc build report.sql -o report && ./report --help
  rddc init shop && cd shop && go run .
  source <(rddc completion bash)`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			context.AfterFunc(ctx, stop) // a second signal kills
			cmd.SetContext(ctx)
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(runCommand(), shellCommand(), buildCommand(), explainCommand(), generateCommand(), analyzeCommand(),
		cacheCommand(), initCommand(), versionCommand(), loadCommand())
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rddc/rddc/compiler/project"
	"github.com/rddc/rddc/runtime/job"
)

// eachPackage runs action on the packages that the arguments name, and goes on past
// one that fails.
func eachPackage(action func(*cobra.Command, project.Package) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, patterns []string) error {
		packages, err := project.Find(cmd.Context(), patterns)
		for _, p := range packages {
			err = errors.Join(err, action(cmd, p))
		}
		return err
	}
}

func generateCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:     "generate [packages]",
		Short:   "Compile a package's .sql files to typed functions, and its jobs to fused loops",
		Example: "  //go:generate go tool rddc generate\n  go tool rddc generate --check ./...",
		RunE:    eachPackage(func(cmd *cobra.Command, p project.Package) error { return p.Generate(cmd.Context(), check) }),
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if the generated code is out of date")
	return cmd
}

func analyzeCommand() *cobra.Command {
	var flags job.Flags
	cmd := &cobra.Command{
		Use:     "analyze [packages]",
		Short:   "Record the columns and statistics of a package's tables, for generate",
		Example: "  go tool rddc analyze --table visits=sample/visits.csv && go generate",
		RunE:    eachPackage(func(cmd *cobra.Command, p project.Package) error { return p.Analyze(cmd.Context(), flags.Engine()) }),
	}
	addJobFlags(cmd, &flags, "table", "cache-dir", "cache-limit")
	return cmd
}

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "init DIR",
		Short:             "Start a Go module that uses rddc, or set up an existing one",
		Example:           "  rddc init shop && cd shop && go run .\n  rddc init .    # in a module of yours",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			root, created, err := project.Init(cmd.Context(), args[0])
			switch {
			case err != nil:
			case created:
				cmd.PrintErrf("Created %s. In it, try: go run .\n", root)
			default:
				cmd.PrintErrf("Copied rddc to %s. In a package with .sql files, add:\n\t//go:generate go tool rddc generate\n",
					filepath.Join(root, project.SourceDir))
			}
			return err
		},
	}
}

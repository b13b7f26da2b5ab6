package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/catalog"
	"github.com/rddc/rddc/compiler/project"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/runtime/job"
)

// scriptFlags are the flags of a command that compiles a script.
type scriptFlags struct {
	job.Flags
	commands []string
	s3       bool
}

// addJobFlags gives a command those of the job flags that are named, or all.
func addJobFlags(cmd *cobra.Command, flags *job.Flags, names ...string) {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Register(set)
	set.VisitAll(func(f *flag.Flag) {
		if len(names) == 0 || slices.Contains(names, f.Name) {
			cmd.Flags().AddGoFlag(f)
		}
	})
}

func (s *scriptFlags) register(cmd *cobra.Command, jobFlags ...string) *cobra.Command {
	cmd.Flags().StringArrayVarP(&s.commands, "command", "c", nil, "compile this `SQL`, after any files")
	addJobFlags(cmd, &s.Flags, jobFlags...)
	return cmd
}

func (s *scriptFlags) compile(cmd *cobra.Command, paths []string) (*compiler.Unit, error) {
	var files []compiler.File
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, compiler.File{Name: path, Text: string(text)})
	}
	for _, text := range s.commands {
		files = append(files, compiler.File{Name: "<command>", Text: text})
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("name a SQL file, or give SQL with -c; see %s --help", cmd.CommandPath())
	}
	unit, err := compiler.Compile(files, catalog.NewLive(cmd.Context(), s.Engine()), s.Query)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, t := range unit.Tables {
		names = append(names, t.Name)
	}
	return unit, s.CheckTables(names)
}

// job compiles the script to Go, and returns it with the builder to use.
func (s *scriptFlags) job(cmd *cobra.Command, paths []string) (map[string][]byte, toolchain.Builder, error) {
	unit, err := s.compile(cmd, paths)
	if err != nil {
		return nil, toolchain.Builder{}, err
	}
	unit.S3 = s.s3 || slices.ContainsFunc(s.Args(), func(arg string) bool { return strings.Contains(strings.ToLower(arg), "=s3://") })
	files, err := unit.Job()
	dir, dirErr := s.Cache().Resolved()
	return files, toolchain.Builder{Cache: dir}, errors.Join(err, dirErr)
}

func runCommand() *cobra.Command {
	var s scriptFlags
	return s.register(&cobra.Command{
		Use:   "run FILE.sql... | -c SQL | ./pkg",
		Short: "Compile a script or a main package, and run it",
		Example: `  rddc run -c "SELECT count(*) FROM 'visits.csv'"
  rddc run tables.sql report.sql --query TopVisitors -p since=2026-01-01 --format csv
  rddc run ./wordcount --input hamlet.txt --workers 2`,
		DisableFlagParsing: true, // a package has flags of its own
		RunE: func(cmd *cobra.Command, args []string) error {
			if isPackage(args[:min(1, len(args))]) {
				return runPackage(cmd.Context(), args[0], args[1:])
			}
			if err := cmd.Flags().Parse(args); err != nil {
				return cmd.FlagErrorFunc()(cmd, err)
			}
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			if isPackage(cmd.Flags().Args()) {
				return errors.New("put the flags after the package")
			}
			files, builder, err := s.job(cmd, cmd.Flags().Args())
			if err != nil {
				return err
			}
			return builder.Run(cmd.Context(), files, func(binary string) error { return become(binary, s.Args()) })
		},
	})
}

func buildCommand() *cobra.Command {
	var s scriptFlags
	var output string
	cmd := &cobra.Command{
		Use:   "build FILE.sql... | -c SQL | ./pkg -o JOB",
		Short: "Compile a script or a main package to a static binary",
		Long: `Compile a script to a static binary, for the platform that GOOS and GOARCH name.
The binary takes the flags of "rddc run". Here, --table only says where to look for
a table's columns and statistics.`,
		Example: "  rddc build report.sql -o report && ./report --format jsonl",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if output == "" {
				return errors.New("name the binary with -o")
			}
			if isPackage(paths) {
				return project.Build(cmd.Context(), paths[0], output, nil)
			}
			files, builder, err := s.job(cmd, paths)
			if err != nil {
				return err
			}
			return builder.Build(cmd.Context(), files, output)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the binary to this `FILE`")
	cmd.Flags().BoolVar(&s.s3, "s3", false, "let the job be given s3:// locations, though the script names none")
	return s.register(cmd, "query", "table", "cache-dir", "cache-limit")
}

func explainCommand() *cobra.Command {
	var s scriptFlags
	var source bool
	cmd := &cobra.Command{
		Use:   "explain FILE.sql... | -c SQL | ./pkg",
		Short: "Print the plan and the stages of each query",
		Long: `Print the plan and the stages of each query. All steps of a stage are fused into one
loop; its last line says what ended it.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if isPackage(paths) {
				return explainPackage(cmd, paths[0], source)
			}
			unit, err := s.compile(cmd, paths)
			if err != nil {
				return err
			}
			text := unit.Explain()
			if source {
				files, err := unit.Job()
				if err != nil {
					return err
				}
				text = string(files[compiler.JobFile])
			}
			_, err = strings.NewReader(text).WriteTo(cmd.OutOrStdout())
			return err
		},
	}
	cmd.Flags().BoolVar(&source, "go", false, "print the generated Go instead")
	return s.register(cmd)
}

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
}

// addJobFlags gives a command those of the job flags that are named, or all.
func addJobFlags(cmd *cobra.Command, flags *job.Flags, names ...string) {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Register(set)
	set.VisitAll(func(f *flag.Flag) {
		if len(names) == 0 || slices.Contains(names, f.Name) {
			cmd.Flags().AddGoFlag(f)
			if complete := flagCompletions[f.Name]; complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // the flag is there, and new
			}
		}
	})
}

func (s *scriptFlags) register(cmd *cobra.Command, jobFlags ...string) *cobra.Command {
	cmd.Flags().StringArrayVarP(&s.commands, "command", "c", nil, "compile this `SQL`, after any files")
	addJobFlags(cmd, &s.Flags, jobFlags...)
	cmd.ValidArgsFunction = completeScripts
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
	return unit, s.CheckTables(unit.TableNames())
}

func buildCommand() *cobra.Command {
	var s scriptFlags
	var output string
	var s3, ui, cluster bool
	cmd := &cobra.Command{
		Use:   "build FILE.sql... | -c SQL | ./pkg -o JOB",
		Short: "Compile a script or a main package to a static binary",
		Long: `Compile a script to a static binary, for the platform that GOOS and GOARCH name.
The binary takes the flags of "rddc run". Here, --table only says where to look for
a table's columns and statistics.`,
		Example: "  rddc build report.sql -o report && ./report --format jsonl\n  GOOS=linux GOARCH=arm64 rddc build report.sql -o report",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if output == "" {
				return errors.New("name the binary with -o")
			}
			services := []string{job.Report, job.Profile}
			if ui {
				services = append(services, job.UI)
			}
			if cluster {
				services = append(services, job.Clustered)
			}
			if isPackage(paths) {
				return project.Build(cmd.Context(), paths[0], output, nil, services)
			}
			unit, err := s.compile(cmd, paths)
			if err != nil {
				return err
			}
			unit.Suit(&s.Flags)
			unit.S3, unit.Services = unit.S3 || s3, services
			files, err := unit.Job()
			dir, dirErr := s.Cache().Resolved()
			if err = errors.Join(err, dirErr); err != nil {
				return err
			}
			return toolchain.Builder{Cache: dir}.Build(cmd.Context(), files, output)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the binary to this `FILE`")
	cmd.Flags().BoolVar(&s3, "s3", false, "let the job be given s3:// locations, though the script names none")
	cmd.Flags().BoolVar(&cluster, "cluster", false, "make the job the driver and the worker of a cluster too, which links Temporal's client")
	cmd.Flags().BoolVar(&ui, "ui", false, "let the job be given --ui, which links a web server")
	return s.register(cmd, "query", "table", "cache-dir", "cache-limit")
}

func explainCommand() *cobra.Command {
	var s scriptFlags
	var source bool
	cmd := &cobra.Command{
		Use:   "explain FILE.sql... | -c SQL | ./pkg",
		Short: "Print the plan and the stages of each query",
		Long: `Print the plan and the stages of each query. All steps of a stage are fused into one
loop; its last line says what ended it. For rows and times, run EXPLAIN ANALYZE SELECT ...`,
		Example: "  rddc explain report.sql --query TopVisitors\n  rddc explain report.sql --go | less",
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
	s.register(cmd)
	// These do not change a plan. They are accepted so that "explain" can replace "run" in a command line.
	for _, name := range strings.Fields("p format workers memory-limit metrics report ui cpu-profile heap-profile log log-json no-progress") {
		cmd.Flag(name).Hidden = true
	}
	return cmd
}

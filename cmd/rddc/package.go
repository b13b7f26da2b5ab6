package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rddc/rddc/compiler/project"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/job"
)

// isPackage reports whether the arguments are one folder, and not SQL files.
func isPackage(args []string) bool {
	if len(args) != 1 {
		return false
	}
	info, err := os.Stat(args[0])
	return err == nil && info.IsDir()
}

// runPackage keeps one binary for each folder and setting, and builds it again once a source has changed.
func runPackage(ctx context.Context, dir string, args []string) error {
	cache, err := cachedir.Dir{}.Resolved()
	if err != nil {
		return err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	services := servicesIn(args)
	run := func(binary string) error { return become(binary, args, os.Environ()) }
	return toolchain.Builder{Cache: cache}.Keep(ctx, project.Setting(absolute, services), run, func(_ cachedir.Entry, binary string) (bool, error) {
		return project.Refresh(ctx, dir, binary, services)
	})
}

// servicesIn finds the job flags that need a service among arguments that only the package can parse.
func servicesIn(args []string) (services []string) {
	needs := map[string]string{"report": job.Report, "ui": job.UI, "cpu-profile": job.Profile, "heap-profile": job.Profile}
	for _, arg := range args {
		if name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); strings.HasPrefix(arg, "-") && needs[name] != "" {
			services = append(services, needs[name])
		}
	}
	return services
}

func explainPackage(cmd *cobra.Command, dir string, source bool) error {
	compiled, _, err := project.Overlay(cmd.Context(), dir, toolchain.ThisMachine)
	if err != nil {
		return err
	}
	text := compiled.Explain()
	if source {
		text = string(compiled.Source)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return err
}

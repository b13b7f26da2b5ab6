package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rddc/rddc/compiler/project"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/runtime/store"
)

// isPackage reports whether the arguments are one folder, and not SQL files.
func isPackage(args []string) bool {
	if len(args) != 1 {
		return false
	}
	info, err := os.Stat(args[0])
	return err == nil && info.IsDir()
}

// runPackage keeps one binary for each folder, which the go command leaves alone while
// it is up to date.
func runPackage(ctx context.Context, dir string, args []string) error {
	cache, err := store.Dir("")
	if err != nil {
		return err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(cache, "jobs"), 0o700); err != nil {
		return err
	}
	binary := filepath.Join(cache, "jobs", fmt.Sprintf("%.16x.exe", sha256.Sum256([]byte(absolute))))
	if err := project.Build(ctx, dir, binary, toolchain.ThisMachine); err != nil {
		return err
	}
	return become(binary, args)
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

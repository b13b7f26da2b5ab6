package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/rddc/rddc/compiler/toolchain"
)

// version is that of the module, which for a checkout names its commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return "(unknown)"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of rddc, and of the Go that it builds jobs with",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, found, err := toolchain.Version(cmd.Context())
			builder := fmt.Sprintf("jobs are built with %s, at %s", found, path)
			if err != nil {
				builder = err.Error()
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "rddc %s %s/%s, source %.12s, built with %s\n%s\n",
				version(), runtime.GOOS, runtime.GOARCH, toolchain.SourceDigest(), runtime.Version(), builder)
			return err
		},
	}
}

package main

import (
	"os"
	"regexp"

	"github.com/spf13/cobra"
)

// This file tells a user's shell what the arguments of a command may be.

func completeScripts(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return []cobra.Completion{"sql"}, cobra.ShellCompDirectiveFilterFileExt
}

func completeFolders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

var annotation = regexp.MustCompile(`(?m)^\s*--\s*name:\s*(\w+)`)

// completeQueries does not bind the files, which could mean reading their tables.
func completeQueries(_ *cobra.Command, paths []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, path := range paths {
		text, _ := os.ReadFile(path) // then it has none
		for _, match := range annotation.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func oneOf(choices ...cobra.Completion) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

// flagCompletions has those job flags whose values are not files.
var flagCompletions = map[string]cobra.CompletionFunc{
	"query": completeQueries, "format": oneOf("table", "csv", "jsonl"), "log": oneOf("debug", "info", "warn", "error"), "cache-dir": completeFolders,
	"p": oneOf(), "workers": oneOf(), "memory-limit": oneOf(), "cache-limit": oneOf(),
}

// Package golden holds the end-to-end cases, each a txtar file in testdata. A case
// that compiles is always built, vetted and run, whatever it compares.
//
// The text before the first section says what the case is for. The sections are:
//
//	NAME.sql      the script; several are read in order
//	NAME.go       a main package of jobs, which the script is then part of
//	NAME.csv      data, which may also be .tsv, .jsonl, .json or .txt
//	flags         job flags for every run, split at white space
//	plan          the optimised plan of each query
//	stages        the stages of each query, and the kernels of each job
//	go            the generated source
//	diagnostics   the errors of a script that must not compile
//	rows [FLAGS]  what the job prints, with more flags; there may be several
//
// If all queries have names, rows shows each under its name, and one that fails shows
// its message after "error: ". A case without rows must run without error. Data that
// txtar cannot hold goes in a folder beside the case, with the same name.
//
// To add an expectation, add its section empty. Then, and after any intended change:
//
//	UPDATE=1 go test ./...
package golden

package oracle

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file finds which queries of a job kept it from being built.

var diagnostic = regexp.MustCompile(`(?m)^\S*job\d+\.sql:(\d+):.*`)

// blame finds the queries that the compiler's message points into.
func (w *Workshop) blame(queries []string, failure error) map[int]error {
	blamed := map[int]error{}
	for _, found := range diagnostic.FindAllStringSubmatch(failure.Error(), -1) {
		line, _ := strconv.Atoi(found[1])
		line -= strings.Count(w.Schema, "\n") + 1
		for i := 0; i < len(queries) && line > 0; i++ {
			if line -= strings.Count(queries[i], "\n") + 2; line <= 0 {
				blamed[i] = errors.New(found[0])
			}
		}
	}
	return blamed
}

var (
	goDiagnostic = regexp.MustCompile(`(?m)^\S*(?:script|job\d+)\.go:(\d+):.*`)
	queryMethod  = regexp.MustCompile(`^func \(q \*q(\d+)Query\)`)
)

// blameGo finds the queries of the latest job whose methods Go complained of.
func (w *Workshop) blameGo(failure error) map[int]error {
	source, _ := w.source(w.latest()) // without it, none is blamed
	blamed, lines := map[int]error{}, strings.Split(string(source), "\n")
	for _, found := range goDiagnostic.FindAllStringSubmatch(failure.Error(), -1) {
		line, _ := strconv.Atoi(found[1])
		for _, text := range slices.Backward(lines[:min(line, len(lines))]) {
			if method := queryMethod.FindStringSubmatch(text); method != nil {
				i, _ := strconv.Atoi(method[1])
				blamed[i] = errors.New(found[0])
				break
			}
		}
	}
	return blamed
}

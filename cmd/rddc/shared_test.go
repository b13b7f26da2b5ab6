//go:build shared

package main

import "testing"

func TestScriptsOnRealData(t *testing.T) { runScripts(t, "testdata/shared") }

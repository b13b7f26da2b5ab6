// Package templates holds the text whose shape never depends on a plan.
package templates

import (
	"embed"
	"strings"
)

// JobMain is the main.go of a job. The generated file beside it declares script.
//
//go:embed job/main.go.txt
var JobMain []byte

// ReusableMain is JobMain for a job that is handed its constants.
//
//go:embed job/reusable.go.txt
var ReusableMain []byte

//go:embed project
var project embed.FS

// Project returns the files of a new project, by name, apart from its go.mod.
func Project() map[string][]byte {
	files := map[string][]byte{}
	entries, _ := project.ReadDir("project") // embedded files cannot fail
	for _, entry := range entries {
		files[strings.TrimSuffix(entry.Name(), ".txt")], _ = project.ReadFile("project/" + entry.Name())
	}
	return files
}

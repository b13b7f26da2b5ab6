package zone

import (
	"archive/zip"
	_ "embed"
	"io"
	"strings"
	"sync"
	"time"
)

// The IANA database, which is in the public domain, as Go ships it. Package time would
// prefer the machine's own copy, and two machines could then give different answers.
//
//go:generate cp $GOROOT/lib/time/zoneinfo.zip .
//go:embed zoneinfo.zip
var archive string

// files finds a zone's rules by its name in lower case.
var files = sync.OnceValue(func() map[string]*zip.File {
	reader, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil {
		panic(err)
	}
	byName := map[string]*zip.File{}
	for _, file := range reader.File {
		byName[strings.ToLower(file.Name)] = file
	}
	return byName
})

func load(name string) (*time.Location, bool) {
	file := files()[strings.ToLower(name)]
	if file == nil {
		return nil, false
	}
	contents, err := file.Open()
	if err != nil {
		panic(err)
	}
	rules, _ := io.ReadAll(contents) // too few of them would not load
	location, err := time.LoadLocationFromTZData(file.Name, rules)
	return location, err == nil
}

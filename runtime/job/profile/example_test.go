package profile_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/runtime/job/profile"
)

func ExampleStart() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	stop, err := profile.Start(filepath.Join(dir, "cpu.pprof"), filepath.Join(dir, "heap.pprof"))
	if err != nil {
		log.Fatal(err)
	}
	// Run queries here.
	if err := stop(); err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"cpu.pprof", "heap.pprof"} {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		fmt.Println(name, len(text) > 0)
	}
	// Output:
	// cpu.pprof true
	// heap.pprof true
}

// Package profile gives a job the flags --cpu-profile and --heap-profile. "rddc run" and
// "rddc build" link it. A program that the go command builds imports it for its effect:
//
//	import _ "github.com/rddc/rddc/runtime/job/profile"
package profile

import (
	"errors"
	"os"
	"runtime"
	"runtime/pprof"

	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/watch"
)

func init() {
	job.Provide(job.Profile, func(f *job.Flags, _ *watch.Recorder) (func() error, error) { return Start(f.CPUProfile, f.HeapProfile) })
}

// Start profiles the process until stop is called, and writes the files for "go tool pprof".
// Either name may be empty. Each stage of a query is a function, such as topQuery.stage1.
func Start(cpuFile, heapFile string) (stop func() error, err error) {
	var cpu, heap *os.File
	if heapFile != "" {
		if heap, err = os.Create(heapFile); err != nil {
			return nil, err
		}
	}
	if cpuFile != "" {
		if cpu, err = os.Create(cpuFile); err == nil {
			err = pprof.StartCPUProfile(cpu)
		}
	}
	if err != nil {
		_, _ = cpu.Close(), heap.Close() // either may be nil, and nothing was written
		return nil, err
	}
	return func() (err error) {
		if cpu != nil {
			pprof.StopCPUProfile()
			err = cpu.Close()
		}
		if heap != nil {
			runtime.GC() // a profile is as of the last collection, and a job may have had none
			err = errors.Join(err, pprof.Lookup("allocs").WriteTo(heap, 0), heap.Close())
		}
		return err
	}, nil
}

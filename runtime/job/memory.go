package job

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	gometrics "runtime/metrics"
)

// A job that stays below this size never collects. Most of what a query allocates
// lives until it ends, so early collections would find nothing.
const firstCollection = 256 << 20

// tuneCollector sets the collector for a process that is nothing but a job, unless
// the user has set it through the environment.
func tuneCollector(limit Size) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if limit == 0 {
		limit = math.MaxInt64
	}
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(min(firstCollection, int64(limit)))
	runtime.AddCleanup(new([64]byte), func(struct{}) { // runs after the first collection
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(int64(limit))
	}, struct{}{})
}

// checkMemory fails if the last collection found more than limit bytes in use.
func checkMemory(limit Size) error {
	if limit != 0 && readMetric("/gc/heap/live:bytes") > uint64(limit) {
		return fmt.Errorf("the query holds more than the memory limit of %s; raise --memory-limit", &limit)
	}
	return nil
}

func readMetric(name string) uint64 {
	sample := []gometrics.Sample{{Name: name}}
	gometrics.Read(sample)
	return sample[0].Value.Uint64()
}

package job

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	gometrics "runtime/metrics"
	"strconv"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// A job that stays below this size never collects. Most of what a query allocates
// lives until it ends, so early collections would find nothing.
const firstCollection = 256 << 20

// A task needs about this much, however little it keeps.
const bytesPerWorker = 48 << 20

// workers returns how many the flags ask for, or else as many as the memory allows.
func (f *Flags) workers() int {
	workers := runtime.GOMAXPROCS(0)
	if f.MemoryLimit != 0 || workers > 4 {
		workers = min(workers, max(1, int(limitOf(f.MemoryLimit)/bytesPerWorker)))
	}
	if f.MemoryLimit != 0 {
		workers = min(workers, spill.Tasks(int64(f.MemoryLimit)))
	}
	return cmp.Or(int(f.Workers), workers)
}

func limitOf(flag Size) int64 {
	if flag == 0 {
		return spill.DefaultLimit()
	}
	return int64(flag)
}

// collector is the state of a process that is nothing but a job, until it first collects.
var collector struct {
	sync.Mutex
	waiting bool
	limit   Size
}

// tuneCollector sets the collector for such a process, unless the user has set it through
// the environment.
func tuneCollector(limit Size) {
	first := int64(firstCollection)
	if limit != 0 {
		mem.LimitSlabs(int64(limit) / 32)
		first = min(first, int64(limit))
	}
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	collector.waiting, collector.limit = true, limit
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(first)
	runtime.AddCleanup(new([64]byte), func(struct{}) { // runs after the first collection
		collector.Lock()
		defer collector.Unlock()
		collector.waiting = false
		debug.SetMemoryLimit(limitOf(limit))
		paceCollector(uint64(first))
	}, struct{}{})
}

// expectGarbage is for a job that runs users' Go, which allocates for each row. Unless the job
// is over at once, its heap goes on huge pages.
func expectGarbage(limit Size) {
	const grace, most = 15 * time.Millisecond, 1 << 30
	if limit == 0 && strconv.IntSize == 64 && os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		time.AfterFunc(grace, func() { mem.AdviseHeap(int(min(most, spill.DefaultLimit()/4))) })
	}
}

// paceCollector lets the heap double between collections, or grow less if little of it has to be
// scanned, since new memory then costs more than they do. It may always grow to a floor: a job
// that spills keeps little and makes much garbage, so it would else collect all the time.
func paceCollector(floor uint64) {
	live := max(readMetric("/gc/heap/live:bytes"), 4<<20)
	growth := max(min(live, max(4*readMetric("/gc/scan/heap:bytes"), floor)), live/4)
	debug.SetGCPercent(int(100*max(live+growth, floor)/live) - 100)
	runtime.AddCleanup(new([64]byte), paceCollector, floor)
}

// putOffCollection leaves out of the count the rows that are known to be kept.
func putOffCollection(held int64) {
	collector.Lock()
	defer collector.Unlock()
	if collector.waiting {
		debug.SetMemoryLimit(min(firstCollection+min(held, 4*firstCollection), limitOf(collector.limit)))
	}
}

// checkMemory fails if the last collection found more than limit bytes in use, which is
// then in something that cannot spill.
func checkMemory(limit Size) error {
	slack := max(limit/8, 16<<20) // for all that was made during the collection, and for buffers that no limit shrinks
	if limit != 0 && readMetric("/gc/heap/live:bytes") > uint64(limit+slack) {
		return fmt.Errorf("the job holds more than the memory limit of %s in values that cannot be spilled, "+
			"such as one group's; raise --memory-limit", &limit)
	}
	return nil
}

func readMetric(name string) uint64 {
	sample := []gometrics.Sample{{Name: name}}
	gometrics.Read(sample)
	return sample[0].Value.Uint64()
}

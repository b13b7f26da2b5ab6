//go:build servers

package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/race"
)

// What all tests share.
var (
	server     temporal
	weed       seaweed
	sqlJob     string
	dslJob     string
	words      string
	namespaces atomic.Int32
)

// Each cluster has a namespace of its own, so that its workers serve no other test.
const mostClusters = 32

func TestMain(m *testing.M) {
	flag.Parse()
	dir, err := os.MkdirTemp("", "cluster")
	if err == nil {
		err = errors.Join(setUpAndRun(dir, m), os.RemoveAll(dir))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func setUpAndRun(dir string, m *testing.M) error {
	data, err := race.NewFolder("cluster-tests")
	if err != nil {
		return err
	}
	if sqlJob, _, err = buildTPCH(data, 0.05, 20_000, "CACHE TABLE orders;\n"); err != nil {
		return err
	}
	source, err := os.ReadFile("testdata/main.go")
	if err == nil {
		dslJob, err = data.Program("jobs", map[string][]byte{"main.go": source}, "--cluster")
	}
	var text bytes.Buffer
	for i := range uint64(1_000_000) {
		fmt.Fprintf(&text, "w%d%c", i*i*0x9E3779B97F4A7C15>>40%(1+i%50_000), " \n"[i%10/9])
	}
	if words = data.Path("words.txt"); errors.Join(err, os.WriteFile(words, text.Bytes(), 0o666)) != nil {
		return fmt.Errorf("cannot make the jobs: %w", err)
	}
	var flags []string
	for i := range mostClusters {
		flags = append(flags, "--namespace", fmt.Sprint("n", i+1))
	}
	if server, err = startTemporal(dir, freePort(), flags...); err != nil {
		return err
	}
	defer server.kill()
	if weed, err = startSeaweed(dir); err != nil {
		return err
	}
	defer weed.kill()
	m.Run()
	return nil
}

// A cluster is some workers, with a namespace and a place in S3.
type cluster struct {
	*testing.T
	site
	namespace string
	workers   []*process
}

func newCluster(t *testing.T, job string) *cluster {
	namespace := fmt.Sprint("n", namespaces.Add(1))
	return &cluster{T: t, namespace: namespace, site: site{
		job: job, dir: t.TempDir(), temporal: server.address, scratch: "s3://" + bucket + "/" + namespace,
		env: append([]string{"TEMPORAL_NAMESPACE=" + namespace}, weed.env...),
	}}
}

func (c *cluster) must(p *process, err error) *process {
	if p != nil {
		c.Cleanup(p.kill)
	}
	require.NoError(c, err)
	return p
}

func (c *cluster) join(n int) *cluster {
	for range n {
		c.workers = append(c.workers, c.must(c.worker("debug")))
	}
	return c
}

func (c *cluster) drive(flags ...string) *process { return c.must(c.driver(flags...)) }

func (c *cluster) answer(p *process) string {
	output, err := p.output()
	require.NoError(c, err)
	return output
}

// alone runs the job on one machine.
func (c *cluster) alone(flags ...string) string {
	return c.answer(c.must(start(c.dir, nil, c.job, append(flags, "--cache-dir", c.dir)...)))
}

// failure returns what a driver says that must fail.
func (c *cluster) failure(p *process) string {
	_, err := p.output()
	require.Error(c, err)
	return p.complaints()
}

// objects returns the keys of those in scratch.
func (c *cluster) objects() (keys []string) {
	for object := range weed.ListObjectsIter(c.Context(), bucket, minio.ListObjectsOptions{Prefix: c.namespace + "/", Recursive: true}) {
		if require.NoError(c, object.Err); !strings.HasSuffix(object.Key, "/") {
			keys = append(keys, object.Key)
		}
	}
	return keys
}

// A part is a partition of a stage, or of a cached RDD.
type part struct {
	id        string
	partition int
}

func partsOf(object string) (parts []part) {
	var first, end int
	id, span, _ := strings.Cut(object, "-")
	_, _ = fmt.Sscanf(span, "%d-%d", &first, &end) // or else it is no task's
	for i := first; i < end; i++ {
		parts = append(parts, part{id, i})
	}
	return parts
}

// work returns who has computed each partition, in tasks that ended and for caches.
func (c *cluster) work() (tasks, cached map[part][]*process) {
	tasks, cached = map[part][]*process{}, map[part][]*process{}
	for _, w := range c.workers {
		for _, e := range w.logged("task") {
			for _, p := range partsOf(e.Object) {
				tasks[p] = append(tasks[p], w)
			}
		}
		for _, e := range w.logged("computes a cached partition") {
			cached[part{e.ID, e.Partition}] = append(cached[part{e.ID, e.Partition}], w)
		}
	}
	return tasks, cached
}

// when calls strike once, as some worker says a message for the n-th time among all.
func (c *cluster) when(n int32, matches func(event) bool, strike func(*process, event)) {
	var count atomic.Int32
	for _, w := range c.workers {
		w.on(func(e event) {
			if matches(e) && count.Add(1) == n {
				strike(w, e)
			}
		})
	}
}

func says(message string) func(event) bool { return func(e event) bool { return e.Msg == message } }

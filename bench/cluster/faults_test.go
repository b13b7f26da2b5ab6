//go:build servers

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A trial is a job on three workers, and what it gives on one machine.
type trial struct {
	*cluster
	flags []string
	want  string
	midst int32 // so many tasks begin before it is half done
}

// forBoth runs the 22 queries of TPC-H, and then word count, PageRank and k-means.
func forBoth(t *testing.T, test func(*trial)) {
	t.Parallel()
	for name, r := range map[string]trial{
		"sql": {cluster: &cluster{site: site{job: sqlJob}}, flags: []string{"--format", "csv"}, midst: 120},
		"dsl": {cluster: &cluster{site: site{job: dslJob}}, flags: []string{"--jobs", "words,ranks,means", "--path", words, "--shortest", "4"}, midst: 80},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r.cluster = newCluster(t, r.job)
			r.want = r.alone(r.flags...)
			test(&r)
		})
	}
}

func (r *trial) check(driver *process) {
	require.Equal(r, r.want, r.answer(driver))
	assert.Empty(r, r.objects(), "what is left in scratch")
}

// onlyLost checks that no task was repeated but those that the victim, if any, had taken. Its
// silence may earn each a retry, and both of those a straggler's second attempt. If it resumes,
// it also runs whatever it was offered meanwhile.
func (r *trial) onlyLost(victim *process) (rebuilt int) {
	tasks, cached := r.work()
	repeated := map[string]bool{}
	for p, by := range tasks {
		others := slices.DeleteFunc(slices.Clone(by), func(w *process) bool { return w == victim })
		assert.True(r, len(by) == 1 || len(others) <= 3 && victim != nil, "partition %v ran %d times", p, len(by))
		if len(by) > 1 {
			repeated[p.id] = true
		}
	}
	assert.LessOrEqual(r, len(repeated), 4, "only stages that were running may have repeated tasks")
	for _, by := range cached {
		if len(by) > 1 && slices.Contains(by, victim) {
			rebuilt++
		}
	}
	return rebuilt
}

func TestWithNoFault(t *testing.T) {
	forBoth(t, func(r *trial) {
		r.check(r.join(3).drive(r.flags...))
		r.onlyLost(nil)
		_, cached := r.work()
		require.NotEmpty(r, cached)
		for p, by := range cached {
			assert.Len(r, by, 1, "tasks go to the cached partition %v", p)
		}
		for _, w := range r.workers {
			assert.NotEmpty(r, w.logged("task"))
		}
	})
}

// midStage strikes a worker that has cached partitions, as it begins a task.
func (r *trial) midStage(signal os.Signal) (driver, victim *process) {
	struck := make(chan *process, 1)
	caching := func(e event) bool {
		return e.Msg == "task begins" || e.Msg == "computes a cached partition"
	}
	r.join(3).when(r.midst, caching, func(*process, event) {
		go func() {
			victim := slices.MaxFunc(r.workers, func(a, b *process) int {
				return len(a.logged("computes a cached partition")) - len(b.logged("computes a cached partition"))
			})
			victim.on(func(e event) {
				if e.Msg == "task begins" && len(struck) == 0 {
					victim.react = nil
					assert.NoError(r, victim.Process.Signal(signal))
					struck <- victim
				}
			})
		}()
	})
	driver = r.drive(r.flags...)
	require.NoError(r, driver.until(func() bool { return len(struck) > 0 }))
	return driver, <-struck
}

func TestAWorkerIsKilledAndAnotherJoins(t *testing.T) {
	forBoth(t, func(r *trial) {
		driver, victim := r.midStage(syscall.SIGKILL)
		r.join(1)
		r.check(driver)
		assert.Positive(r, r.onlyLost(victim), "cached partitions that were rebuilt")
		assert.NotEmpty(r, r.workers[3].logged("task"))
	})
}

func TestAWorkerIsFrozenAndResumes(t *testing.T) {
	forBoth(t, func(r *trial) {
		driver, victim := r.midStage(syscall.SIGSTOP)
		// The driver notices only if it sends the victim another task, and may finish without.
		if err := driver.until(func() bool { return strings.Contains(driver.complaints(), "does not answer") }); err != nil {
			r.Log(err)
		}
		require.NoError(r, victim.Process.Signal(syscall.SIGCONT))
		require.Equal(r, r.want, r.answer(driver))
		r.onlyLost(victim)
	})
}

func TestTheDriverIsKilled(t *testing.T) {
	forBoth(t, func(r *trial) {
		flags := append([]string{"--run-id", "nightly"}, r.flags...)
		due := make(chan struct{})
		r.join(3).when(r.midst, says("task begins"), func(*process, event) { close(due) })
		first := r.drive(flags...)
		select {
		case <-due:
		case <-first.ended:
		}
		first.kill()
		require.Error(r, first.err)
		before, _ := r.work()

		second := r.drive(flags...)
		r.check(second)
		assert.Contains(r, second.complaints(), "rejoining the run")
		r.onlyLost(nil)

		// A stage with another name would not count as repeated, so compare with an undisturbed run.
		both, _ := r.work()
		r.check(r.drive(flags...))
		tasks, _ := r.work()
		again := 0
		for _, by := range tasks {
			again += len(by)
		}
		assert.NotEmpty(r, before)
		assert.Equal(r, again-len(both), len(both))
	})
}

func TestObjectsAreDeletedAndDamaged(t *testing.T) {
	forBoth(t, func(r *trial) {
		spoilt := make(chan string, 1000)
		r.join(3)
		for i, w := range r.workers[:2] {
			ended := 0
			w.on(func(e event) {
				if e.Msg != "task" {
					return
				}
				if ended++; ended%10 > 0 || ended > 40 {
					return
				}
				for object := range weed.ListObjectsIter(r.Context(), bucket, minio.ListObjectsOptions{Prefix: r.namespace + "/" + e.Job + "/" + e.Object + "."}) {
					if spoilt <- e.Object; i == 0 {
						assert.NoError(r, weed.RemoveObject(r.Context(), bucket, object.Key, minio.RemoveObjectOptions{}))
					} else {
						_, err := weed.PutObject(r.Context(), bucket, object.Key, bytes.NewReader(make([]byte, object.Size)), object.Size, minio.PutObjectOptions{})
						assert.NoError(r, err)
					}
				}
			})
		}
		driver := r.drive(r.flags...)
		require.Equal(r, r.want, r.answer(driver))
		require.Contains(r, driver.complaints(), "is made again")
		var lost []part
		for len(spoilt) > 0 {
			lost = append(lost, partsOf(<-spoilt)...)
		}
		tasks, _ := r.work()
		for p, by := range tasks {
			assert.True(r, len(by) == 1 || slices.Contains(lost, p), "partition %v ran %d times", p, len(by))
		}
	})
}

func TestALostShuffleComesBackTheSameOrNotAtAll(t *testing.T) {
	for _, random := range []string{"0", "1"} {
		t.Run(random, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, dslJob)
			c.scratch = c.TempDir()
			driver, paused := c.join(1).drive("--jobs", "twice", "-n", random), filepath.Join(c.dir, "paused")
			require.NoError(t, driver.until(func() bool { _, err := os.Stat(paused); return err == nil }))
			c.join(1).workers[0].kill()
			for _, e := range c.workers[0].logged("task") {
				copies, err := filepath.Glob(filepath.Join(c.scratch, e.Job, e.Object+".*"))
				require.NoError(t, err)
				require.NoError(t, os.Remove(copies[0]))
			}
			require.NoError(t, os.Remove(paused))
			if random == "0" {
				assert.Equal(t, "twice: true\n", c.answer(driver))
				assert.Contains(t, driver.complaints(), "is made again")
			} else {
				assert.Contains(t, c.failure(driver), "its task then gave other rows")
			}
		})
	}
}

func TestTemporalIsRestarted(t *testing.T) {
	forBoth(t, func(r *trial) {
		port, flags := freePort(), []string{"--db-filename", filepath.Join(r.dir, "temporal.db"), "--sqlite-pragma", "synchronous=OFF", "--namespace", r.namespace}
		own, err := startTemporal(r.dir, port, flags...)
		r.must(own.process, err)
		r.temporal = own.address
		r.join(3).when(r.midst, says("task begins"), func(*process, event) { assert.NoError(r, own.Process.Kill()) })
		driver := r.drive(r.flags...)
		select {
		case <-own.ended:
		case <-driver.ended:
			require.FailNow(r, "the job has ended too soon", driver.complaints())
		}
		again, err := startTemporal(r.dir, port, flags...)
		r.must(again.process, err)
		require.Equal(r, r.want, r.answer(driver))

		tasks, _ := r.work()
		repeated := map[string]bool{}
		for p, by := range tasks {
			if len(by) > 1 {
				repeated[p.id] = true
			}
		}
		assert.LessOrEqual(r, len(repeated), 4, "only stages that were running may have repeated tasks")

		history, err := os.ReadFile(filepath.Join(r.dir, "temporal.db"))
		require.NoError(r, err)
		require.True(r, bytes.Contains(history, []byte("RunTask")))
		for _, private := range []string{secretKey, accessKey, "BUILDING", "Supplier#", "w1234"} {
			assert.False(r, bytes.Contains(history, []byte(private)), private)
		}
	})
}

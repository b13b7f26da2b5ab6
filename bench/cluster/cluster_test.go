//go:build servers

package main

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/oracle"
)

func TestLongStagesAndLoopsStayWithinTemporalsLimits(t *testing.T) {
	t.Parallel()
	c := newCluster(t, dslJob)
	c.scratch = c.TempDir()
	c.join(3)
	assert.Equal(t, "wide: 12497500\n", c.answer(c.drive("--jobs", "wide", "-n", "5000", "--task-partitions", "1")))
	tasks, _ := c.work()
	assert.Len(t, tasks, 5000)
	assert.Equal(t, c.alone("--jobs", "loop", "-n", "1000"), c.answer(c.drive("--jobs", "loop", "-n", "1000")))

	count := func(query string) (n int) {
		output, err := server.command("workflow", "count", "--namespace", c.namespace, "--query", query).Output()
		require.NoError(t, err)
		_, err = fmt.Sscanf(string(output), "Total: %d", &n)
		require.NoError(t, err)
		return n
	}
	assert.Greater(t, count("HistoryLength > 0"), 900)
	assert.Zero(t, count("HistoryLength > 10240 OR HistorySizeBytes > 10485760"), "those at which Temporal warns, a fifth of its limits")
}

func TestJobsShareWorkersAndKeepTheirOwnFlags(t *testing.T) {
	t.Parallel()
	c := newCluster(t, dslJob).join(3)
	drivers := map[string]*process{}
	for _, shortest := range []string{"2", "5", "6"} {
		drivers[shortest] = c.drive("--jobs", "words,words", "--path", words, "--shortest", shortest)
	}
	for shortest, driver := range drivers {
		assert.Equal(t, c.alone("--jobs", "words,words", "--path", words, "--shortest", shortest), c.answer(driver))
	}

	// The second run goes on from the first one's checkpoint. Its path is relative.
	for _, files := range [][]string{{"a b a", "b c"}, {"c c d", "a"}} {
		for _, text := range files {
			for _, dir := range []string{"here", "there"} {
				require.NoError(t, os.MkdirAll(filepath.Join(c.dir, dir, "in"), 0o777))
				require.NoError(t, os.WriteFile(filepath.Join(c.dir, dir, "in", text), []byte(text+"\n"), 0o666))
			}
		}
		assert.Equal(t, c.alone("--jobs", "stream", "--path", "here"), c.answer(c.drive("--jobs", "stream", "--path", "there")))
	}
	assert.Regexp(t, `main.go:\d+: panic in .*, partition 1: cannot take this`, c.failure(c.drive("--jobs", "bad", "--path", "this")))
	assert.Empty(t, c.objects())

	if sockets, err := os.ReadFile("/proc/net/tcp"); err == nil {
		for _, w := range c.workers {
			assertNoListener(t, w, string(sockets))
		}
	}
}

func assertNoListener(t *testing.T, p *process, sockets string) {
	files, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Process.Pid))
	require.NoError(t, err)
	more, _ := os.ReadFile("/proc/net/tcp6")
	for line := range strings.Lines(sockets + string(more)) {
		for i, fields := 0, strings.Fields(line); fields[3] == "0A" && i < len(files); i++ {
			target, _ := os.Readlink(files[i])
			assert.NotEqual(t, "socket:["+fields[9]+"]", target)
		}
	}
}

func (c *cluster) hang(flags ...string) (driver *process, cancelled func() bool) {
	slow := filepath.Join(c.dir, "slow")
	require.NoError(c, os.WriteFile(slow, nil, 0o666))
	driver = c.drive(append([]string{"-n", "12", "--slow", slow}, flags...)...)
	require.NoError(c, driver.until(func() bool { _, err := os.Stat(slow); return err != nil }))
	return driver, func() bool {
		return len(c.workers[0].logged("cancelled"))+len(c.workers[1].logged("cancelled")) == 1
	}
}

func TestAStragglerGetsASecondAttempt(t *testing.T) {
	t.Parallel()
	c := newCluster(t, dslJob).join(2)
	driver, cancelled := c.hang("--jobs", "wide")
	assert.Equal(t, "wide: 66\n", c.answer(driver))
	require.NoError(t, c.workers[0].until(cancelled))
}

func TestAnInterruptCancelsTasksAndClearsScratch(t *testing.T) {
	t.Parallel()
	c := newCluster(t, dslJob).join(2)
	driver, cancelled := c.hang("--jobs", "wide")
	require.NotEmpty(t, c.objects())
	require.NoError(t, driver.Process.Signal(os.Interrupt))
	assert.Contains(t, c.failure(driver), "interrupt")
	require.NoError(t, c.workers[0].until(cancelled))
	assert.Empty(t, c.objects())
}

func TestAnEvictedDriverRejoinsAndAppendsNothingTwice(t *testing.T) {
	t.Parallel()
	c := newCluster(t, dslJob).join(2)
	flags := []string{"--jobs", "append,wide", "--path", "s3://" + bucket + "/appended", "--run-id", "x"}
	first, _ := c.hang(flags...)
	require.NoError(t, first.Process.Signal(syscall.SIGTERM))
	c.failure(first)
	second := c.drive(append([]string{"-n", "12", "--slow", filepath.Join(c.dir, "slow")}, flags...)...)
	assert.Equal(t, "append: 2\nwide: 66\n", c.answer(second))
}

func TestGoldenCasesPrintWhatTheyDoOnOneMachine(t *testing.T) {
	t.Parallel()
	checkout, err := oracle.Checkout()
	require.NoError(t, err)
	c := newCluster(t, "")
	c.answer(c.must(start(checkout, c.env, "go", "test", "./golden", "-run", "TestGolden/^(copy|cache_buckets|dsl_loops)$", "-temporal", c.temporal)))
}

func TestMessagesNameTheCause(t *testing.T) {
	t.Parallel()
	job := []string{"--jobs", "wide", "-n", "4", "--wait-for-workers", "2s"}
	c := newCluster(t, sqlJob).join(1)
	c.job = dslJob
	assert.Contains(t, c.failure(c.drive(job...)), "no workers on the task queue")
	assert.Empty(t, c.workers[0].logged("task begins"), "it has another binary")

	c.join(1)
	c.scratch = c.TempDir()
	assert.Contains(t, c.failure(c.drive(job...)), "the scratch location is not shared")
	c.temporal = "127.0.0.1:" + freePort()
	assert.Contains(t, c.failure(c.drive(job...)), "cannot reach Temporal at "+c.temporal)
}

func TestTLSAndAnAPIKey(t *testing.T) {
	t.Parallel()
	proxy, plain := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.address}), new(http.Protocols)
	plain.SetUnencryptedHTTP2(true)
	proxy.Transport, proxy.ErrorHandler = &http.Transport{Protocols: plain}, func(http.ResponseWriter, *http.Request, error) {}
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer right-key" {
			proxy.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	front.EnableHTTP2 = true
	front.StartTLS()
	t.Cleanup(front.Close)

	c := newCluster(t, dslJob)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})
	c.temporal, c.env = front.Listener.Addr().String(), append(c.env, "TEMPORAL_TLS_SERVER_CA_CERT_DATA="+string(certificate), "TEMPORAL_API_KEY=right-key")
	assert.Equal(t, "wide: 6\n", c.answer(c.join(1).drive("--jobs", "wide", "-n", "4")))
	c.env = append(c.env, "TEMPORAL_API_KEY=wrong-key")
	complaint := c.failure(c.drive("--jobs", "wide", "-n", "4"))
	assert.Contains(t, complaint, "cannot reach Temporal")
	assert.NotContains(t, complaint, "wrong-key")
}

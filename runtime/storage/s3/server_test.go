//go:build s3

package s3

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"
)

const accessKey, secretKey = "test-access-key", "test-secret-key"

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}

// startSeaweed runs the program weed on loopback, with a bucket named "test".
func startSeaweed(t *testing.T) (endpoint string, c *client) {
	dir, port := t.TempDir(), freePort(t)
	identities := fmt.Sprintf(`{"identities": [{"name": "test", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin", "Read", "Write", "List"]}]}`, accessKey, secretKey)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600))
	args := []string{
		"server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.raftHashicorp", "-master.electionTimeout=1s",
		"-master.volumeSizeLimitMB=64", "-volume.max=100", "-volume.minFreeSpace=0", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", fmt.Sprint("-s3.port=", port),
	}
	for _, flag := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		args = append(args, fmt.Sprintf("-%s=%d", flag, freePort(t)))
	}
	output, err := os.Create(filepath.Join(dir, "log"))
	require.NoError(t, err)
	weed := exec.Command("weed", args...)
	weed.Dir, weed.Stderr, weed.Env = dir, output, []string{"HOME=" + dir}
	require.NoError(t, weed.Start())
	t.Cleanup(func() { _, _, _ = weed.Process.Kill(), weed.Wait(), output.Close() })

	endpoint = fmt.Sprint("http://127.0.0.1:", port)
	c, err = connect(endpoint, "us-east-1", credentials.NewStaticV4(accessKey, secretKey, ""))
	require.NoError(t, err)
	for tries := 0; c.MakeBucket(t.Context(), "test", minio.MakeBucketOptions{}) != nil; tries++ {
		if time.Sleep(200 * time.Millisecond); tries == 30 {
			text, _ := os.ReadFile(output.Name())
			t.Fatalf("weed did not start:\n%s", text)
		}
	}
	return endpoint, c
}

// A meddler stands between a client and the server. Its function, if it has one, answers in
// the place of the server, or passes the request on.
type meddler struct {
	endpoint string
	meddle   atomic.Pointer[func(w http.ResponseWriter, r *http.Request, server http.Handler)]
}

func newMeddler(t *testing.T, endpoint string) *meddler {
	target, err := url.Parse(endpoint)
	require.NoError(t, err)
	server, m := httputil.NewSingleHostReverseProxy(target), new(meddler)
	server.ErrorLog = log.New(io.Discard, "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := m.meddle.Load(); meddle != nil {
			(*meddle)(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	m.endpoint = front.URL
	return m
}

func (m *meddler) set(f func(http.ResponseWriter, *http.Request, http.Handler)) { m.meddle.Store(&f) }

func refuse(w http.ResponseWriter, r *http.Request, status int, code, message string) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, message)
}

// breakOff has the server do the request, and drops the connection halfway through its answer.
func breakOff(w http.ResponseWriter, r *http.Request, server http.Handler) {
	answer := httptest.NewRecorder()
	if server.ServeHTTP(answer, r); r.Method == http.MethodGet && r.URL.RawQuery == "" {
		for name, values := range answer.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes()[:answer.Body.Len()/2])
		w.(http.Flusher).Flush()
	}
	panic(http.ErrAbortHandler)
}

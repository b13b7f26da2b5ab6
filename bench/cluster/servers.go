package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// This file starts the programs temporal and weed, on loopback.

func freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer func() { _ = listener.Close() }()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

type temporal struct {
	*process
	address string
}

var offline = []string{"TEMPORAL_VERSION_CHECK_DISABLED=1"}

// startTemporal keeps the server's state in memory, unless it is given --db-filename.
func startTemporal(dir, port string, flags ...string) (temporal, error) {
	p, err := start(dir, append(offline, "HOME="+dir), "temporal", append([]string{
		"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--log-level", "error",
		"--dynamic-config-value", "history.transferProcessorMaxPollRPS=1000",
	}, flags...)...)
	t := temporal{p, "127.0.0.1:" + port}
	if err != nil {
		return t, err
	}
	return t, p.until(func() bool { return t.command("workflow", "count").Run() == nil })
}

func (t temporal) command(args ...string) *exec.Cmd {
	cmd := exec.Command("temporal", append(args, "--address", t.address)...)
	cmd.Env = append(os.Environ(), offline...)
	return cmd
}

const bucket, accessKey, secretKey = "scratch", "test-access-key", "test-secret-key"

type seaweed struct {
	*process
	*minio.Client
	env []string // with which a job finds it
}

func startSeaweed(dir string) (s seaweed, err error) {
	identities := fmt.Sprintf(`{"identities": [{"name": "test", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin", "Read", "Write", "List"]}]}`, accessKey, secretKey)
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		return s, err
	}
	port := freePort()
	args := []string{
		"server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.raftHashicorp", "-master.electionTimeout=1s",
		"-master.volumeSizeLimitMB=1024", "-volume.max=100", "-volume.minFreeSpace=0", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.port=" + port,
	}
	for _, flag := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		args = append(args, "-"+flag+"="+freePort())
	}
	s.env = []string{
		"AWS_ENDPOINT_URL_S3=http://127.0.0.1:" + port, "AWS_REGION=us-east-1", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secretKey,
	}
	if s.Client, err = minio.New("127.0.0.1:"+port, &minio.Options{Creds: credentials.NewStaticV4(accessKey, secretKey, ""), Region: "us-east-1", MaxRetries: 1}); err != nil {
		return s, err
	}
	if s.process, err = start(dir, []string{"HOME=" + dir}, "weed", args...); err != nil {
		return s, err
	}
	return s, s.until(func() bool { return s.MakeBucket(context.Background(), bucket, minio.MakeBucketOptions{}) == nil })
}

// A site is where the processes of a job meet.
type site struct {
	job, dir          string
	temporal, scratch string
	env               []string
}

func (s site) flags(more ...string) []string {
	return append([]string{"--temporal", s.temporal, "--scratch", s.scratch}, more...)
}

// worker starts one with one core's worth of tasks, in a folder of its own.
func (s site) worker(level string) (*process, error) {
	home, err := os.MkdirTemp(s.dir, "worker")
	if err != nil {
		return nil, err
	}
	p, err := start(home, append([]string{"GOMAXPROCS=1"}, s.env...), s.job, append([]string{"worker"}, s.flags("--cache-dir", home, "--log", level, "--log-json")...)...)
	if err != nil {
		return nil, err
	}
	return p, p.until(func() bool { return len(p.logged("serving")) > 0 })
}

func (s site) driver(flags ...string) (*process, error) {
	return start(s.dir, s.env, s.job, s.flags(flags...)...)
}

package race

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// Watch runs a command, and returns the peak of its anonymous memory. Linux records only
// the peak of that and mapped files together, so it is sampled, about once a millisecond.
func Watch(cmd *exec.Cmd) (peak float64, err error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		if now, err := Anonymous(cmd.Process.Pid); err == nil { // it fails once the process is ending
			peak = max(peak, now)
		}
		select {
		case err := <-ended:
			return peak, err
		case <-time.After(500 * time.Microsecond):
		}
	}
}

// Anonymous returns the resident bytes of a process that no file backs.
func Anonymous(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(status, []byte("RssAnon:"))
	var kibibytes float64
	_, err = fmt.Sscan(string(rest), &kibibytes)
	return kibibytes * 1024, err
}

//go:build unix

package main

import (
	"os"
	"syscall"
)

// become turns this process into the job, which so gets its signals and exit status.
func become(binary string, args []string) error {
	return syscall.Exec(binary, append([]string{"rddc run"}, args...), os.Environ())
}

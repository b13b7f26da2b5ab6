package publish

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriting lets the disk work while the job does, so that the last Sync is short.
func startWriting(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}

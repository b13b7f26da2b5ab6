package storage

import (
	"io/fs"
	"syscall"
	"time"
)

func changeStamp(info fs.FileInfo) (changed time.Time, inode uint64) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return time.Time{}, 0
	}
	return time.Unix(stat.Ctimespec.Unix()), stat.Ino
}

//go:build !linux && !darwin

package storage

import (
	"io/fs"
	"time"
)

func changeStamp(fs.FileInfo) (changed time.Time, inode uint64) { return time.Time{}, 0 }

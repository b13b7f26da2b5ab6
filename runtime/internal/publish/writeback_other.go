//go:build !linux

package publish

import "os"

func startWriting(*os.File, int64, int64) {}

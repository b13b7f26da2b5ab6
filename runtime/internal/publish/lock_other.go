//go:build !unix

package publish

import "os"

func lockFolder(string) *os.File { return nil }

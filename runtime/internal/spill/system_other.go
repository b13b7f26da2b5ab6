//go:build !unix

package spill

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

func createNameless(dir string) (*os.File, error) {
	const deleteOnClose = 0x04000000 // Windows' FILE_FLAG_DELETE_ON_CLOSE
	return os.OpenFile(filepath.Join(dir, "rddc-spill-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600)
}

//go:build unix

package spill

import (
	"errors"
	"os"
)

func createNameless(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "rddc-spill-")
	if err == nil {
		if err = os.Remove(f.Name()); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, err
}

package storage

import "errors"

// Put replaces a file in one step. If it fails, any older file is as it was.
func Put(system System, path string, data []byte) error {
	w, err := system.Create(path)
	if err != nil {
		return err
	}
	if _, err = w.Write(data); err == nil {
		err = w.Close()
	}
	if err == nil {
		err = w.Commit()
	}
	return errors.Join(err, w.Abort())
}

package publish

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A part is named like part-00007-rddc.csv. The mark tells it from the parts of other
// programs, with no manifest for readers to trip over.
const (
	partPrefix = "part-"
	partMark   = "-rddc"
)

func isPart(entry os.DirEntry) bool {
	rest, prefixed := strings.CutPrefix(entry.Name(), partPrefix)
	number, marked := strings.CutSuffix(strings.TrimSuffix(rest, filepath.Ext(rest)), partMark)
	_, err := strconv.ParseUint(number, 10, 64)
	return prefixed && marked && err == nil && entry.Type().IsRegular()
}

// partsIn returns the paths of a folder's parts, and fails if it holds anything else.
func partsIn(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !isPart(entry) {
			return nil, fmt.Errorf("the folder holds %q, which rddc did not write; remove it, or choose another path", entry.Name())
		}
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths, nil
}

// assemble moves the parts into a staged folder, under names that sort in their order.
func (o *Output) assemble(parts []Part) (folder string, err error) {
	folder = filepath.Join(o.staging, "folder")
	if err := os.Mkdir(folder, 0o777); err != nil {
		return "", err
	}
	width := max(5, len(strconv.Itoa(len(parts))))
	for i, part := range parts {
		name := fmt.Sprintf("%s%0*d%s%s", partPrefix, width, i, partMark, o.extension)
		if err := os.Rename(string(part), filepath.Join(folder, name)); err != nil {
			return "", err
		}
	}
	syncFolder(folder)
	return folder, nil
}

// replaceFolder puts a staged folder in the place of the old output. That is set
// aside outside the staging folder, where Close cannot remove it.
func (o *Output) replaceFolder(ready string) error {
	aside := o.staging + "-old"
	if err := os.Rename(ready, aside); err != nil {
		return err
	}
	err := exchange(aside, o.path)
	if errors.Is(err, errors.ErrUnsupported) {
		err = exchangeInSteps(aside, o.path, o.staging+"-kept")
	}
	if removeErr := removeParts(aside); removeErr != nil && err == nil {
		return fmt.Errorf("the output is written, but the old one remains in %s: %w", aside, removeErr)
	}
	return err
}

// exchangeInSteps swaps two folders where the system cannot do so at once. For a
// moment there is nothing at path.
func exchangeInSteps(fresh, path, spare string) error {
	if err := os.Rename(path, spare); err != nil {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		return errors.Join(err, os.Rename(spare, path))
	}
	return os.Rename(spare, fresh)
}

// removeParts removes a folder, unless some other file has got into it.
func removeParts(folder string) error {
	paths, err := partsIn(folder)
	if err != nil {
		return err
	}
	for _, path := range append(paths, folder) {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// syncFolder makes renames in a folder outlast a loss of power, where the system can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

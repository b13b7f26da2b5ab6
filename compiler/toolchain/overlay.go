package toolchain

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
)

// An Overlay is the contents of files, by absolute path, that a build sees in the place of
// those on the disk.
type Overlay map[string][]byte

// Link is the function of that name, through the overlay. A job for a cluster is rewritten too.
func (o Overlay) Link(ctx context.Context, dir string, env []string, output string, cluster bool, args ...string) error {
	scratch, err := os.MkdirTemp("", "rddc")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if cluster {
		if err := o.forCluster(ctx, scratch, dir, env, args...); err != nil {
			return err
		}
	}
	flag, err := o.write(scratch)
	if err != nil {
		return err
	}
	return Link(ctx, dir, env, output, append([]string{flag}, args...)...)
}

// write stores the overlay in a folder, and returns the go command's flag for it.
func (o Overlay) write(dir string) (string, error) {
	files, replace := map[string][]byte{}, map[string]string{}
	for path, source := range o {
		name := strconv.Itoa(len(files)) + ".go"
		files[name], replace[path] = source, filepath.Join(dir, name)
	}
	var err error
	if files["overlay.json"], err = json.Marshal(map[string]any{"Replace": replace}); err != nil {
		return "", err
	}
	return "-overlay=" + filepath.Join(dir, "overlay.json"), WriteFiles(dir, files)
}

// Package checkpoint is the folder in which a stream keeps its progress: one manifest, which
// is replaced in one step, and the files of rows that it names, which never change.
package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/storage"
)

// Format is the version of the manifest and of the rows' encoding. A release must read
// every earlier one.
const Format = 1

const manifestName = "checkpoint.json"

// A Folder is a checkpoint that this process has to itself.
type Folder struct {
	system storage.System
	path   string
	unlock func()
	stored []byte // the manifest's file as this process last read or wrote it
}

// An envelope is the manifest's file.
type envelope struct {
	Format   int             `json:"format"`
	Sum      string          `json:"xxh3"`
	Manifest json.RawMessage `json:"stream"`
}

var errInUse = errors.New("another stream is using it")

// Open takes a folder, which need not exist. The caller must call Close.
func Open(ctx context.Context, system storage.System, path string) (_ *Folder, err error) {
	f := &Folder{system: system, path: path, unlock: func() {}}
	if system != storage.Disk {
		return f, nil
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	// The short wait lets a process that has just been killed let go.
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	f.unlock, err = cachedir.Entry{Path: filepath.Join(path, "_stream")}.Lock(ctx, func() { giveUp(errInUse) })
	return f, err
}

// Close lets others take the folder.
func (f *Folder) Close() { f.unlock() }

// Pack implements travel.Traveller. A copy is only for reading.
func (f *Folder) Pack() (travel.Luggage, error) { return sentFolder(storage.Absolute(f.path)), nil }

type sentFolder string

func (path sentFolder) Unpack(ctx context.Context) (any, error) {
	system, err := storage.Systems{}.ForWriting(ctx, string(path))
	return &Folder{system: system, path: string(path)}, err
}

// Load fills the manifest, unless the folder is new. It writes nothing.
func (f *Folder) Load(manifest any) (err error) {
	if f.stored, err = Get(f.system, f.at(manifestName)); errors.Is(err, fs.ErrNotExist) {
		name, err := AnyFile(f.system, f.path)
		if name != "" {
			return fmt.Errorf("it holds %s but no %s; a new checkpoint needs an empty folder", name, manifestName)
		}
		return err
	} else if err != nil {
		return err
	}
	var (
		e    envelope
		text bytes.Buffer
	)
	switch err := json.Unmarshal(f.stored, &e); {
	case e.Format > Format:
		return fmt.Errorf("it has format %d, and this release of rddc reads up to %d", e.Format, Format)
	case err != nil || e.Format < 1 || json.Compact(&text, e.Manifest) != nil || sumOf(text.Bytes()) != e.Sum:
		return fmt.Errorf("%s is damaged", manifestName)
	}
	return json.Unmarshal(e.Manifest, manifest)
}

// Store replaces the manifest, if it has changed.
func (f *Folder) Store(manifest any) error {
	text, err := json.Marshal(manifest)
	if err == nil {
		text, err = json.Marshal(envelope{Format, sumOf(text), text})
	}
	if text = append(text, '\n'); err != nil || bytes.Equal(text, f.stored) {
		return err
	}
	// Where there are no locks, this is what stops one of two streams.
	if current, err := Get(f.system, f.at(manifestName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if !bytes.Equal(current, f.stored) {
		return errors.New("another process has changed it while this stream was running")
	}
	f.stored = text
	return Put(f.system, f.at(manifestName), text)
}

func (f *Folder) at(name string) string { return storage.Join(f.path, name) }

func sumOf(data []byte) string { return fmt.Sprintf("%016x", xxh3.Hash(data)) }

// Get returns all of a file.
func Get(system storage.System, path string) ([]byte, error) {
	file, err := system.Stat(path)
	if err != nil {
		return nil, err
	}
	r, err := system.Open(file)
	if err != nil {
		return nil, err
	}
	data := make([]byte, file.Size)
	_, err = io.ReadFull(io.NewSectionReader(r, 0, file.Size), data)
	return data, errors.Join(err, r.Close())
}

// Put replaces a file in one step, which outlasts a loss of power.
func Put(system storage.System, path string, data []byte) error {
	if err := storage.Put(system, path, data); err != nil {
		return err
	}
	if system == storage.Disk {
		if folder, err := os.Open(filepath.Dir(path)); err == nil {
			_, _ = folder.Sync(), folder.Close() // not every system can
		}
	}
	return nil
}

// AnyFile returns the name of something in a folder that is not bookkeeping, or "".
func AnyFile(system storage.System, folder string) (string, error) {
	entries, err := system.ReadDir(folder, "")
	for _, entry := range entries {
		if name := storage.Base(entry.Path); !storage.IsBookkeeping(name) && name != "lost+found" {
			return name, nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return "", err
}

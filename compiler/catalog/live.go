package catalog

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/storage"
	_ "github.com/rddc/rddc/runtime/storage/s3" // the compiler samples tables wherever they are
	"github.com/rddc/rddc/runtime/table"
)

// Live is the catalog that looks at the data. It remembers what it finds in the
// engine's cache directory, for as long as the files stay the same.
type Live struct {
	formats
	ctx    context.Context
	engine *exec.Engine
	stats  map[*ir.Table]*ir.TableStats
}

// NewLive returns the catalog of the tables as the engine would find them.
func NewLive(ctx context.Context, engine *exec.Engine) *Live {
	return &Live{ctx: ctx, engine: engine, stats: map[*ir.Table]*ir.TableStats{}}
}

// Infer reads the fields of a table from its files.
func (l *Live) Infer(t *ir.Table) error {
	p, err := l.remembered(t, func(files []table.File) (*profile, error) {
		fields, err := hive.Infer(l.ctx, t.Format, files, t.Options)
		return newProfile(fields), err
	})
	if err == nil {
		t.Fields = p.fields()
	}
	return err
}

// FirstFile implements sql.Surveyor.
func (l *Live) FirstFile(location string) string {
	if files, _ := l.engine.Storage.List(l.ctx, location); len(files) > 0 {
		return files[0].Path
	}
	return ""
}

// Fingerprint implements sql.Fingerprinter. Files that cannot be listed have none.
func (l *Live) Fingerprint(t *ir.Table) (fingerprint string) {
	if location := l.engine.Location(&t.Table); location != "" {
		files, _ := l.engine.Storage.List(l.ctx, location)
		fingerprint, _ = storage.SettledFingerprint(l.ctx, files)
	}
	return fingerprint
}

// Stats samples a table. One that cannot be read has none: its files may exist only
// where the job will run, and otherwise the job will say what is wrong with them.
func (l *Live) Stats(t *ir.Table) *ir.TableStats {
	stats, ok := l.stats[t]
	if !ok && t.Format != nil {
		p, _ := l.profile(t)
		stats = p.stats(t)
		l.stats[t] = stats
	}
	return stats
}

func (l *Live) profile(t *ir.Table) (*profile, error) {
	return l.remembered(t, func([]table.File) (*profile, error) { return sample(l.ctx, l.engine, t.Table) })
}

// profileVersion changes with what inference or sampling finds in the same files.
const profileVersion = "3"

type memory struct {
	Files   string   `json:"files"`
	Profile *profile `json:"profile"`
}

// remembered returns what find gave for the table, as it is declared so far, when
// its files were last as they are now. The cache only saves time, so a failure to
// read or write it is no error.
func (l *Live) remembered(t *ir.Table, find func([]table.File) (*profile, error)) (*profile, error) {
	location := l.engine.Location(&t.Table)
	files, err := l.engine.Storage.List(l.ctx, location)
	if err != nil {
		return nil, err
	}
	fingerprint, err := storage.SettledFingerprint(l.ctx, files)
	if err != nil {
		return nil, err
	}
	dir, err := l.engine.Cache.Resolved()
	if err != nil {
		return nil, err
	}
	path := dir.Entry(cachedir.Profiles, t.Declaration(location), profileVersion).Path
	var m memory
	if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, &m) == nil && m.Files == fingerprint && m.Profile != nil {
		cachedir.Touch(path)
		return m.Profile, nil
	}
	p, err := find(files)
	if err != nil {
		return nil, err
	}
	if text, err := json.Marshal(memory{fingerprint, p}); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, text, 0o600)
		dir.Trim()
	}
	return p, nil
}

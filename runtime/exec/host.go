package exec

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// This file is how a run and its tables reach the workers of a cluster.

// A host is a worker's run, for which all of a driver's stand.
type host struct {
	*Run

	lock   sync.Mutex
	recent []*opening // the latest last
}

// A stream opens new files all the time, so a worker remembers only so many tables.
const recentOpenings = 64

type hostKey struct{}

// Host returns the context in which a worker unpacks what a driver sends, and runs it.
func (r *Run) Host() context.Context {
	r.hosting = true
	return context.WithValue(r.ctx, hostKey{}, &host{Run: r})
}

// Pack implements travel.Traveller.
func (r *Run) Pack() (travel.Luggage, error) { return hostsRun{}, nil }

type hostsRun struct{}

func (hostsRun) Unpack(ctx context.Context) (any, error) {
	if h, ok := ctx.Value(hostKey{}).(*host); ok {
		return h.Run, nil
	}
	return nil, errors.New("a row holds a job's context")
}

// OpenFiles opens some files of a table, in such a way that a cluster's tasks can read them.
func (r *Run) OpenFiles(t *table.Table, files []table.File, each table.ForEach) (table.Source, error) {
	source, err := hive.Open(r.ctx, t, files, each)
	if err != nil || r.Scheduler.Remote == nil {
		return source, err
	}
	fingerprint, err := storage.SettledFingerprint(r.ctx, files)
	plain := &table.Table{Name: t.Name, Fields: t.Fields, Format: t.Format, Options: t.Options, Inferred: t.Inferred, Written: t.Written}
	return &sharedFiles{source, sentFiles{t.Declaration(r.Location(t)) + fingerprint, plain, files, r.skipped}}, err
}

// sharedFiles are opened by the driver, to plan with, and again by each worker that reads them.
type sharedFiles struct {
	table.Source
	sentFiles
}

type sentFiles struct {
	key     string
	table   *table.Table
	files   []table.File
	skipped *table.SkipLog // so that tasks report to it
}

// Pack implements travel.Traveller.
func (s *sharedFiles) Pack() (travel.Luggage, error) { return s.sentFiles, nil }

// Constants implements table.Prunable.
func (s *sharedFiles) Constants(partition int, fields []int) []column.Vector {
	return table.Constants(s.Source, partition, fields)
}

type opening struct {
	key     string
	skipped *table.SkipLog

	mu     sync.Mutex
	source table.Source
}

func (h *host) openingOf(s sentFiles) *opening {
	h.lock.Lock()
	defer h.lock.Unlock()
	o := &opening{key: s.key, skipped: s.skipped}
	if i := slices.IndexFunc(h.recent, func(o *opening) bool { return o.key == s.key && o.skipped == s.skipped }); i >= 0 {
		o = h.recent[i]
		h.recent = slices.Delete(h.recent, i, i+1)
	}
	h.recent = append(slices.Delete(h.recent, 0, max(0, len(h.recent)+1-recentOpenings)), o)
	return o
}

func (s sentFiles) Unpack(ctx context.Context) (any, error) {
	h := ctx.Value(hostKey{}).(*host)
	o := h.openingOf(s)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.source == nil {
		source, err := hive.Open(table.WithSkipLog(h.ctx, s.skipped), s.table, s.files, sideBySide)
		if err != nil {
			return nil, err
		}
		o.source = source
	}
	return &sharedFiles{o.source, s}, nil
}

// sideBySide is a ForEach for work that mostly waits, and that holds no worker.
func sideBySide(n int, f func(int) error) error {
	var all errgroup.Group
	all.SetLimit(16)
	for i := range n {
		all.Go(func() error { return f(i) })
	}
	return all.Wait()
}

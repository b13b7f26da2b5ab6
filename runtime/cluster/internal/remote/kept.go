package remote

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"golang.org/x/sync/errgroup"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/travel"
)

// This file is what becomes of the RDDs of a program on a worker.

// unread is the luggage of an RDD that a program refers to, but that is none of its ancestors.
type unread struct{}

func (unread) Unpack(context.Context) (any, error) {
	return dag.Planned("", 0, func(*dag.Task, int) (any, error) {
		return nil, errors.New("internal error: a task reads an RDD that is not among its parents")
	}), nil
}

// kept is the luggage of a kept RDD. It has pieces or a program.
type kept struct {
	ID, Name   string
	Partitions int
	Pieces     []pieceOfKept
	Bundle     scratch.Copy
	Program    scratch.Copy
	Everywhere bool
}

type pieceOfKept struct {
	End    int // of the partitions that are taken from it
	First  int // of those that it has
	Object scratch.Copy
}

// A standIn is a kept RDD on a worker. All programs that refer to it share it.
type standIn struct {
	kept
	rdd *dag.RDD
	job *hosted

	mu     sync.Mutex
	loaded *loaded

	objects  []*scratch.Object
	yields   []atomic.Pointer[yield]
	fetching atomic.Int32 // how many pieces have been asked for
}

// A loaded program is ready to run.
type loaded struct {
	*program
	id      string
	rdd     *dag.RDD
	tallies []travel.Tally
	parents []*standIn
}

type loadingKey struct{}

func (h *hosted) load(c scratch.Copy) (*loaded, error) {
	v, err := h.store.Object(c).Value(h.ctx)
	if err != nil {
		return nil, err
	}
	l := &loaded{program: v.(*program), id: c.Name}
	v, l.tallies, err = ship.Decode(context.WithValue(h.ctx, loadingKey{}, loading{h, l}), l.Body)
	l.rdd, _ = v.(*dag.RDD)
	l.Body = nil
	return l, err
}

type loading struct {
	job     *hosted
	program *loaded
}

func (k kept) Unpack(ctx context.Context) (any, error) {
	l := ctx.Value(loadingKey{}).(loading)
	s := l.job.standIn(k)
	l.program.parents = append(l.program.parents, s)
	return s.rdd, nil
}

func (h *hosted) standIn(k kept) *standIn {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := standInKey{k.ID, k.Program.Name == ""}
	if s := h.standIns[key].Value(); s != nil {
		return s
	}
	s := &standIn{kept: k, job: h, yields: make([]atomic.Pointer[yield], len(k.Pieces))}
	h.standIns[key], s.rdd = weak.Make(s), dag.Planned(k.Name, k.Partitions, s.compute)
	for _, p := range k.Pieces {
		s.objects = append(s.objects, h.store.Object(p.Object))
	}
	for i, o := range s.objects {
		o.Neighbours.Store(new(s.objects[i+1 : min(len(s.objects), i+1+requests)]))
	}
	if !s.isCache() || slices.Contains(h.wanted, k.ID) {
		s.rdd.Persist()
	}
	if s.isCache() && slices.Contains(h.wanted, k.ID) {
		h.cached[k.ID] = s
	}
	return s
}

type standInKey struct {
	id       string
	shuffled bool
}

func (s *standIn) isCache() bool { return s.Program.Name != "" && !s.Everywhere }

func (s *standIn) compute(t *dag.Task, partition int) (any, error) {
	if s.Program.Name == "" {
		return s.fetch(partition)
	}
	l, err := s.load()
	if err != nil {
		return nil, err
	}
	if s.isCache() {
		s.job.worker.Log.Debug("computes a cached partition", "name", s.Name, "id", s.ID, "partition", partition)
	}
	return l.rdd.Compute(t, partition)
}

func (s *standIn) load() (l *loaded, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loaded == nil {
		if l, err = s.job.load(s.Program); err != nil {
			return nil, err
		}
		s.loaded = l
	}
	return s.loaded, nil
}

func (s *standIn) ifLoaded() *loaded {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loaded
}

// fetch returns a partition from its piece. Whoever reads three pieces will read all.
func (s *standIn) fetch(partition int) (any, error) {
	i, _ := slices.BinarySearchFunc(s.Pieces, partition, func(p pieceOfKept, partition int) int { return p.End - 1 - partition })
	if s.yields[i].Load() == nil {
		if s.fetching.Add(1) == 3 {
			if err := s.fetchAll(); err != nil {
				s.fetching.Store(2)
				return nil, err
			}
		}
		v, err := s.objects[i].Value(s.job.ctx)
		if err != nil {
			return nil, err
		}
		s.yields[i].CompareAndSwap(nil, v.(*yield))
	}
	return s.yields[i].Load().Partitions[partition-s.Pieces[i].First], nil
}

// fetchAll returns all losses, so that they are repaired together.
func (s *standIn) fetchAll() error {
	if s.Bundle.Name != "" {
		s.job.store.Unbundle(s.job.ctx, s.Bundle, s.objects)
	}
	var fetches errgroup.Group
	fetches.SetLimit(requests)
	errs := make([]error, len(s.objects))
	for i, o := range s.objects {
		fetches.Go(func() error { errs[i] = o.Fetch(); return nil })
	}
	_ = fetches.Wait()
	return errors.Join(errs...)
}

package remote

import (
	"cmp"
	"sync"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/travel"
)

// A record is what the driver knows of an RDD. It lives as long as that does, and so do the
// objects that it refers to.
type record struct {
	rdd   *dag.RDD
	takes func() bool

	writing sync.Mutex // held while these are set
	id      string
	program *program
	object  *scratch.Object // of the program
	bundle  *scratch.Object // of the pieces, if they are many
	globals *version
	tallies []travel.Tally
	refers  []*scratch.Object

	mu      sync.Mutex
	pieces  []*piece       // by partition
	holders map[int]string // of cached partitions
	stages  map[string]int // how many have been started, by what they are for
}

// A piece is the object that holds a run of partitions.
type piece struct {
	first, end int
	object     *scratch.Object
	failed     bool
}

func (d *Driver) recordOf(r *dag.RDD) *record {
	return r.Record(func() any {
		return &record{rdd: r, takes: sync.OnceValue(func() bool { return !d.isSlight(r) }), holders: map[int]string{}, stages: map[string]int{}}
	}).(*record)
}

func (rec *record) size() int {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	return len(rec.pieces)
}

// A run is neighbouring partitions that lie in one piece, or in none.
type run struct {
	Task
	piece *piece
}

func (rec *record) runs(first, end int) (runs []run) {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	for i := first; i < end; i++ {
		if i == first || rec.pieces[i] != rec.pieces[i-1] {
			runs = append(runs, run{Task{First: i}, rec.pieces[i]})
		}
		runs[len(runs)-1].End = i + 1
	}
	return runs
}

// gaps returns the partitions that lie nowhere, before any that has failed.
func (rec *record) gaps(first, end int) (gaps []Task) {
	for _, r := range rec.runs(first, end) {
		if r.piece == nil {
			gaps = append(gaps, r.Task)
		} else if r.piece.failed {
			break
		}
	}
	return gaps
}

// add commits a piece, where no other has been.
func (rec *record) add(p *piece) {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	for i := p.first; i < p.end; i++ {
		rec.pieces[i] = cmp.Or(rec.pieces[i], p)
	}
}

// forget lets a later job try the partitions of a failed piece again.
func (rec *record) forget(p *piece) {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	for i := p.first; i < p.end; i++ {
		if rec.pieces[i] == p {
			rec.pieces[i] = nil
		}
	}
}

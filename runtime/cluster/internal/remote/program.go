package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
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

// isKept reports whether a program ends at an ancestor.
func isKept(status dag.Status) bool { return status.Persisted || status.Wide }

// reach returns the RDDs that the tasks of r may read: those that they compute, and the kept
// parents of those.
func reach(r *dag.RDD) map[*dag.RDD]dag.Status {
	reached := map[*dag.RDD]dag.Status{r: r.Status()}
	for pending := reached[r].Parents; len(pending) > 0; pending = pending[1:] {
		if _, met := reached[pending[0]]; !met {
			status := pending[0].Status()
			if reached[pending[0]] = status; !isKept(status) {
				pending = append(pending, status.Parents...)
			}
		}
	}
	return reached
}

// write stores the program of an RDD, unless that has been done. It is never changed, so a
// task that is run again does just what it did before.
func (d *Driver) write(j *dag.Job, rec *record) (err error) {
	rec.writing.Lock()
	defer rec.writing.Unlock()
	if rec.object != nil {
		return nil
	}
	reached := reach(rec.rdd)
	encoder := ship.Encoder{Pack: func(pointer any) (luggage travel.Luggage, err error) {
		var object *scratch.Object
		switch pointer := pointer.(type) {
		case *spill.Block:
			if luggage, object = scratch.Refer(pointer); object != nil {
				rec.refers = append(rec.refers, object)
			}
		case *dag.RDD:
			if status, readable := reached[pointer]; !readable {
				luggage = unread{}
			} else if pointer != rec.rdd && isKept(status) {
				return d.refer(j, d.recordOf(pointer), status)
			}
		}
		return luggage, nil
	}}
	p := &program{Time: time.Now().UTC()}
	if err = dag.Guard(rec.rdd.Name, func() (err error) { p.Body, err = encoder.Append(nil, rec.rdd); return err }); err != nil {
		return explain(rec.rdd.Name, err)
	}
	if rec.globals, err = d.writeGlobals(); err != nil {
		return err
	}
	p.Globals = rec.globals.object.Copy()
	if rec.id == "" {
		rec.id = d.identify(append(encoder.Hashed(), []byte(p.Globals.Name)))
		rec.mu.Lock()
		rec.pieces = make([]*piece, reached[rec.rdd].Partitions)
		rec.mu.Unlock()
		d.register(rec)
	}
	rec.program, rec.tallies, p.Cached = p, encoder.Tallies, d.cached()
	c, err := d.Store.Write(rec.id, p)
	if err == nil {
		rec.object = d.Store.Object(c)
	}
	return err
}

func explain(stage string, err error) error {
	if _, refused := errors.AsType[*ship.Refusal](err); refused {
		return fmt.Errorf("%s cannot run on a cluster: %w", stage, err)
	}
	return err
}

// identify names a program. If the run can be rejoined that is by its contents, so that a
// driver which takes another path, or finds other files, reuses nothing that it should not.
func (d *Driver) identify(contents [][]byte) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.Rejoinable {
		d.programs++
		return strconv.Itoa(d.programs)
	}
	hash := xxh3.New()
	_, _ = fmt.Fprintln(hash, d.Binary, d.Job.Memory)
	for _, part := range contents {
		_, _ = hash.Write(part)
	}
	sum := hash.Sum128()
	d.repeats[sum]++ // a job that does the same thing twice means to
	return fmt.Sprintf("%x_%d", sum.Bytes(), d.repeats[sum])
}

// refer returns the luggage of a kept RDD, once all that it names is in scratch.
func (d *Driver) refer(j *dag.Job, rec *record, status dag.Status) (travel.Luggage, error) {
	if err := d.write(j, rec); err != nil {
		return nil, err
	}
	k := kept{ID: rec.id, Name: rec.rdd.Name, Partitions: status.Partitions}
	if !status.Wide || rec.rdd.Place == dag.Everywhere {
		k.Program, k.Everywhere = rec.object.Copy(), rec.rdd.Place == dag.Everywhere
		return k, nil
	}
	if len(rec.gaps(0, status.Partitions)) > 0 {
		outputs, err := j.Gather(rec.rdd)
		if err != nil {
			return nil, err
		}
		for _, gap := range rec.gaps(0, status.Partitions) { // they were computed here
			c, err := d.Store.Write(pieceName(rec.id, gap), &yield{Partitions: outputs[gap.First:gap.End]})
			if err != nil {
				return nil, explain(rec.rdd.Name, err)
			}
			rec.add(&piece{first: gap.First, end: gap.End, object: d.Store.Object(c)})
		}
	}
	var objects []*scratch.Object
	for _, run := range rec.runs(0, status.Partitions) {
		k.Pieces, objects = append(k.Pieces, pieceOfKept{run.End, run.piece.first, run.piece.object.Copy()}), append(objects, run.piece.object)
	}
	rec.writing.Lock()
	defer rec.writing.Unlock()
	if rec.bundle == nil && len(objects) >= fewestBundled {
		c, err := d.Store.Bundle(rec.id+"-tails", objects)
		if err != nil {
			return nil, err
		}
		rec.bundle = d.Store.Object(c)
	}
	if rec.bundle != nil {
		k.Bundle = rec.bundle.Copy()
	}
	return k, nil
}

// A worker reads fewer tails in no more time than it takes to write and to read a bundle.
const fewestBundled = requests

func pieceName(id string, t Task) string { return fmt.Sprintf("%s-%d-%d", id, t.First, t.End) }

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

// A tallyNumber is the luggage, within a report, of a tally of the same program.
type tallyNumber int

type talliesKey struct{}

func (n tallyNumber) Unpack(ctx context.Context) (any, error) {
	return ctx.Value(talliesKey{}).([]travel.Tally)[n], nil
}

func packReport(tallies []travel.Tally, report any) ([]byte, error) {
	return (&ship.Encoder{Pack: func(pointer any) (travel.Luggage, error) {
		if tally, ok := pointer.(travel.Tally); ok && slices.Contains(tallies, tally) {
			return tallyNumber(slices.Index(tallies, tally)), nil
		}
		return nil, nil
	}}).Append(nil, report)
}

func (rec *record) merge(ctx context.Context, r report) error {
	body, _, err := ship.Decode(context.WithValue(ctx, talliesKey{}, rec.tallies), r.Body)
	if err == nil {
		rec.tallies[r.Tally].Merge(body)
	}
	return err
}

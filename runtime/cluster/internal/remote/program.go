package remote

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/travel"
)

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
	reached, p := reach(rec.rdd), &program{Time: time.Now().UTC()}
	encoder := ship.Encoder{Pack: func(pointer any) (luggage travel.Luggage, err error) {
		var object *scratch.Object
		switch pointer := pointer.(type) {
		case travel.Impure:
			p.Impure = true
		case *spill.Block:
			if luggage, object = scratch.Refer(pointer); object != nil {
				rec.refers = append(rec.refers, object)
			}
		case *dag.RDD:
			if status, readable := reached[pointer]; !readable {
				luggage = unread{}
			} else if pointer != rec.rdd && isKept(status) {
				parent := d.recordOf(pointer)
				if luggage, err = d.refer(j, parent, status); err == nil && luggage.(kept).Program.Name != "" {
					p.Impure = p.Impure || parent.program.Impure // a worker may compute it
				}
			}
		}
		return luggage, err
	}}
	if err = dag.Guard(rec.rdd.Name, func() (err error) { p.Body, err = encoder.Append(nil, rec.rdd); return err }); err != nil {
		return explain(rec.rdd.Name, err)
	}
	if rec.globals, err = d.writeGlobals(j); err != nil {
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
			c, err := (&yield{Partitions: outputs[gap.First:gap.End], impure: rec.program.Impure}).write(d.Store, pieceName(rec.id, gap))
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

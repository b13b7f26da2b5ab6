package watch

import (
	"slices"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
)

// Detail is how much a Recorder keeps.
type Detail int

// The levels of detail.
const (
	Totals Detail = iota // of each stage
	Tasks                // and each task, and the graph of the stages
)

// A stream runs for ever, so a phase keeps only so many of each.
const (
	mostTasks     = 4000 // and as many again that went wrong
	mostDecisions = 1000
)

// A Recorder fills a Record. It is safe for concurrent use, and a nil one does nothing.
type Recorder struct {
	engine *exec.Engine
	detail Detail
	start  time.Time

	mu      sync.Mutex
	record  Record
	phase   *Phase
	began   time.Time
	stages  map[string]*Stage // of the phase
	running map[attemptID]int // to a place in its Tasks
	lineage lineage
	tallies map[tallyID]*tally
}

type attemptID struct {
	rdd               *dag.RDD
	name              string
	partition, number int
}

func idOf(a dag.Attempt) attemptID { return attemptID{a.RDD, a.Name, a.Partition, a.Number} }

// NewRecorder starts to record an engine that is not yet in use.
func NewRecorder(engine *exec.Engine, detail Detail) *Recorder {
	r := &Recorder{engine: engine, detail: detail, start: time.Now(), running: map[attemptID]int{}}
	r.record = Record{Workers: engine.Scheduler.Workers(), Start: r.start.UnixNano()}
	r.enter(&r.record.Open)
	listen(engine, listener{started: r.started, ended: r.ended, decided: r.decided})
	engine.ObserveScan = r.scanned
	onSkipped(engine, func(skipped int64) { r.locked(func() { r.record.Skipped += skipped }) })
	return r
}

func (r *Recorder) locked(f func()) {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		f()
	}
}

// View shows f the record so far. Tasks wait meanwhile, and f must keep no part of it
// unless the job has ended.
func (r *Recorder) View(f func(*Record)) {
	r.locked(func() {
		if !r.record.Ended {
			r.record.Elapsed = time.Since(r.start)
			r.sumTallies()
		}
		f(&r.record)
	})
}

// End notes how the job has ended, and the most memory that it had.
func (r *Recorder) End(memory uint64, err error) {
	r.View(func(record *Record) {
		if record.Memory, record.Ended = memory, true; err != nil {
			record.Error = err.Error()
		}
	})
}

// Opening puts what happens until end is called to the account of opening tables.
func (r *Recorder) Opening() (end func()) {
	end = func() {}
	r.locked(func() { end = r.enter(&r.record.Open) })
	return end
}

// Query starts the n-th query of the job, as [Describe] counts them.
func (r *Recorder) Query(n int, name, origin string) (end func(rows int) *Query) {
	q, leave := &Query{Name: name, Origin: origin}, func() {}
	r.locked(func() {
		if r.detail == Tasks {
			q.Plan = described(n)
		}
		r.record.Queries, leave = append(r.record.Queries, q), r.enter(&q.Phase)
	})
	return func(rows int) *Query {
		r.locked(func() { q.Rows = rows })
		leave()
		return q
	}
}

func (r *Recorder) enter(p *Phase) (leave func()) {
	r.phase, r.began, r.stages, r.tallies = p, time.Now(), map[string]*Stage{}, map[tallyID]*tally{}
	for _, s := range p.Stages {
		r.stages[s.Name] = s
	}
	before := r.spilled()
	return func() {
		r.locked(func() {
			p.Seconds, p.Spilled = p.Seconds+time.Since(r.began).Seconds(), p.Spilled+r.spilled()-before
			r.sumTallies()
		})
	}
}

func (r *Recorder) spilled() int64 {
	if r.engine.Memory == nil {
		return 0
	}
	return r.engine.Memory.Written()
}

func (r *Recorder) stage(name string) *Stage {
	if r.stages[name] == nil {
		r.stages[name] = &Stage{Name: name}
		r.phase.Stages = append(r.phase.Stages, r.stages[name])
	}
	return r.stages[name]
}

func (r *Recorder) started(a dag.Attempt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stage := r.stage(a.Name)
	if r.detail < Tasks {
		return
	}
	task := Task{Stage: a.Name, Partition: a.Partition, Number: a.Number, Second: a.Second, Start: a.Start.Sub(r.start)}
	if task.Recomputed = r.lineage.visit(stage, a); task.Recomputed {
		stage.Recomputed++
	}
	if r.keep(task) {
		r.running[idOf(a)] = len(r.phase.Tasks) - 1
	}
}

func (r *Recorder) keep(task Task) bool {
	p := r.phase
	if len(p.Tasks) >= 2*mostTasks || len(p.Tasks) >= mostTasks && !task.eventful() {
		p.Omitted++
		return false
	}
	p.Tasks = append(p.Tasks, task)
	return true
}

func (r *Recorder) ended(a dag.Attempt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stage := r.stage(a.Name)
	if a.Number == 1 {
		stage.Tasks++
	} else {
		stage.Retries++
	}
	stage.TaskSeconds += a.Duration.Seconds()
	stage.EndSeconds = time.Since(r.began).Seconds()
	if r.detail < Tasks {
		return
	}
	r.lineage.finish(a)
	if at, kept := r.running[idOf(a)]; kept {
		delete(r.running, idOf(a))
		task := &r.phase.Tasks[at]
		if task.End, task.Cancelled = time.Since(r.start), cancelled(a); a.Err != nil && !task.Cancelled {
			task.Error = a.Err.Error()
		}
	}
}

func (r *Recorder) scanned(table string, counts column.Counts) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.phase
	i := slices.IndexFunc(p.Scans, func(s *Scan) bool { return s.Table == table })
	if i < 0 {
		i, p.Scans = len(p.Scans), append(p.Scans, &Scan{Table: table})
	}
	p.Scans[i].Add(counts)
}

func (r *Recorder) decided(rdd, decision string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.phase; len(p.Decisions) < mostDecisions {
		p.Decisions = append(p.Decisions, rdd+": "+decision)
	}
}

// Adopt adds to the present phase what another process did as it opened tables.
func (r *Recorder) Adopt(other *Record) {
	r.locked(func() {
		p, shift := r.phase, time.Duration(other.Start-r.record.Start)
		for _, theirs := range other.Open.Stages {
			s := r.stage(theirs.Name)
			s.Tasks, s.Retries, s.TaskSeconds = s.Tasks+theirs.Tasks, s.Retries+theirs.Retries, s.TaskSeconds+theirs.TaskSeconds
			s.Inputs, s.Fused, s.EndSeconds = theirs.Inputs, theirs.Fused, time.Since(r.began).Seconds()
		}
		for _, task := range other.Open.Tasks {
			task.Start, task.End = task.Start+shift, task.End+shift
			r.keep(task)
		}
		p.Scans, p.Decisions = append(p.Scans, other.Open.Scans...), append(p.Decisions, other.Open.Decisions...)
		p.Spilled, p.Omitted, r.record.Skipped = p.Spilled+other.Open.Spilled, p.Omitted+other.Open.Omitted, r.record.Skipped+other.Skipped
	})
}

package job

import (
	"encoding/json"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
)

// metrics is the file that --metrics writes.
type metrics struct {
	Workers int             `json:"workers"`
	Memory  uint64          `json:"memory_bytes"` // the most that Go had mapped; cached tables are apart
	Open    phase           `json:"open"`         // checking and caching the tables
	Skipped int64           `json:"skipped_rows,omitempty"`
	Queries []*queryMetrics `json:"queries"`

	mu      sync.Mutex
	current *phase
}

type queryMetrics struct {
	Name   string `json:"name,omitempty"`
	Origin string `json:"origin"`
	Rows   int    `json:"rows"`
	phase
}

type phase struct {
	Seconds   float64         `json:"seconds"`
	Stages    []*stageMetrics `json:"stages,omitempty"`
	Scans     []*scanMetrics  `json:"scans,omitempty"`
	Decisions []string        `json:"decisions,omitempty"` // taken while it ran
	start     time.Time
}

type scanMetrics struct {
	Table string `json:"table"`
	column.Counts
}

type stageMetrics struct {
	Name        string  `json:"name"`
	Tasks       int     `json:"tasks"`
	Retries     int     `json:"retries"`
	TaskSeconds float64 `json:"task_seconds"`
	EndSeconds  float64 `json:"end_seconds"` // from the start of the phase
}

func (m *metrics) begin(p *phase) (end func()) {
	m.current, p.start = p, time.Now()
	return func() { p.Seconds += time.Since(p.start).Seconds() }
}

func (m *metrics) beginQuery(q Query) (end func(rows int)) {
	query := &queryMetrics{Name: q.Name, Origin: q.Origin}
	m.Queries = append(m.Queries, query)
	endPhase := m.begin(&query.phase)
	return func(rows int) {
		query.Rows = rows
		endPhase()
	}
}

func (m *metrics) observe(attempt dag.Attempt) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.current
	i := slices.IndexFunc(p.Stages, func(s *stageMetrics) bool { return s.Name == attempt.Name })
	if i < 0 {
		i, p.Stages = len(p.Stages), append(p.Stages, &stageMetrics{Name: attempt.Name})
	}
	stage := p.Stages[i]
	if attempt.Number == 1 {
		stage.Tasks++
	} else {
		stage.Retries++
	}
	stage.TaskSeconds += attempt.Duration.Seconds()
	stage.EndSeconds = time.Since(p.start).Seconds()
}

func (m *metrics) observeScan(table string, counts column.Counts) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.current
	i := slices.IndexFunc(p.Scans, func(s *scanMetrics) bool { return s.Table == table })
	if i < 0 {
		i, p.Scans = len(p.Scans), append(p.Scans, &scanMetrics{Table: table})
	}
	p.Scans[i].Add(counts)
}

func (m *metrics) observeSkipped(s table.Skipped) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Skipped += s.Bad + s.Empty
	exec.PrintSkipped(s)
}

func (m *metrics) decided(rdd, decision string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.current.Decisions = append(m.current.Decisions, rdd+": "+decision)
}

func (m *metrics) write(path string) error {
	m.Memory = readMetric("/memory/classes/total:bytes")
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}

// Package report gives a job the flag --report, which writes one page that shows what it
// did. "rddc run" and "rddc build" link it. A program that the go command builds imports it
// for its effect:
//
//	import _ "github.com/rddc/rddc/runtime/job/report"
//
// The page has no script and loads nothing, and html/template keeps all names and values text.
package report

import (
	"bytes"
	_ "embed"
	"errors"
	"html/template"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/bytesize"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/watch"
)

func init() { job.Provide(job.Report, writeAtEnd) }

// writeAtEnd creates the file at once, so that a long job does not learn of a bad path last.
func writeAtEnd(flags *job.Flags, recorder *watch.Recorder) (stop func() error, err error) {
	file, err := os.Create(flags.Report)
	if err != nil {
		return nil, err
	}
	return func() error {
		page, err := Page(recorder)
		if err == nil {
			_, err = file.Write(page)
		}
		return errors.Join(err, file.Close())
	}, nil
}

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"number":   watch.Number[int],
		"number64": watch.Number[int64],
		"quantity": watch.Quantity[int],
		"seconds":  watch.Seconds,
	}).Parse(pageText))
})

// Page returns the HTML for what a recorder of [watch.Tasks] has seen so far.
func Page(recorder *watch.Recorder) ([]byte, error) {
	var p *page
	recorder.View(func(record *watch.Record) { p = newPage(record) })
	return p.render()
}

func (p *page) render() ([]byte, error) {
	var text bytes.Buffer
	err := pageTemplate().Execute(&text, p)
	return text.Bytes(), err
}

// A page shares nothing with its record, so the job goes on while it is rendered.
type page struct {
	Running       bool
	Error         string
	Start, Memory string
	Seconds       float64
	Workers       int
	Skipped       int64
	Sections      []*section
}

// A section is one phase of the job.
type section struct {
	ID            int
	Title, Origin string
	SQL           string
	Facts         []string
	Stages        []watch.Stage
	Scans         []watch.Scan
	Decisions     []string
	Graph         graph
	Timeline      timeline
	Loops         []loop
}

type loop struct {
	Heading, Summary, Go string
	Steps                []step
}

type step struct{ Text, Rows, Estimate string }

func newPage(r *watch.Record) *page {
	p := &page{
		Running: !r.Ended, Error: r.Error, Start: time.Unix(0, r.Start).Format(time.DateTime + " MST"),
		Seconds: r.Elapsed.Seconds(), Workers: r.Workers, Skipped: r.Skipped,
	}
	if r.Ended {
		p.Memory = bytesize.Size(r.Memory).Rounded()
	}
	if len(r.Open.Stages) > 0 {
		p.add(&r.Open, r.Elapsed).Title = "Opening tables"
	}
	for i, q := range r.Queries {
		s := p.add(&q.Phase, r.Elapsed)
		if s.Title, s.Origin, s.SQL = q.Name, q.Origin, q.Plan.SQL; q.Name == "" {
			s.Title = "Query " + watch.Number(i+1)
		}
		if q.Seconds > 0 && q.Plan.SQL != "" {
			s.Facts = slices.Insert(s.Facts, 0, watch.Quantity(q.Rows, "row"))
		}
		for _, l := range q.Plan.Loops {
			s.Loops = append(s.Loops, newLoop(l, q))
		}
	}
	return p
}

func (p *page) add(phase *watch.Phase, now time.Duration) *section {
	s := &section{ID: len(p.Sections), Decisions: slices.Clone(phase.Decisions), Graph: newGraph(phase.Stages), Timeline: newTimeline(phase, now)}
	if s.Facts = []string{"running"}; phase.Seconds > 0 {
		s.Facts[0] = watch.Seconds(phase.Seconds)
	}
	if phase.Spilled > 0 {
		s.Facts = append(s.Facts, bytesize.Size(phase.Spilled).Rounded()+" spilled")
	}
	for _, stage := range phase.Stages {
		s.Stages = append(s.Stages, *stage)
	}
	for _, scan := range phase.Scans {
		s.Scans = append(s.Scans, *scan)
	}
	p.Sections = append(p.Sections, s)
	return s
}

func newLoop(l watch.Loop, q *watch.Query) loop {
	made, pipeline := loop{Heading: strings.TrimSuffix(l.Heading, ":"), Go: l.Go}, q.Pipeline(l.Name)
	if pipeline.Tasks > 0 {
		made.Summary = pipeline.Summary()
	}
	for _, s := range l.Steps {
		text, rows, estimate := s.Measured(pipeline)
		made.Steps = append(made.Steps, step{strings.TrimPrefix(text, "  "), rows, estimate})
	}
	return made
}

// shortened returns a label of at most so many characters.
func shortened(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

package report

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/internal/bytesize"
	"github.com/rddc/rddc/runtime/watch"
)

//go:embed style.css
var style string

func (m *markup) page(r *watch.Record) {
	state, heading := "running", "Running for"
	facts := []string{"rddc job", "started " + time.Unix(0, r.Start).Format(time.DateTime+" MST"), watch.Quantity(r.Workers, "worker")}
	if r.Ended {
		state, heading, facts = "finished", "Finished in", append(facts, bytesize.Size(r.Memory).Rounded()+" of memory")
	}
	if r.Error != "" {
		state, heading = "failed", "Failed after"
	}
	if r.Skipped > 0 {
		facts = append(facts, watch.Quantity(r.Skipped, "row")+" skipped")
	}
	m.line(`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.line(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`)
	if !r.Ended {
		m.line(`<meta http-equiv="refresh" content="1">`)
	}
	m.WriteString("<style>\n" + style + "</style>\n")
	m.line(`<title>rddc job, %s</title></head><body><h1>%s %s</h1>`, state, heading, watch.Seconds(r.Elapsed.Seconds()))
	m.line(`<p class="facts">%s</p><nav>`, strings.Join(facts, " · "))
	title := func(i int) string { return cmp.Or(r.Queries[i].Name, "Query "+watch.Number(i+1)) }
	for i := 0; i < len(r.Queries) && len(r.Queries) > 1; i++ {
		m.line(`<a href="#query%d">%s</a>`, i+1, title(i))
	}
	if m.line(`</nav>`); r.Error != "" {
		m.line(`<pre class="error">%s</pre>`, r.Error)
	}
	if len(r.Open.Stages) > 0 {
		m.line(`<h2>Opening tables <small>%s</small></h2>`, strings.Join(factsOf(&r.Open), " · "))
		m.phase(&r.Open, r.Elapsed)
	}
	for i, q := range r.Queries {
		facts := slices.Insert(factsOf(&q.Phase), 0, q.Origin)
		if q.Seconds > 0 && q.Plan.SQL != "" {
			facts = append(facts, watch.Quantity(q.Rows, "row"))
		}
		if m.line(`<h2 id="query%d">%s <small>%s</small></h2>`, i+1, title(i), strings.Join(facts, " · ")); q.Plan.SQL != "" {
			m.line(`<details><summary>SQL</summary><pre>%s</pre></details>`, q.Plan.SQL)
		}
		m.phase(&q.Phase, r.Elapsed)
		for _, loop := range q.Plan.Loops {
			m.loop(loop, q.Pipeline(loop.Name))
		}
	}
	m.line(`</body></html>`)
}

func factsOf(p *watch.Phase) []string {
	switch {
	case p.Seconds == 0:
		return []string{"running"}
	case p.Spilled > 0:
		return []string{watch.Seconds(p.Seconds), bytesize.Size(p.Spilled).Rounded() + " spilled"}
	}
	return []string{watch.Seconds(p.Seconds)}
}

func (m *markup) phase(p *watch.Phase, now time.Duration) {
	if len(p.Stages) == 0 {
		return
	}
	m.line(`<div class="row"><div>`)
	m.graph(newGraph(p.Stages))
	m.line(`</div><div class="wide">`)
	m.timeline(newTimeline(p, now))
	if len(p.Decisions) > 0 {
		m.line(`<h3>Decided at run time</h3><ul>`)
		for _, decision := range p.Decisions {
			m.line(`<li>%s</li>`, decision)
		}
		m.line(`</ul>`)
	}
	var scans, stages [][]string
	for _, s := range p.Scans {
		scans = append(scans, []string{s.Table, watch.Number(s.Blocks), watch.Number(s.BlocksSkipped), watch.Number(s.RowsSkipped)})
	}
	if len(scans) > 0 {
		m.line(`<h3>Scans</h3>`)
		m.table("scans", []string{"table", "blocks", "blocks pruned", "rows pruned"}, scans)
	}
	for _, s := range p.Stages {
		stages = append(stages, []string{
			s.Name, watch.Number(s.Tasks), watch.Number(s.Retries), watch.Number(s.Recomputed), watch.Seconds(s.TaskSeconds), watch.Seconds(s.EndSeconds),
		})
	}
	m.line(`<details><summary>Stages as a table</summary>`)
	m.table("stages", []string{"stage", "tasks", "retries", "recomputed", "task time", "ended at"}, stages)
	m.line(`</details></div></div>`)
}

// loop adds a plan beside its Go.
func (m *markup) loop(l watch.Loop, measured *watch.Pipeline) {
	var summary string
	var header []string
	if measured.Tasks > 0 {
		summary, header = measured.Summary(), []string{"plan", "rows", "estimated"}
	}
	var steps [][]string
	for _, step := range l.Steps {
		text, rows, estimate := step.Measured(measured)
		steps = append(steps, []string{strings.TrimPrefix(text, "  "), rows, estimate})
	}
	m.line(`<h3>%s <small>%s</small></h3><div class="loop">`, strings.TrimSuffix(l.Heading, ":"), summary)
	m.table("plan", header, steps)
	m.line(`<pre>%s</pre></div>`, l.Go)
}

// shortened returns a label of at most so many characters.
func shortened(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

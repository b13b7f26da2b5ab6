package watch

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
)

const (
	drawAfter = 400 * time.Millisecond // of a job's start, so that a quick one shows nothing
	drawEvery = 100 * time.Millisecond
	mostBars  = 6
)

// Progress draws a bar for each recent stage on a terminal. The bars lie below the cursor,
// so whatever else is printed goes where it would have gone, and is never erased.
type Progress struct {
	terminal io.Writer
	width    func() int

	mu    sync.Mutex
	bars  []*bar
	shown bool
	timer *time.Timer // nil once stopped
}

type bar struct {
	rdd                  *dag.RDD // nil once it has ended, so that its rows can be freed
	name, label          string
	tasks, done, running int
	start, last          time.Time
}

// NewProgress starts to draw the progress of an engine that is not yet in use. Width
// returns the terminal's number of columns.
func NewProgress(engine *exec.Engine, terminal io.Writer, width func() int) *Progress {
	p := &Progress{terminal: terminal, width: width}
	listen(engine, listener{started: p.started, ended: p.ended, decided: func(string, string) {}})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(drawAfter, p.tick)
	return p
}

// Stop erases the bars for good.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Stop()
	p.timer = nil
	p.erase()
}

// Around returns a writer that erases the bars before it writes to w.
func (p *Progress) Around(w io.Writer) io.Writer { return erasing{p, w} }

type erasing struct {
	progress *Progress
	to       io.Writer
}

func (e erasing) Write(text []byte) (int, error) {
	e.progress.mu.Lock()
	defer e.progress.mu.Unlock()
	e.progress.erase()
	return e.to.Write(text)
}

func (p *Progress) erase() {
	if p.shown {
		_, _ = io.WriteString(p.terminal, "\r\x1b[J")
		p.shown = false
	}
}

func (p *Progress) barOf(a dag.Attempt) *bar {
	for _, b := range slices.Backward(p.bars) {
		if b.rdd == a.RDD && b.name == a.Name && (b.done < b.tasks || b.running > 0) {
			return b
		}
	}
	b := &bar{rdd: a.RDD, name: a.Name, label: labelOf(a), tasks: max(a.Tasks, 1), start: a.Start}
	if idle := slices.IndexFunc(p.bars, func(b *bar) bool { return b.running == 0 }); idle >= 0 && len(p.bars) >= mostBars {
		p.bars = slices.Delete(p.bars, idle, idle+1)
	}
	p.bars = append(p.bars, b)
	return b
}

// labelOf returns the stage's name and that of its source, in characters that take one column.
func labelOf(a dag.Attempt) string {
	label, source := a.Name, a.RDD
	for source != nil && len(source.Narrow) > 0 {
		source = source.Narrow[0]
	}
	if source != nil && strings.HasPrefix(source.Name, "scan ") && source.Name != label {
		label += ": " + source.Name
	}
	return strings.Map(func(r rune) rune {
		if r >= 0x1100 || !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, label)
}

func (p *Progress) started(a dag.Attempt) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.barOf(a).running++
}

func (p *Progress) ended(a dag.Attempt) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.barOf(a)
	if b.running, b.last = b.running-1, time.Now(); a.Err == nil {
		b.done = min(b.done+1, b.tasks)
	}
	if b.done == b.tasks && b.running == 0 {
		if b.rdd = nil; !p.busy() { // a driver may be about to print
			p.erase()
		}
	}
}

func (p *Progress) busy() bool {
	return slices.ContainsFunc(p.bars, func(b *bar) bool { return b.running > 0 })
}

func (p *Progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	if p.timer.Reset(drawEvery); !p.busy() {
		p.erase()
		return
	}
	var text strings.Builder
	bars, width := p.bars[max(0, len(p.bars)-mostBars):], p.width()-1
	for _, b := range bars {
		fmt.Fprintf(&text, "\r%.*s\x1b[K\n", max(width, 0), b.line(width))
	}
	_, _ = fmt.Fprintf(p.terminal, "%s\r\x1b[J\x1b[%dA", &text, len(bars))
	p.shown = true
}

func (b *bar) line(width int) string {
	end := b.last
	if b.running > 0 {
		end = time.Now()
	}
	labelWidth := min(max(width/3, 8), 36)
	length := min(max(width-labelWidth-22, 4), 40)
	full := length * b.done / b.tasks
	return fmt.Sprintf("%-*.*s %s%s %11s %6.1fs", labelWidth, labelWidth, b.label, strings.Repeat("█", full), strings.Repeat("░", length-full),
		fmt.Sprint(b.done, "/", b.tasks), end.Sub(b.start).Seconds())
}

package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rddc/rddc/runtime/watch"
)

// The sizes of a timeline, in pixels.
const (
	labelWidth, plotWidth = 150, 640
	axisHeight, bandGap   = 18, 8
	laneHeight, mostBand  = 9, 72
	axisTicks             = 4
)

// A timeline has a band for each stage, in which tasks that overlap lie in different lanes.
type timeline struct {
	Width, Height int
	Ticks, Bands  []label
	Bars          []taskBar
	Kinds         []kindCount // the legend
	Omitted       int
}

type label struct {
	X, Y int
	Text string
}

type taskBar struct {
	X, Y, Width, Height float64
	Kind                kind
	Hint                string
}

// A kind of task is also its class in the page's style.
type kind string

const (
	ordinary   kind = "task"
	running    kind = "running"
	straggler  kind = "straggler"
	failed     kind = "failed"
	retry      kind = "retry"
	recomputed kind = "recomputed"
	cancelled  kind = "cancelled"
)

type kindCount struct {
	Kind  kind
	Count int
}

func newTimeline(phase *watch.Phase, now time.Duration) timeline {
	t := timeline{Width: labelWidth + plotWidth + 30, Height: axisHeight, Omitted: phase.Omitted}
	byStage, first, last := map[string][]watch.Task{}, now, time.Duration(0)
	for _, task := range phase.Tasks {
		byStage[task.Stage], first, last = append(byStage[task.Stage], task), min(first, task.Start), max(last, cmp.Or(task.End, now))
	}
	span := max(last-first, 1)
	scale := func(d time.Duration) float64 { return plotWidth * float64(d) / float64(span) }
	for i := range axisTicks + 1 {
		t.Ticks = append(t.Ticks, label{X: labelWidth + plotWidth*i/axisTicks, Text: watch.Seconds(span.Seconds() * float64(i) / axisTicks)})
	}
	counts := map[kind]int{}
	for _, stage := range phase.Stages {
		tasks := byStage[stage.Name]
		lanes, n := assignLanes(tasks, now)
		height := min(max(n, 2)*laneHeight, mostBand)
		lane := float64(height) / float64(max(n, 1))
		t.Bands = append(t.Bands, label{X: labelWidth - 8, Y: t.Height + height/2 + 4, Text: shortened(stage.Name, 22)})
		for i, k := range classify(tasks, span) {
			task := tasks[i]
			took := cmp.Or(task.End, now) - task.Start
			t.Bars = append(t.Bars, taskBar{
				X: labelWidth + scale(task.Start-first), Y: float64(t.Height) + lane*float64(lanes[i]),
				Width: max(scale(took), map[bool]float64{true: 1, false: 3}[k == ordinary]), Height: lane, Kind: k,
				Hint: fmt.Sprintf("%s: %s, partition %d, attempt %d, %s\n%s", k, task.Stage, task.Partition, task.Number, watch.Seconds(took.Seconds()), task.Error),
			})
			counts[k]++
		}
		t.Height += height + bandGap
	}
	// Those that are to stand out are drawn last.
	slices.SortStableFunc(t.Bars, func(a, b taskBar) int { return cmp.Compare(a.Kind.rank(), b.Kind.rank()) })
	for _, k := range kinds {
		if counts[k] > 0 {
			t.Kinds = append(t.Kinds, kindCount{k, counts[k]})
		}
	}
	return t
}

var kinds = []kind{ordinary, running, cancelled, straggler, recomputed, retry, failed}

func (k kind) rank() int { return slices.Index(kinds, k) }

// assignLanes gives each task the first lane that is free at its start.
func assignLanes(tasks []watch.Task, now time.Duration) (lanes []int, n int) {
	var busyUntil []time.Duration
	for _, task := range tasks {
		lane := slices.IndexFunc(busyUntil, func(until time.Duration) bool { return until <= task.Start })
		if lane < 0 {
			lane, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		lanes, busyUntil[lane] = append(lanes, lane), cmp.Or(task.End, now)
	}
	return lanes, len(busyUntil)
}

// classify returns the kind of each of a stage's tasks. A straggler is one that the scheduler
// raced, or one that took three times as long as most and a tenth of the whole phase.
func classify(tasks []watch.Task, span time.Duration) []kind {
	var times []time.Duration
	raced := map[int]bool{}
	for _, task := range tasks {
		if raced[task.Partition] = raced[task.Partition] || task.Second; task.End > 0 {
			times = append(times, task.End-task.Start)
		}
	}
	slow := time.Duration(math.MaxInt64)
	if slices.Sort(times); len(times) >= 4 {
		slow = max(3*times[(len(times)-1)*3/4], span/10)
	}
	all := make([]kind, len(tasks))
	for i, task := range tasks {
		switch {
		case task.End == 0:
			all[i] = running
		case task.Error != "":
			all[i] = failed
		case raced[task.Partition] && !task.Second, task.End-task.Start > slow && task.Number == 1 && !task.Recomputed:
			all[i] = straggler
		case task.Cancelled:
			all[i] = cancelled
		case task.Number > 1:
			all[i] = retry
		case task.Recomputed:
			all[i] = recomputed
		default:
			all[i] = ordinary
		}
	}
	return all
}

func (m *markup) timeline(t timeline) {
	m.line(`<h3>Tasks <small>`)
	for _, k := range t.Kinds {
		m.line(`<span class="key %s">%[1]s: %s</span>`, k.Kind, watch.Number(k.Count))
	}
	if t.Omitted > 0 {
		m.line(`· %s later ones are not shown`, watch.Number(t.Omitted))
	}
	m.line(`</small></h3><svg role="img" aria-label="The timeline of the tasks" viewBox="0 0 %d %d">`, t.Width, t.Height)
	for _, tick := range t.Ticks {
		m.line(`<path class="grid" d="M%d 14V%d"/><text class="faint" x="%[1]d" y="10" text-anchor="middle">%[3]s</text>`, tick.X, t.Height, tick.Text)
	}
	for _, band := range t.Bands {
		m.line(`<text x="%d" y="%d" text-anchor="end">%s</text>`, band.X, band.Y, band.Text)
	}
	for _, b := range t.Bars {
		m.line(`<rect class="bar %s" x="%.1f" y="%.1f" width="%.1f" height="%.1f"><title>%s</title></rect>`, b.Kind, b.X, b.Y, b.Width, b.Height, b.Hint)
	}
	m.line(`</svg>`)
}

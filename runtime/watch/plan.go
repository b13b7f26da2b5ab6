package watch

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/internal/bytesize"
)

// A Plan is what the compiler says of a query.
type Plan struct {
	SQL   string
	Loops []Loop
}

// A Loop is one fused pipeline: its plan, and the Go that was made of it.
type Loop struct {
	Name, Heading string
	Steps         []Step
	Go            string
}

// A Step is a line of a plan.
type Step struct {
	Text     string
	Count    Counter `json:",omitempty"`
	Estimate float64 `json:",omitempty"` // of that count; 0 if there is none
	AtMost   bool    `json:",omitempty"` // the estimate leaves out the sieves of joins further on
}

// A Counter says which rows a step shows: none, those of a scan, or those that [Passed] it.
type Counter int

// The counters of a scan. Both show the blocks that were pruned.
const (
	Scanned Counter = -1 // all rows of its blocks, pruned or not
	Blocks  Counter = -2 // no rows, since tasks that take ranges of a key share some blocks
)

// Passed counts the rows that left the source and then so many steps.
func Passed(steps int) Counter { return Counter(1 + steps) }

var plans = func() []Plan { return nil }

// Describe gives the plans of the program's queries, as JSON that is read only if it is
// needed. Generated code calls it.
func Describe(text string) {
	plans = sync.OnceValue(func() (all []Plan) {
		_ = json.Unmarshal([]byte(text), &all) // written by the same rddc
		return all
	})
}

func described(query int) Plan {
	if all := plans(); query < len(all) {
		return all[query]
	}
	return Plan{}
}

// Measured returns the step's text, and its actual and estimated rows if it has any.
func (s Step) Measured(p *Pipeline) (text, rows, estimate string) {
	switch text = s.Text; {
	case p.Rows == nil:
	case s.Count < 0:
		if s.Count == Scanned {
			rows = Number(p.Scan.Rows)
		}
		text += fmt.Sprintf(", %s of %s pruned", Number(p.Scan.BlocksSkipped), Quantity(p.Scan.Blocks, "block"))
	case s.Count > 0:
		rows = Number(p.Rows[s.Count-1])
	}
	switch {
	case s.Estimate == 0:
	case s.Estimate > 1e15:
		estimate = fmt.Sprintf("%.1e", s.Estimate)
	default:
		estimate = Number(int64(math.Round(s.Estimate)))
	}
	if s.AtMost && estimate != "" {
		estimate = "≤" + estimate
	}
	return text, rows, estimate
}

// Summary says how many tasks ran the loop, and for how long.
func (p *Pipeline) Summary() string {
	if p.Tasks == 0 {
		return "never ran"
	}
	return Quantity(p.Tasks, "task") + ", " + Seconds(p.Seconds)
}

// Analysis returns the lines of EXPLAIN ANALYZE for a query that has ended.
func (q *Query) Analysis() (lines []string) {
	add := func(rows, estimate, text string) {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%13s %14s  %s", rows, estimate, text), " "))
	}
	add("rows", "estimated", "")
	for _, loop := range q.Plan.Loops {
		pipeline := q.Pipeline(loop.Name)
		add("", "", loop.Heading+" "+pipeline.Summary())
		for _, step := range loop.Steps {
			text, rows, estimate := step.Measured(pipeline)
			add(rows, estimate, text)
		}
	}
	lines = append(lines, "")
	add("tasks", "task time", "")
	retries, recomputed := 0, 0
	for _, s := range q.Stages {
		add(Number(s.Tasks), Seconds(s.TaskSeconds), s.Name)
		retries, recomputed = retries+s.Retries, recomputed+s.Recomputed
	}
	lines = append(lines, "")
	for _, decision := range q.Decisions {
		lines = append(lines, "decided: "+decision)
	}
	return append(lines, fmt.Sprintf("%s in %s; spilled %s; retried %s; recomputed %s", Quantity(q.Rows, "row"), Seconds(q.Seconds),
		bytesize.Size(q.Spilled).Rounded(), Quantity(retries, "task"), Quantity(recomputed, "partition")))
}

// Number writes a count with commas between its thousands.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Quantity writes a count of things whose plural ends in s.
func Quantity[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Number(n) + " " + thing
}

// Seconds writes a time to three digits.
func Seconds(seconds float64) string {
	d, unit := time.Duration(seconds*float64(time.Second)), time.Microsecond
	for d >= 1000*unit && unit < time.Second {
		unit *= 10
	}
	return d.Round(unit).String()
}

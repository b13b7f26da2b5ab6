// Package race is what the benchmarks share: folders of generated data, built jobs, and
// the way in which a job is checked and timed beside its peers.
package race

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"time"
)

// A Side is one way to get an answer.
type Side struct {
	Name string
	Run  func() (Result, error)
}

// A Result is one run. It has no answer if the side was checked beforehand.
type Result struct {
	Answer string
	Took   time.Duration
}

// Results are the runs of one side.
type Results []Result

// Best returns the shortest time, in milliseconds.
func (results Results) Best() float64 {
	best := math.Inf(1)
	for _, r := range results {
		best = min(best, r.Took.Seconds()*1e3)
	}
	return best
}

// Turns has the sides take turns, so that a slow spell of the machine meets them all.
func Turns(runs int, sides ...Side) ([]Results, error) {
	results := make([]Results, len(sides))
	for range runs {
		for i, side := range sides {
			r, err := side.Run()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", side.Name, err)
			}
			results[i] = append(results[i], r)
		}
	}
	return results, nil
}

// Command returns a command whose complaints the user sees.
func Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	return cmd
}

// Timed runs a command as a whole process.
func Timed(stdout io.Writer, cmd *exec.Cmd) (time.Duration, error) {
	cmd.Stdout = stdout
	start := time.Now()
	err := cmd.Run()
	return time.Since(start), err
}

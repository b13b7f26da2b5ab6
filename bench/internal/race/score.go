package race

import (
	"fmt"
	"math"
)

// A Score sums up how many times a peer's speed rddc has, over queries.
type Score struct {
	count         int
	logSum, worst float64
	worstName     string
}

// Add counts a query's times, and returns their ratio.
func (s *Score) Add(name string, theirs, ours Results) float64 {
	ratio := theirs.Best() / ours.Best()
	if s.count == 0 || ratio < s.worst {
		s.worst, s.worstName = ratio, name
	}
	s.count, s.logSum = s.count+1, s.logSum+math.Log(ratio)
	return ratio
}

func (s Score) String() string {
	return fmt.Sprintf("geometric mean %.2fx; worst %s, %.2fx", math.Exp(s.logSum/float64(s.count)), s.worstName, s.worst)
}

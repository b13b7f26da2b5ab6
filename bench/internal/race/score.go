package race

import (
	"database/sql"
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

// Race times each query in turns with DuckDB, prints the report, and returns the job's results.
func (j Job) Race(db *sql.DB, queries []Query, runs int) (ours []Results, err error) {
	var theirs []Results
	for _, q := range queries {
		results, err := Turns(runs, DuckDB(db, q), j.Side(q))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.Name, err)
		}
		theirs, ours = append(theirs, results[0]), append(ours, results[1])
	}
	Report("DuckDB", queries, theirs, ours)
	return ours, nil
}

// Report prints each query's best times, and the score.
func Report(peer string, queries []Query, theirs, ours []Results) {
	fmt.Printf("\n%-16s %10s %10s %7s\n", "query", peer+" ms", "rddc ms", "ratio")
	var score Score
	for i, q := range queries {
		fmt.Printf("%-16s %10.1f %10.1f %7.2f\n", q.Name, theirs[i].Best(), ours[i].Best(), score.Add(q.Name, theirs[i], ours[i]))
	}
	fmt.Println(score)
}

// Command graph times runtime/graph on an R-MAT graph, beside GraphX and a plain loop over
// compressed rows, and checks every answer.
//
// With its loading, a job is timed as a whole process; an algorithm alone is timed inside
// it. GraphX is warm, and timed inside its shell. The best time of each counts.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	scale    = flag.Int("scale", 20, "the graph has 16 edges for each of 2^`N` IDs")
	runs     = flag.Int("runs", 3, "how often to run each side")
	sparkDir = race.SparkFlag()

	//go:embed graphx.scala
	scala string
	//go:embed testdata/job.go
	program []byte
)

func main() { race.Main(run) }

func run() error {
	if *scale < 5 || *scale > 27 || *runs < 1 {
		return errors.New("-scale must be from 5 to 27, and -runs positive")
	}
	data, err := race.NewFolder(fmt.Sprintf("graph-%d", *scale))
	if err != nil {
		return err
	}
	if _, err := data.Program("job", map[string][]byte{"main.go": program}); err != nil {
		return err
	}
	edges := rmat(*scale)
	if err := errors.Join(
		os.WriteFile(data.Path("edges.txt"), asText(edges), 0o666), os.WriteFile(data.Path("warm.txt"), asText(edges[:len(edges)/20]), 0o666),
	); err != nil {
		return err
	}
	g := newCSR(edges, *scale)
	ranks, graphxRanks, components := g.pageRank(true).Answer, g.pageRank(false).Answer, g.components()

	plain := race.Side{Name: "CSR", Run: func() (race.Result, error) { return g.pageRank(true), nil }}
	ours, err := race.Turns(*runs, plain, job(data, "pagerank", true), job(data, "pagerank", false), job(data, "pregel", false),
		job(data, "components", true), job(data, "components", false))
	if err = errors.Join(err, check(ours, ranks, ranks, ranks, graphxRanks, components, components)); err != nil {
		return err
	}
	csr, loadAndRank, rank, pregel, loadAndConnect, connect := ours[0].Best(), ours[1].Best(), ours[2].Best(), ours[3].Best(), ours[4].Best(), ours[5].Best()
	fmt.Printf("%d edges, %d vertices, %d rounds\n\n%-28s %9s %-18s %9s %13s\n", len(edges), len(g.ids), rounds, "", "rddc, ms", "peer", "ms", "times rddc's")
	row := func(work string, own float64, peer string, theirs float64) {
		fmt.Printf("%-28s %9.1f %-18s %9.1f %13.2f\n", work, own, peer, theirs, theirs/own)
	}
	row("PageRank", rank, "a plain CSR loop", csr)
	row("PageRank on Pregel", pregel, "the built-in one", rank)
	if *sparkDir == "" {
		fmt.Printf("%-28s %9.1f\n%-28s %9.1f\n%-28s %9.1f\n", "Load and PageRank", loadAndRank, "Components", connect, "Load and components", loadAndConnect)
	} else {
		theirs, err := data.Spark(*sparkDir, scala, *runs,
			race.SparkCall{Warm: `Steps.warm(sc, "warm.txt")`, Timed: `Steps.load(sc, "edges.txt")`},
			race.SparkCall{Timed: "Steps.pageRank()"}, race.SparkCall{Timed: "Steps.components()"})
		if err = errors.Join(err, check(theirs, fmt.Sprint(len(g.ids)), graphxRanks, components)); err != nil {
			return err
		}
		row("PageRank", rank, "GraphX", theirs[1].Best())
		row("Load and PageRank", loadAndRank, "GraphX", theirs[0].Best()+theirs[1].Best())
		row("Components", connect, "GraphX", theirs[2].Best())
		row("Load and components", loadAndConnect, "GraphX", theirs[0].Best()+theirs[2].Best())
	}
	fmt.Println("\nall answers match")
	return nil
}

func job(data race.Folder, algorithm string, withLoading bool) race.Side {
	return race.Side{Name: algorithm, Run: func() (r race.Result, err error) {
		var out strings.Builder
		if r.Took, err = race.Timed(&out, race.Command(data.Path("job"), "--algorithm", algorithm, "--edges", data.Path("edges.txt"))); err != nil {
			return r, err
		}
		var alone time.Duration
		if _, err = fmt.Sscan(out.String(), &alone, &r.Answer); !withLoading {
			r.Took = alone
		}
		return r, err
	}}
}

func check(sides []race.Results, want ...string) error {
	for i, results := range sides {
		for _, r := range results {
			if r.Answer != want[i] {
				return fmt.Errorf("side %d gave %s, want %s", i+1, r.Answer, want[i])
			}
		}
	}
	return nil
}

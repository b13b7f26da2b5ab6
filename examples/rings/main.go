// Rings finds accounts that look like known frauds. In one job, SQL sums up transfers, a
// graph places each account among them, a model learns from the accounts whose truth is
// known, and SQL reports on the others.
//
//	rddc run ./examples/rings --threshold 0.5
package main

//go:generate go run ../../cmd/rddc generate

import (
	"context"
	"flag"
	"fmt"

	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/ml"
	"github.com/rddc/rddc/runtime/rdd"
)

// Rings gives the accounts whose chance of fraud is at least a threshold.
var Rings = rdd.NewJob(func(c *rdd.Ctx, threshold float64) ([]SuspectsRow, error) {
	flows := rdd.Map(Flows(c), func(f FlowsRow) graph.Edge[struct{}] { return graph.Edge[struct{}]{Source: f.Payer, Target: f.Payee} })
	g := graph.FromEdges(flows, 0.0, graph.Partitions(4))
	measures := rdd.Join(graph.PageRank(g, graph.Ranking{Rounds: 20}).Vertices(), graph.Clustering(g).Vertices())
	features := Features(c, rdd.Map(measures, func(m rdd.Pair[int64, rdd.Joined[float64, float64]]) PositionsRecord {
		return PositionsRecord{ID: m.Key, Rank: m.Value.Left, Clustering: m.Value.Right}
	})).Cache()

	known := rdd.Filter(features, func(f FeaturesRow) bool { return f.Fraud.Valid })
	model, err := ml.LogisticRegression(ml.FromColumns(known, "fraud", "age", "rank", "clustering"), ml.LogisticOptions{L2: 0.01})
	if err != nil {
		return nil, err
	}
	scores := rdd.Map(ml.Predict(features, model), func(p rdd.Pair[FeaturesRow, float64]) ScoresRecord {
		return ScoresRecord{ID: p.Key.ID, Risk: p.Value}
	})
	return Suspects(c, scores, SuspectsParams{Threshold: threshold}).Collect()
})

func main() {
	threshold := flag.Float64("threshold", 0.5, "the least chance of fraud to report")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		suspects, err := Rings.Run(ctx, session, *threshold)
		for _, suspect := range suspects {
			fmt.Printf("%s\t%.2f\n", suspect.Name, suspect.Risk)
		}
		return err
	})
}

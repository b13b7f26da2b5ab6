package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/rdd"
)

func TestTheAnswerSurvivesLostPartitions(t *testing.T) {
	t.Chdir("../..")
	want, err := Rings.Run(t.Context(), nil, 0.5)
	require.NoError(t, err)
	var names []string
	for _, suspect := range want {
		names = append(names, suspect.Name)
	}
	require.ElementsMatch(t, []string{"Vega Trading", "Wren Imports", "Yew Holdings"}, names, "the ring that nobody has looked into")

	for seed := range uint64(12) {
		session := rdd.NewSession(rdd.WithWorkers([]int{1, 2, 7}[seed%3]))
		log := faults.Inject(session.Engine().Scheduler, seed)
		got, err := Rings.Run(t.Context(), session, 0.5)
		require.NoError(t, err)
		require.Equal(t, want, got, "seed %d", seed)
		require.Positive(t, log.Losses)
		require.Positive(t, log.Recomputed)
	}
}

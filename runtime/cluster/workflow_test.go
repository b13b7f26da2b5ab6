package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"

	"github.com/rddc/rddc/runtime/cluster/internal/remote"
	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
)

// simulate runs a stage of eight tasks in virtual time. Each takes a second, but the first
// attempt at the slow one takes an hour.
func simulate(t *testing.T, holder string, slow int, do func(queue string, a remote.Assignment, r *remote.Result) error) (remote.Outcome, time.Duration, error) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	task := func(ctx context.Context, a remote.Assignment) (remote.Result, error) {
		r := remote.Result{First: a.First, End: a.End, Object: scratch.Copy{Attempt: fmt.Sprint(a.Second)}}
		err := do(activity.GetInfo(ctx).TaskQueue, a, &r)
		return r, err
	}
	env.RegisterActivityWithOptions(task, activity.RegisterOptions{Name: runTask})
	env.OnActivity(runTask, mock.Anything, mock.MatchedBy(func(a remote.Assignment) bool { return a.First == slow && !a.Second })).After(time.Hour).Return(task)
	env.OnActivity(runTask, mock.Anything, mock.Anything).After(time.Second).Return(task)
	stage := remote.Stage{Workers: []remote.Member{{ID: "a", Slots: 1}, {ID: "b", Slots: 1}}}
	for i := range 8 {
		stage.Tasks = append(stage.Tasks, remote.Task{First: i, End: i + 1, Worker: holder})
	}
	start := env.Now()
	env.ExecuteWorkflow(runStage, "q", stage)
	require.True(t, env.IsWorkflowCompleted())
	var outcome remote.Outcome
	err := env.GetWorkflowResult(&outcome)
	slices.SortFunc(outcome.Results, func(a, b remote.Result) int { return a.First - b.First })
	return outcome, env.Now().Sub(start), err
}

func TestAStragglerGetsASecondAttemptAndOneCommits(t *testing.T) {
	outcome, took, err := simulate(t, "", 3, func(queue string, a remote.Assignment, _ *remote.Result) error {
		if a.Second && queue != "q/b" {
			return remote.ErrRunning
		}
		return nil
	})
	require.NoError(t, err)
	require.Len(t, outcome.Results, 8)
	for i, r := range outcome.Results {
		assert.Equal(t, fmt.Sprint(i == 3), r.Object.Attempt)
	}
	assert.InDelta(t, 13, took.Seconds(), 2)
}

func TestTheTasksOfAWorkerThatIsGoneGoToAny(t *testing.T) {
	outcome, _, err := simulate(t, "a", -1, func(queue string, _ remote.Assignment, _ *remote.Result) error {
		if queue == "q/a" {
			return errors.New("gone")
		}
		return nil
	})
	require.NoError(t, err)
	assert.Len(t, outcome.Results, 8)
	assert.Equal(t, []string{"a"}, outcome.Gone)
}

func TestAFailureStopsOnlyLaterTasks(t *testing.T) {
	outcome, _, err := simulate(t, "", 0, func(_ string, a remote.Assignment, r *remote.Result) error {
		r.Failed = a.First == 1
		return nil
	})
	require.NoError(t, err)
	require.Less(t, len(outcome.Results), 8)
	assert.Equal(t, []int{0, 1}, []int{outcome.Results[0].First, outcome.Results[1].First}, "the error must be that of the lowest partition")
}

func TestATaskIsTriedFourTimes(t *testing.T) {
	tries := 0
	_, _, err := simulate(t, "", -1, func(_ string, a remote.Assignment, _ *remote.Result) error {
		if a.First > 0 || a.Second {
			return nil
		}
		tries++
		return errors.New("no room")
	})
	assert.ErrorContains(t, err, "no room")
	assert.Equal(t, 4, tries)
}

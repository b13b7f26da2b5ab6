package exec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
)

func TestADamagedJoinTableFailsItsJob(t *testing.T) {
	for _, damage := range []float64{0, 1} {
		run := Cramped(t, dag.NewScheduler(1))
		_, err := collect(run, func(*Run) Rows[row] {
			join := NewJoin(JoinKeys[row]{Key: func(r *row) (int64, bool) { return r.key, true }}, NewStage("index", sourceOf(randomRows(20_000, 1000)), copyRows))
			return NewRows[row](NewStage("probe", Once(), func(t *Task) {
				Indexed[row](join.Table(t))[7].x += damage
				NewWriter[row](t)
			}, join))
		})
		if damage == 0 {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, "came back damaged")
		}
	}
}

func TestASetGoesOnInAFile(t *testing.T) {
	type named struct {
		n    int64
		name string
	}
	number := SortKey[named]{Word: func(r *named) (int64, bool) { return r.n, r.n == 0 }}
	name := SortKey[named]{Text: func(r *named) (string, bool) { return r.name, r.name == "0" }}
	for names, keys := range map[int][]SortKey[named]{1: {number}, 3: {name, number}} {
		s := &rowSet{keys: readersOf(keys), overflow: overflow{space: Cramped(t, dag.NewScheduler(1)).space}}
		r, seen := rand.New(rand.NewPCG(1, 1)), map[named]bool{}
		for range 60 {
			var rows, want []named
			for range 700 {
				next := named{r.Int64N(20_000)*23 - 23_000, fmt.Sprint(r.IntN(names))}
				if rows = append(rows, next); !seen[next] {
					want, seen[next] = append(want, next), true
				}
			}
			require.True(t, slices.Equal(want, rowsOf[named](s.addNew(arrayOf(rows)))))
		}
		require.NotNil(t, s.swap)
		require.NoError(t, s.check())
		s.present[5] ^= 4
		assert.ErrorContains(t, s.check(), "came back damaged")
	}
}

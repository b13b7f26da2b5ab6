package handler

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/rdd"
)

// The queries' parameters.
const (
	leastPrice    = 50
	leastQuantity = 2
	category      = "books"
	limit         = 10
)

type request struct {
	items   []ItemsRecord
	sellers []SellersRecord
}

// newRequest has prices in quarters, so that their sums are the same in any order.
func newRequest(items int) (r request) {
	random := rand.New(rand.NewPCG(1, uint64(items)))
	categories := []string{category, "garden", "toys", "music", "tools", "kitchen", "outdoor clothing", "games"}
	for i := range int64(20) {
		r.sellers = append(r.sellers, SellersRecord{ID: 7919 * i, Name: fmt.Sprint("seller ", i)})
	}
	for i := range int64(items) {
		r.items = append(r.items, ItemsRecord{
			ID: i, Seller: 7919 * random.Int64N(22), Category: categories[random.IntN(len(categories))],
			Price: float64(random.IntN(400)) / 4, Quantity: 1 + random.Int32N(5),
			Discount: rdd.Null[float64]{V: 0.25, Valid: random.IntN(3) > 0},
		})
	}
	return r
}

func (r request) session() *rdd.Session {
	return rdd.NewSession(WithItems(r.items), WithSellers(r.sellers))
}

// A shape is one kind of query, both generated and by hand.
type shape struct {
	name    string
	ordered bool
	call    func(context.Context, *rdd.Session, request) error
	loop    func(request)
	both    func(request) (got, want any, err error)
}

func shapeOf[R any](name string, ordered bool, call func(context.Context, *rdd.Session, request) (R, error), loop func(request) R) shape {
	return shape{
		name: name, ordered: ordered,
		call: func(ctx context.Context, s *rdd.Session, r request) error { _, err := call(ctx, s, r); return err },
		loop: func(r request) { loop(r) },
		both: func(r request) (any, any, error) {
			got, err := call(context.Background(), r.session(), r)
			return got, loop(r), err
		},
	}
}

const ordered, unordered = true, false

var shapes = []shape{
	shapeOf("Filter", ordered, func(ctx context.Context, s *rdd.Session, _ request) ([]CostlyRow, error) {
		return Costly(ctx, s, CostlyParams{Least: leastPrice})
	}, costly),
	shapeOf("Iter", ordered, func(ctx context.Context, s *rdd.Session, _ request) (rows []DiscountedRow, _ error) {
		for row, err := range Discounted(ctx, s, DiscountedParams{Category: category}) {
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
		return rows, nil
	}, discounted),
	shapeOf("Total", ordered, func(ctx context.Context, s *rdd.Session, _ request) (TotalRow, error) {
		return Total(ctx, s, TotalParams{Least: leastQuantity})
	}, total),
	shapeOf("Group", unordered, func(ctx context.Context, s *rdd.Session, _ request) ([]ByCategoryRow, error) {
		return ByCategory(ctx, s)
	}, byCategory),
	shapeOf("Top", ordered, func(ctx context.Context, s *rdd.Session, _ request) ([]CheapestRow, error) {
		return Cheapest(ctx, s, CheapestParams{N: limit})
	}, cheapest),
	shapeOf("GroupOrder", ordered, func(ctx context.Context, s *rdd.Session, _ request) ([]TopSellersRow, error) {
		return TopSellers(ctx, s)
	}, topSellers),
	shapeOf("Join", unordered, func(ctx context.Context, s *rdd.Session, _ request) ([]SoldRow, error) {
		return Sold(ctx, s)
	}, sold),
	shapeOf("Job", unordered, func(ctx context.Context, s *rdd.Session, r request) ([]rdd.Pair[string, float64], error) {
		return Revenue.Run(ctx, s, r.items)
	}, revenue),
}

// Calls pass their memory on to one another, so they run side by side, on requests of many
// sizes, and each result is looked at only after later calls.
func TestQueriesAgreeWithLoops(t *testing.T) {
	var all sync.WaitGroup
	for _, items := range []int{0, 1, 7, 100, 101, 1025, 2048, 2049} {
		all.Go(func() {
			for _, s := range slices.Repeat(shapes, 3) {
				got, want, err := s.both(newRequest(items))
				assert.NoError(t, err)
				if s.ordered {
					defer assert.Equal(t, want, got, "%s of %d", s.name, items)
				} else {
					defer assert.ElementsMatch(t, want, got, "%s of %d", s.name, items)
				}
			}
		})
	}
	all.Wait()
}

// A call's fixed cost is mostly what it allocates. These bounds are a third above that.
func TestCallsAllocateLittle(t *testing.T) {
	most := map[string]struct{ objects, bytes uint64 }{
		"Filter": {50, 13 << 10}, "Iter": {60, 4 << 10}, "Total": {46, 3 << 10}, "Group": {90, 7 << 10},
		"Top": {110, 18 << 10}, "GroupOrder": {130, 11 << 10}, "Join": {180, 32 << 10}, "Job": {2100, 220 << 10},
	}
	r := newRequest(100)
	for _, s := range shapes {
		objects, bytes := uint64(math.MaxUint64), uint64(math.MaxUint64)
		for range 50 { // the least counts, as a collection or the race detector may empty the pools
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			require.NoError(t, s.call(t.Context(), r.session(), r))
			runtime.ReadMemStats(&after)
			objects, bytes = min(objects, after.Mallocs-before.Mallocs), min(bytes, after.TotalAlloc-before.TotalAlloc)
		}
		assert.LessOrEqual(t, objects, most[s.name].objects, s.name)
		assert.LessOrEqual(t, bytes, most[s.name].bytes, s.name)
	}
}

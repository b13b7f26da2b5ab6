package rdd_test

import (
	"cmp"
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/rdd"
)

type dataset = rdd.Dataset[pair]

// A step is an operator and the plain loop that it must agree with. Its other input is
// some earlier result. Rows may come in any order, so functions are commutative.
type step struct {
	name  string
	apply func(d, other dataset, n int) dataset
	model func(rows, other []pair) []pair
}

func byKeyThenValue(a, b pair) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
}

func sorted(rows []pair) []pair { return slices.SortedFunc(slices.Values(rows), byKeyThenValue) }

func same(rows, _ []pair) []pair { return rows }

func eachRow(f func(pair) []pair) func(rows, _ []pair) []pair {
	return func(rows, _ []pair) (out []pair) {
		for _, row := range rows {
			out = append(out, f(row)...)
		}
		return out
	}
}

func eachKey(f func(left, right []int64) []int64, both bool) func(rows, other []pair) []pair {
	return func(rows, other []pair) (out []pair) {
		if !both {
			other = nil
		}
		groups := map[int64][2][]int64{}
		for side, rows := range [][]pair{rows, other} {
			for _, row := range rows {
				g := groups[row.Key]
				g[side] = append(g[side], row.Value)
				groups[row.Key] = g
			}
		}
		for key, g := range groups {
			for _, value := range f(g[0], g[1]) {
				out = append(out, rdd.KV(key, value))
			}
		}
		return out
	}
}

func total(values []int64) (n int64) {
	for _, v := range values {
		n += v
	}
	return n
}

func mix(left, right int64) int64 { return 31*left + right }

const absent = -7

func joinModel(keepLeft, keepRight bool) func(rows, other []pair) []pair {
	return eachKey(func(left, right []int64) (out []int64) {
		if len(right) == 0 && keepLeft {
			right = []int64{absent}
		}
		if len(left) == 0 && keepRight {
			left = []int64{absent}
		}
		for _, l := range left {
			for _, r := range right {
				out = append(out, mix(l, r))
			}
		}
		return out
	}, true)
}

type modulo int

func (m modulo) Partitions() int         { return int(m) }
func (m modulo) Partition(key int64) int { return int(uint64(key) % uint64(m)) }

func steps() []step {
	type null = rdd.Null[int64]
	rekey := func(p pair) pair { return rdd.KV(p.Value%211, p.Key) }
	copies := func(p pair) []pair { return []pair{p, {Key: p.Key + 1, Value: 1}}[:uint64(p.Value)%3] }
	odd := func(p pair) bool { return (p.Key+p.Value)%3 != 0 }
	sums := eachKey(func(values, _ []int64) []int64 { return []int64{total(values)} }, false)
	return []step{
		{"Map", func(d, _ dataset, _ int) dataset { return rdd.Map(d, rekey) }, eachRow(func(p pair) []pair { return []pair{rekey(p)} })},
		{"Filter", func(d, _ dataset, _ int) dataset { return rdd.Filter(d, odd) }, func(rows, _ []pair) []pair {
			return slices.DeleteFunc(slices.Clone(rows), func(p pair) bool { return !odd(p) })
		}},
		{"FlatMap", func(d, _ dataset, _ int) dataset {
			return rdd.FlatMap(d, func(p pair) iter.Seq[pair] { return slices.Values(copies(p)) })
		}, eachRow(copies)},
		{"MapPartitions", func(d, _ dataset, _ int) dataset {
			return rdd.MapPartitions(d, func(rows iter.Seq[pair]) iter.Seq[pair] { return slices.Values(sorted(slices.Collect(rows))) })
		}, same},
		{"Union", func(d, other dataset, _ int) dataset { return d.Union(other) }, func(rows, other []pair) []pair { return slices.Concat(rows, other) }},
		{"ZipPartitions", func(d, other dataset, n int) dataset {
			return rdd.ZipPartitions(d.Repartition(n), other.Repartition(n), func(a, b iter.Seq[pair]) iter.Seq[pair] {
				return slices.Values(slices.AppendSeq(slices.Collect(a), b))
			})
		}, func(rows, other []pair) []pair { return slices.Concat(rows, other) }},
		{"Distinct", func(d, _ dataset, _ int) dataset { return rdd.Distinct(d) }, func(rows, _ []pair) []pair { return slices.Compact(sorted(rows)) }},
		{"Coalesce", func(d, _ dataset, n int) dataset { return d.Coalesce(n) }, same},
		{"Cache", func(d, _ dataset, _ int) dataset { return d.Cache() }, same},
		{"Checkpoint", func(d, _ dataset, _ int) dataset { return d.Checkpoint() }, same},
		{"SortBy", func(d, _ dataset, _ int) dataset { return rdd.SortBy(d, func(p pair) int64 { return p.Value }) }, same},
		{"PartitionBy", func(d, _ dataset, n int) dataset {
			return rdd.PartitionBy(d, []rdd.Partitioner[int64]{nil, rdd.HashPartitioner[int64](3), rdd.HashPartitioner[int64](4), modulo(3), rdd.RangePartitioner[int64](90, 5)}[n%5])
		}, same},
		{"ReduceByKey", func(d, _ dataset, _ int) dataset { return rdd.ReduceByKey(d, sum) }, sums},
		{"AggregateByKey", func(d, _ dataset, _ int) dataset {
			return rdd.MapValues(rdd.AggregateByKey(d, nil, func(a []int64, v int64) []int64 { return append(a, v) }, concat), total)
		}, sums},
		{"GroupByKey", func(d, _ dataset, _ int) dataset { return rdd.MapValues(rdd.GroupByKey(d), total) }, sums},
		{"CoGroup", func(d, other dataset, _ int) dataset {
			return rdd.MapValues(rdd.CoGroup(d, other), func(j rdd.Joined[[]int64, []int64]) int64 { return mix(total(j.Left), total(j.Right)) })
		}, eachKey(func(left, right []int64) []int64 { return []int64{mix(total(left), total(right))} }, true)},
		{"Join", func(d, other dataset, _ int) dataset {
			return rdd.MapValues(rdd.Join(d, other), func(j rdd.Joined[int64, int64]) int64 { return mix(j.Left, j.Right) })
		}, joinModel(false, false)},
		{"LeftJoin", func(d, other dataset, _ int) dataset {
			return rdd.MapValues(rdd.LeftJoin(d, other), func(j rdd.Joined[int64, null]) int64 { return mix(j.Left, j.Right.Or(absent)) })
		}, joinModel(true, false)},
		{"RightJoin", func(d, other dataset, _ int) dataset {
			return rdd.MapValues(rdd.RightJoin(d, other), func(j rdd.Joined[null, int64]) int64 { return mix(j.Left.Or(absent), j.Right) })
		}, joinModel(false, true)},
		{"FullJoin", func(d, other dataset, _ int) dataset {
			return rdd.MapValues(rdd.FullJoin(d, other), func(j rdd.Joined[null, null]) int64 { return mix(j.Left.Or(absent), j.Right.Or(absent)) })
		}, joinModel(true, true)},
	}
}

func concat(a, b []int64) []int64 { return append(a, b...) }

func TestRandomPipelines(t *testing.T) {
	all := steps()
	rapid.Check(t, func(t *rapid.T) {
		input := make([]pair, rapid.SampledFrom([]int{0, 1, 20, 700, 2500}).Draw(t, "rows"))
		keys := rapid.Int64Range(1+int64(len(input))/20, 3000).Draw(t, "keys")
		for i := range input {
			input[i] = rdd.KV(int64(i)*7919%keys-3, int64(i))
		}
		models := [][]pair{input}
		var build []func([]dataset) dataset
		for range rapid.IntRange(1, 8).Draw(t, "steps") {
			s := all[rapid.Uint64().Draw(t, "step")*0x9E3779B97F4A7C15>>32%uint64(len(all))]
			last, other, n := len(models)-1, rapid.IntRange(0, len(models)-1).Draw(t, "other"), rapid.IntRange(1, 9).Draw(t, "n")
			if rows := s.model(models[last], models[other]); len(rows) < 8000 {
				t.Log(s.name)
				models = append(models, rows)
				build = append(build, func(made []dataset) dataset { return s.apply(made[last], made[other], n) })
			}
		}
		want := sorted(models[len(models)-1])

		var first []pair
		for i, session := range []*rdd.Session{rdd.NewSession(rdd.WithWorkers(1)), rdd.NewSession(rdd.WithWorkers(2)), rdd.NewSession(rdd.WithWorkers(7)), flaky()} {
			drive(t, session, func(c *rdd.Ctx) {
				made := []dataset{rdd.Parallelize(c, input)}
				for _, next := range build {
					made = append(made, next(made))
				}
				d := made[len(made)-1]
				got := ok(d.Collect())
				if i > 0 {
					require.True(t, slices.Equal(first, got), "the rows or their order depend on the session")
					return
				}
				first = got
				require.Equal(t, want, sorted(got))
				checkActions(t, d, got)
			})
		}
	})
}

func checkActions(t require.TestingT, d dataset, rows []pair) {
	require.EqualValues(t, len(rows), ok(d.Count()))
	require.Equal(t, rows[:min(len(rows), 30)], ok(d.Take(30)))
	last, err := d.Reduce(func(_, b pair) pair { return b })
	if len(rows) == 0 {
		require.ErrorIs(t, err, rdd.ErrEmpty)
		return
	}
	require.Equal(t, rows[len(rows)-1], ok(last, err))

	var values []int64
	for _, row := range rows {
		if row.Key == last.Key {
			values = append(values, row.Value)
		}
	}
	require.Equal(t, values, ok(rdd.Lookup(d, last.Key)))

	byKey := func(a, b pair) int { return cmp.Compare(a.Key, b.Key) }
	descending := slices.SortedStableFunc(slices.Values(rows), func(a, b pair) int { return byKey(b, a) })
	require.Equal(t, descending[:min(len(rows), 5)], ok(d.Top(5, byKey)))
}

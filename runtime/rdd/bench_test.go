package rdd_test

import (
	"bufio"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fused"
	"github.com/rddc/rddc/runtime/rdd"
)

// zipfText writes lines of words from a vocabulary of a million.
func zipfText(b *testing.B, size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([][]byte, 1_000_000)
	for i := range words {
		for range 2 + random.IntN(9) {
			words[i] = append(words[i], byte('a'+random.IntN(26)))
		}
	}
	path := filepath.Join(b.TempDir(), "zipf.txt")
	file, err := os.Create(path)
	require.NoError(b, err)
	w, zipf := bufio.NewWriter(file), rand.NewZipf(random, 1.1, 1, uint64(len(words)-1))
	for size > 0 {
		n, _ := w.Write(words[zipf.Uint64()]) // Flush reports errors
		_ = w.WriteByte(" \n"[random.IntN(12)/11])
		size -= n + 1
	}
	require.NoError(b, w.Flush())
	require.NoError(b, file.Close())
	return path
}

func benchmark(b *testing.B, job func(c *rdd.Ctx) error) {
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, runOn(b.Context(), nil, job))
	}
}

func BenchmarkWordCount(b *testing.B) {
	const size = 250_000_000
	path := zipfText(b, size)
	b.SetBytes(size)
	benchmark(b, func(c *rdd.Ctx) error {
		ones := rdd.MapBatches(rdd.ReadLines(c, path), "words", false, func(*rdd.Task) func([]string, []rdd.Pair[string, int]) []rdd.Pair[string, int] {
			var words []string
			return func(in []string, out []rdd.Pair[string, int]) []rdd.Pair[string, int] {
				for _, line := range in {
					words = fused.AppendFields(words[:0], line)
					for _, word := range words {
						out = append(out, rdd.KV(word, 1))
					}
				}
				return out
			}
		})
		_, err := rdd.ReduceByKey(ones, func(a, b int) int { return a + b }).Collect()
		return err
	})
}

const benchRows = 20_000_000

// scrambled returns pairs whose keys are all distinct, or fall in [0, keys) if that is given.
func scrambled(c *rdd.Ctx, keys uint64) rdd.Dataset[pair] {
	return rdd.MapBatches(rdd.Range(c, 0, benchRows), "pairs", false, func(*rdd.Task) func([]int64, []pair) []pair {
		return func(in []int64, out []pair) []pair {
			for _, i := range in {
				key := uint64(i) * 0xD6E8FEB86659FD93
				if keys > 0 {
					key = key >> 32 * keys >> 32
				}
				out = append(out, rdd.KV(int64(key), i))
			}
			return out
		}
	})
}

func benchmarkCount[T any](b *testing.B, build func(c *rdd.Ctx) rdd.Dataset[T]) {
	benchmark(b, func(c *rdd.Ctx) error {
		_, err := build(c).Count()
		return err
	})
}

func BenchmarkSortBy(b *testing.B) {
	benchmarkCount(b, func(c *rdd.Ctx) rdd.Dataset[pair] {
		return rdd.SortBy(scrambled(c, 0), func(p pair) int64 { return p.Key })
	})
}

func BenchmarkJoin(b *testing.B) {
	benchmarkCount(b, func(c *rdd.Ctx) rdd.Dataset[rdd.Pair[int64, rdd.Joined[int64, int64]]] {
		return rdd.Join(scrambled(c, 0), scrambled(c, 0))
	})
}

func BenchmarkReduceByKey(b *testing.B) {
	benchmarkCount(b, func(c *rdd.Ctx) rdd.Dataset[pair] { return rdd.ReduceByKey(scrambled(c, 1_000_000), sum) })
}

func BenchmarkGroupByKey(b *testing.B) {
	benchmarkCount(b, func(c *rdd.Ctx) rdd.Dataset[rdd.Pair[int64, []int64]] { return rdd.GroupByKey(scrambled(c, 1_000_000)) })
}

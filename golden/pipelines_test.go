package golden

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc"
	"github.com/rddc/rddc/compiler/toolchain"
)

// The program compares each job with a plain loop over a slice, and prints how many agree.
const pipelinesMain = `package main

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/rdd"
)

func copies(x, n int) iter.Seq[int] { return slices.Values(slices.Repeat([]int{x}, n)) }

func each(in []int, f func(int) iter.Seq[int]) (out []int) {
	for _, x := range in {
		out = slices.AppendSeq(out, f(x))
	}
	return out
}

func mapped(in []int, f func(int) int) []int {
	return each(in, func(x int) iter.Seq[int] { return copies(f(x), 1) })
}

func kept(in []int, f func(int) bool) []int {
	return slices.DeleteFunc(slices.Clone(in), func(x int) bool { return !f(x) })
}

func total(in []int) (sum int) {
	for _, x := range in {
		sum += x
	}
	return sum
}

func shifted(d rdd.Dataset[int], f func(int) int) rdd.Dataset[int] { return rdd.Map(d, f) }

func main() {
	rdd.Main(func(ctx context.Context, s *rdd.Session) error {
		agreed := 0
		for _, n := range []int{0, 1, 5000, 150000} {
			in := make([]int, n)
			for i := range in {
				in[i] = i * 7919 %% 1000
			}
			for i, p := range pipelines {
				got, err := p.job.Run(ctx, s, in)
				if err != nil || !slices.Equal(got, p.plain(in)) {
					return fmt.Errorf("pipeline %%d differs on %%d rows: %%v", i, n, err)
				}
				agreed++
			}
		}
		fmt.Println(agreed)
		return nil
	})
}

type pipeline struct {
	job   *rdd.Job[[]int, []int]
	plain func([]int) []int
}

var pipelines = []pipeline{%s}
%s`

// A pipelineWriter writes the same computation twice: on datasets, and on slices. Its
// closures capture k, which keeps changing, so a copy made at the wrong time shows.
type pipelineWriter struct {
	*rand.Rand
	job, plain strings.Builder
	last       int // the number of the latest variable
}

func (w *pipelineWriter) both(text string) { w.write(text, text) }

func (w *pipelineWriter) write(job, plain string) {
	w.job.WriteString(job + "\n")
	w.plain.WriteString(plain + "\n")
}

// transformation returns the two forms of a random one, applied to the given rows.
func (w *pipelineWriter) transformation(job, plain string) (string, string) {
	n := 2 + w.IntN(5)
	call := func(operator, loop, function string) (string, string) {
		return fmt.Sprintf("%s(%s, %s)", operator, job, function), fmt.Sprintf("%s(%s, %s)", loop, plain, function)
	}
	switch w.IntN(6) {
	case 0:
		return call("rdd.Filter", "kept", fmt.Sprintf("func(x int) bool { return (x+k)%%%d != 0 }", n))
	case 1:
		return call("rdd.FlatMap", "each", fmt.Sprintf("func(x int) iter.Seq[int] { return copies(x+k, x%%%d%%3) }", n))
	case 2:
		return call("rdd.Map", "mapped", "func(x int) int {\nif k := x % 3; k == 0 {\nreturn table[k]\n}\nreturn x + k\n}")
	case 3:
		return call("shifted", "mapped", fmt.Sprintf("func(x int) int { return x + table[%d] }", n%3))
	}
	return call("rdd.Map", "mapped", fmt.Sprintf("func(x int) int { return (x*%d + k) %% 1009 }", n))
}

func (w *pipelineWriter) statement() {
	current := fmt.Sprint("d", w.last)
	job, plain := w.transformation(current, current)
	for w.IntN(3) == 0 {
		job, plain = w.transformation(job, plain)
	}
	switch w.IntN(8) {
	case 0:
		w.write("for range 2 {\n"+current+" = "+job+"\nk++\n}", "for range 2 {\n"+current+" = "+plain+"\nk++\n}")
		return
	case 1:
		w.write("if k%2 == 0 {\n"+current+" = "+job+"\n}", "if k%2 == 0 {\n"+current+" = "+plain+"\n}")
		return
	case 2:
		job, plain = job+".Union("+current+")", "slices.Concat("+plain+", "+current+")"
	case 3:
		job += ".Cache()"
	}
	w.last++
	w.write(fmt.Sprint("d", w.last, " := ", job), fmt.Sprint("d", w.last, " := ", plain))
	w.both("k += 3\ntable[k%3]++")
}

func (w *pipelineWriter) action() {
	d := fmt.Sprint("d", w.last)
	switch w.IntN(3) {
	case 0:
		w.write("n, err := "+d+".Count()\nreturn []int{int(n)}, err", "return []int{len("+d+")}")
	case 1:
		w.write("sum, err := rdd.Aggregate("+d+", 0, func(a, x int) int { return a + x*k }, func(a, b int) int { return a + b })\nreturn []int{sum}, err",
			"return []int{total("+d+") * k}")
	default:
		w.write("return "+d+".Collect()", "return "+d)
	}
}

func TestRandomPipelinesAgreeWithPlainLoops(t *testing.T) {
	const count = 40
	var list, functions strings.Builder
	for i := range count {
		w := &pipelineWriter{Rand: rand.New(rand.NewPCG(1, uint64(i)))}
		w.write("d0 := rdd.Parallelize(c, in)", "d0 := in")
		w.both("k, table := 1, []int{5, 6, 7}\n_, _ = k, table")
		for range 1 + w.IntN(5) {
			w.statement()
		}
		w.action()
		fmt.Fprintf(&list, "{job%d, plain%[1]d}, ", i)
		fmt.Fprintf(&functions, "\nvar job%d = rdd.NewJob(func(c *rdd.Ctx, in []int) ([]int, error) {\n%s})\n\nfunc plain%[1]d(in []int) []int {\n%[3]s}\n", i, &w.job, &w.plain)
	}

	home, err := os.Getwd()
	require.NoError(t, err)
	s := &suite{home: home, module: t.TempDir()}
	require.NoError(t, toolchain.WriteFiles(s.module, rddc.Source()))
	dir := filepath.Join(s.module, "pipelines")
	_, err = s.generate(t, dir, map[string][]byte{"main.go": fmt.Appendf(nil, pipelinesMain, &list, &functions)})
	require.NoError(t, err)
	output, _ := link(t, dir, dir).run(t, nil)
	require.Equal(t, fmt.Sprintln(4*count), output)
}

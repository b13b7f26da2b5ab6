package golden

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc"
	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/catalog"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/job/handover"
)

// A suite is the folders that all cases share.
type suite struct {
	home    string // the package's own
	module  string // a copy of rddc that gets each job as a package, for go vet
	builder toolchain.Builder

	// Locations are relative to the working directory, so cases compile in turns.
	workingDir sync.Mutex
}

func TestGolden(t *testing.T) {
	home, err := os.Getwd()
	require.NoError(t, err)
	paths, err := filepath.Glob(filepath.Join(home, "testdata", "*.txtar"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)

	s := &suite{home: home, module: t.TempDir(), builder: toolchain.Builder{Cache: cachedir.Dir{Path: t.TempDir()}}}
	require.NoError(t, toolchain.WriteFiles(s.module, rddc.Source()))
	var cases sync.WaitGroup
	turns := make(chan struct{}, 4)
	for _, path := range paths {
		turns <- struct{}{}
		cases.Go(func() {
			defer func() { <-turns }()
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { s.check(t, path) })
		})
	}
	cases.Wait()
	if _, err := os.Stat(filepath.Join(s.module, "jobs")); err == nil {
		_, err := toolchain.Go(t.Context(), s.module, []string{"GOWORK=off"}, "vet", "-trimpath", "./jobs/...")
		require.NoError(t, err)
	}
}

func (s *suite) check(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	c, err := parseCase(text)
	require.NoError(t, err)

	dir, beside := t.TempDir(), strings.TrimSuffix(path, ".txtar")
	require.NoError(t, toolchain.WriteFiles(dir, c.data))
	if _, err := os.Stat(beside); err == nil {
		require.NoError(t, os.CopyFS(dir, os.DirFS(beside)))
	}
	c.flags = append(c.flags, "--cache-dir", t.TempDir())
	if len(c.source) > 0 {
		s.checkPackage(t, c, path, dir)
		return
	}

	unit, err := s.compile(t, c, dir)
	if c.expects("diagnostics") {
		require.Error(t, err, "the script compiles")
		require.Len(t, c.expected, 1, "a script that does not compile has only diagnostics")
		require.NotContains(t, err.Error(), "internal error")
		c.compare(t, path, func(string, []string) string { return err.Error() + "\n" })
		return
	}
	require.NoError(t, err)
	files, err := unit.Job()
	require.NoError(t, err)
	built := builtJob{binary: filepath.Join(t.TempDir(), "job.exe"), dir: dir, unit: unit}
	require.NoError(t, s.builder.Build(t.Context(), files, built.binary))
	require.NoError(t, toolchain.WriteFiles(filepath.Join(s.module, "jobs", filepath.Base(beside)), files))

	if !c.expects("rows") {
		output, ok := built.run(t, c.flags)
		require.True(t, ok, output)
	}
	var reusable builtJob
	if *allReusable || slices.Contains(alsoReusable, filepath.Base(beside)) {
		reusable = s.buildReusable(t, built)
	}
	var clustered builtJob
	if *temporal != "" && c.expects("rows") {
		clustered = s.onCluster(t, built, "")
	}
	c.compare(t, path, func(kind string, flags []string) string {
		switch kind {
		case "plan":
			return eachQuery(unit, func(p *ir.Program) string { return ir.FormatPlan(p.Query.Plan) })
		case "stages":
			return eachQuery(unit, func(p *ir.Program) string { return strings.Join(ir.FormatStages(p), "") })
		case "go":
			return string(files[compiler.JobFile])
		}
		rows := built.rows(t, slices.Concat(c.flags, flags))
		if reusable.handed != nil {
			require.Equal(t, rows, reusable.rows(t, slices.Concat(c.flags, flags)), "with its constants handed over")
		}
		if clustered.binary != "" {
			assert.Equal(t, rows, clustered.rows(t, slices.Concat(c.flags, flags)), "on a cluster")
		}
		return rows
	})
}

// These cases are also built as "rddc run" builds them, and must print the same.
var (
	alsoReusable = []string{"sieves_cached", "odd_predicates", "other_types", "run_errors"}
	allReusable  = flag.Bool("reusable", false, "build every script with its constants handed over, too")
)

func (s *suite) buildReusable(t *testing.T, j builtJob) builtJob {
	files, handed, err := j.unit.ReusableJob("")
	require.NoError(t, err)
	j.binary, j.handed = filepath.Join(t.TempDir(), "reusable.exe"), handed
	require.NoError(t, s.builder.Run(t.Context(), files, func(binary string, _ bool) error { return os.Link(binary, j.binary) }))
	return j
}

func (s *suite) compile(t *testing.T, c *goldenCase, dir string) (*compiler.Unit, error) {
	var flags job.Flags
	set := flag.NewFlagSet("flags", flag.ContinueOnError)
	flags.Register(set)
	require.NoError(t, set.Parse(c.flags))

	defer s.enter(t, dir)()
	return compiler.Compile(c.script, catalog.NewLive(t.Context(), flags.Engine()), flags.Query)
}

// enter makes dir the working directory, for this case alone, until leave is called.
func (s *suite) enter(t *testing.T, dir string) (leave func()) {
	s.workingDir.Lock()
	require.NoError(t, os.Chdir(dir))
	return func() {
		defer s.workingDir.Unlock()
		require.NoError(t, os.Chdir(s.home))
	}
}

// eachQuery joins a text for each query, under the query's name or place.
func eachQuery(unit *compiler.Unit, text func(*ir.Program) string) string {
	var texts []string
	for _, p := range unit.Programs {
		title := p.Query.Name
		if title == "" {
			title = p.Query.Origin.String()
		}
		texts = append(texts, "== "+title+"\n"+text(p))
	}
	return strings.Join(texts, "\n")
}

type builtJob struct {
	binary, dir string
	flags       []string // before those of a run
	unit        *compiler.Unit
	handed      *handover.Job // nil unless it is reusable
}

// rows runs each query by itself if it can, so that one that fails hides no others.
func (j builtJob) rows(t *testing.T, flags []string) string {
	unnamed := func(p *ir.Program) bool { return p.Query.Name == "" }
	if slices.Contains(flags, "--query") || slices.ContainsFunc(j.unit.Programs, unnamed) {
		output, _ := j.run(t, flags)
		return output
	}
	return eachQuery(j.unit, func(p *ir.Program) string {
		output, _ := j.run(t, slices.Concat(flags, []string{"--query", p.Query.Name}))
		return output
	})
}

// run returns what the job printed, with any error at the end.
func (j builtJob) run(t *testing.T, flags []string) (output string, ok bool) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), j.binary, slices.Concat(j.flags, flags)...)
	cmd.Dir, cmd.Stderr = j.dir, &stderr
	if j.handed != nil {
		var err error
		cmd.Env, _, err = j.handed.Write()
		require.NoError(t, err)
	}
	stdout, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.ExitCode() == 1 { // a panic gives 2
		require.NotContains(t, stderr.String(), "internal error")
		return string(stdout) + "error: " + logged.ReplaceAllString(stderr.String(), ""), false
	}
	require.NoError(t, err, stderr.String())
	require.Empty(t, stderr.String())
	return string(stdout), true
}

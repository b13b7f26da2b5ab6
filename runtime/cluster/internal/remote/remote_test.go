package remote

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/cluster/closure"
	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/storage"
)

func TestOnlyWhatCannotBeSentKeepsTheWorkersValue(t *testing.T) {
	type config struct {
		least int
		out   *os.File
		self  *config
	}
	var once sync.Once
	plain, pointer := config{least: 3, out: os.Stdout}, &config{least: 4, out: os.Stdout}
	pointer.self = pointer
	once.Do(func() {})
	defer func(before []any) { closure.Globals = before }(closure.Globals)
	closure.Globals = []any{&plain, &pointer, &once}
	encoded, left, err := encodeGlobals(ship.NativeOrStub)
	require.NoError(t, err)
	assert.Len(t, left, 2)

	plain, pointer = config{out: os.Stderr}, nil
	settings, _, err := ship.Decode(t.Context(), encoded)
	require.NoError(t, err)
	for _, s := range settings.([]setting) {
		s.apply()
	}
	assert.Equal(t, config{least: 3, out: os.Stderr}, plain)
	assert.Equal(t, &config{least: 4}, pointer)
	again := false
	once.Do(func() { again = true })
	assert.True(t, again)
}

func TestAFunctionThatCannotBeSentIsTheWorkersOwnOrFails(t *testing.T) {
	match, rules := regexp.MustCompile("old").MatchString, map[string]func(string) bool{"a": regexp.MustCompile("a").MatchString}
	defer func(before []any) { closure.Globals = before }(closure.Globals)
	closure.Globals = []any{&match, &rules}
	NoteNatives()
	match, rules["b"] = regexp.MustCompile("new").MatchString, utf8.ValidString
	encoded, left, err := encodeGlobals(ship.NativeOrStub)
	require.NoError(t, err)
	assert.Empty(t, left)

	match, rules = nil, nil
	settings, _, err := ship.Decode(t.Context(), encoded)
	require.NoError(t, err)
	for _, s := range settings.([]setting) {
		s.apply()
	}
	assert.Equal(t, []bool{true, false, true}, []bool{rules["a"]("a"), rules["a"]("b"), rules["b"]("b")})
	defer func() { assert.Contains(t, recover(), "the method value regexp.(*Regexp).MatchString") }()
	match("new")
}

func TestCommitsOutliveAFailedRunAndOtherFilesAnyRun(t *testing.T) {
	store := &scratch.Store{System: storage.Disk, Folder: t.TempDir()}
	mine := filepath.Join(store.Folder, "report.csv")
	require.NoError(t, os.WriteFile(mine, nil, 0o666))
	writes := 0
	run := func(argument string, outcome error) error {
		epoch, _, err := Begin(store)
		require.NoError(t, err)
		d := NewDriver(t.Context(), Options{Store: store, Log: slog.New(slog.DiscardHandler), Rejoinable: true, Arguments: []string{argument}})
		err = errors.Join(outcome, d.Once("out", func(committing func() error) error { writes++; return committing() }))
		require.NoError(t, End(store, Job{Epoch: epoch}, err != nil))
		return err
	}
	require.Error(t, run("monday", errors.New("a later query fails")))
	require.ErrorContains(t, run("tuesday", nil), "give a new --run-id")
	require.NoError(t, run("monday", nil))
	assert.Equal(t, 1, writes)
	left, err := filepath.Glob(filepath.Join(store.Folder, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{mine}, left)
}

package job

import (
	"flag"
	"io"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parse(args ...string) (*Flags, error) {
	flags, set := new(Flags), flag.NewFlagSet("", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	flags.Register(set)
	return flags, set.Parse(JoinAddress(args))
}

func TestArgsGiveTheSameFlags(t *testing.T) {
	all, err := parse("--query=Q", "-p", "A=b=c", "-p", "empty=", "--table", "T=a b", "--format=JSONL", "--workers=3",
		"--memory-limit=1.5KB", "--cache-dir=-c", "--cache-limit=1GiB", "--metrics=m", "--ui", "80", "--log=warn", "--no-progress")
	require.NoError(t, err)
	assert.Equal(t, &Flags{
		Query: "Q", Params: Assignments{"a": "b=c", "empty": ""}, Tables: Assignments{"t": "a b"}, Format: JSONL, Workers: 3, MemoryLimit: 1500,
		CacheDir: "-c", CacheLimit: 1 << 30, Metrics: "m", UI: ":80", Log: Log{true, slog.LevelWarn}, NoProgress: true,
	}, all)
	for _, flags := range []*Flags{all, {}, {MemoryLimit: 2 << 30, UI: AnyAddress, Log: Log{On: true}}} {
		again, err := parse(flags.Args()...)
		require.NoError(t, err)
		assert.Equal(t, flags, again)
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]Size{"100": 100, "512MiB": 512 << 20, "2gb": 2e9, "0.5 G": 1 << 29} {
		var size Size
		require.NoError(t, size.Set(text))
		assert.Equal(t, want, size, text)
	}
}

func TestBadFlags(t *testing.T) {
	for _, arg := range []string{
		"-p=n", "-p==1", "--format=xml", "--log=loud", "--workers=-1", "--workers=9223372036854775807",
		"--memory-limit=", "--memory-limit=0", "--memory-limit=-1MB", "--memory-limit=1XB", "--memory-limit=99999999TiB",
	} {
		_, err := parse(arg)
		assert.Error(t, err, arg)
	}
}

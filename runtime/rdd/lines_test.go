package rdd

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

func plainLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

func TestLinesSplitAtAnyByte(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"\uFEFF", "a", "bcd", "\n", "\r\n", "\r", "\xff"}), 0, 12).Draw(t, "text"), "")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		for size := int64(1); size <= int64(len(text))+1; size++ {
			var got []string
			for _, s := range splitFile(nil, table.File{Path: path, Size: int64(len(text))}, size) {
				require.NoError(t, s.read(func(lines []byte) (bool, *textfile.Fault) {
					got, _ = cutLines(got, string(lines))
					return true, nil
				}))
			}
			require.Equal(t, plainLines(text), got, "in splits of %d", size)
		}
	})
}

func readLines(t *testing.T, location string) ([]string, error) {
	job := new(Job[string, []string])
	job.Bind(func(c *Ctx, location string) ([]string, error) { return ReadLines(c, location).Collect() }, nil)
	return job.Run(t.Context(), nil, location)
}

func TestReadLines(t *testing.T) {
	var text []byte
	for i := range 200_000 {
		if text = append(strconv.AppendInt(text, int64(i), 10), "\r\n"[i%2:]...); i == 100_000 {
			text = append(text, bytes.Repeat([]byte("long\r"), 500_000)...)
		}
	}
	text = append(text, "last"...)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write(text)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)

	dir := t.TempDir()
	for name, content := range map[string][]byte{"a.txt": text, "b.gz": zipped.Bytes(), "c.zst": encoder.EncodeAll(text, nil), "empty.txt": nil, "_SUCCESS": []byte("x")} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
	}
	for location, copies := range map[string]int{dir: 3, filepath.Join(dir, "*.txt"): 1} {
		got, err := readLines(t, location)
		require.NoError(t, err)
		want := plainLines(strings.Repeat(string(text)+"\n", copies))
		require.True(t, strings.Join(want, "\n") == strings.Join(got, "\n"))
	}
}

func TestReadLinesFailures(t *testing.T) {
	dir := t.TempDir()
	_, err := readLines(t, filepath.Join(dir, "missing"))
	require.ErrorIs(t, err, fs.ErrNotExist)

	path := filepath.Join(dir, "bad.gz")
	require.NoError(t, os.WriteFile(path, []byte("this is not gzip"), 0o666))
	_, err = readLines(t, path)
	require.ErrorContains(t, err, "bad.gz: gzip: invalid header")

	path = filepath.Join(dir, "long")
	require.NoError(t, os.WriteFile(path, []byte("short\n"), 0o666))
	require.NoError(t, os.Truncate(path, textfile.MaxRecord+100))
	_, err = readLines(t, path)
	require.ErrorContains(t, err, "long:2: the record is longer than the limit of 64 MiB")
}

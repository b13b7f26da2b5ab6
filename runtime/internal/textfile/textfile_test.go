package textfile

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/texttest"
)

// readAll consumes a file's lines from an offset, growing only when it must.
func readAll(f File, from int64) (string, error) {
	b, err := f.Read(from, ToEnd)
	if err != nil {
		return "", err
	}
	defer b.Close()
	var all []byte
	for err = b.Fill(7); err == nil; {
		lines := b.Lines()
		if all = append(all, lines...); b.Last() {
			break
		}
		if b.Consume(len(lines)); len(lines) == 0 {
			err = b.Grow()
		} else {
			err = b.Fill(7)
		}
	}
	return string(all), err
}

func compress(t *testing.T, name, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	if strings.HasSuffix(name, ".zst") {
		var err error
		w, err = zstd.NewWriter(&out)
		require.NoError(t, err)
	}
	_, err := io.WriteString(w, text)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.String()
}

func TestCompressedFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"t.GZ", "t.zst"} {
		first := compress(t, name, "header\r\none\n")
		f := File{File: texttest.Write(t, dir, name, first+compress(t, name, "two"))}
		got, err := readAll(f, int64(len("header\r\n")))
		require.NoError(t, err)
		assert.Equal(t, "one\ntwo\n", got)
		assert.False(t, f.Seekable())

		for size := 1; size < len(first); size++ {
			_, err := readAll(File{File: texttest.Write(t, dir, name, first[:size])}, 0)
			assert.ErrorContains(t, err, name+": ", "cut to %d bytes", size)
		}
	}
}

func TestChangedFile(t *testing.T) {
	f := File{File: texttest.Write(t, t.TempDir(), "t", "1\n2\n")}
	require.NoError(t, os.Truncate(f.Path, 2))
	_, err := readAll(f, 0)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)

	require.NoError(t, os.Remove(f.Path))
	_, err = readAll(f, 0)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestRecordPastTheLimit(t *testing.T) {
	f := File{File: texttest.Write(t, t.TempDir(), "t", "1\r\n2\r")}
	f.Size = 2 * MaxRecord
	require.NoError(t, os.Truncate(f.Path, f.Size))
	_, err := readAll(f, 0)
	assert.ErrorContains(t, err, "t:3: the record is longer than the limit of 64 MiB")
}

func TestLinesAreCountedAcrossWrites(t *testing.T) {
	const text = "a\r\n\r\rb\n\n\r\n"
	for cut := range len(text) {
		var c lineCounter
		_, err := io.Copy(&c, io.MultiReader(strings.NewReader(text[:cut]), strings.NewReader(text[cut:])))
		require.NoError(t, err)
		assert.EqualValues(t, 6, c.count)
	}
}

//go:build shared

package parquet

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/table"
)

func sharedPath(name string) string {
	return filepath.Join(os.Getenv("RDDC_SHARED"), "data", "parquet", name)
}

func scanShared(t *testing.T, name string) ([]table.Field, [][]any, []table.File) {
	files, err := table.List(sharedPath(name + ".parquet"))
	require.NoError(t, err)
	fields, err := infer(files...)
	require.NoError(t, err)
	columns, err := scan(t, fields, files...)
	require.NoError(t, err)
	return fields, columns, files
}

func TestSharedRowCounts(t *testing.T) {
	source, err := os.ReadFile(sharedPath("SOURCE.md"))
	require.NoError(t, err)
	entries := regexp.MustCompile(`(?m)^\| (\S+) \| (\d+) \|`).FindAllStringSubmatch(string(source), -1)
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		t.Run(entry[1], func(t *testing.T) {
			fields, columns, files := scanShared(t, entry[1])
			s, err := open(fields, files...)
			require.NoError(t, err)
			assert.Equal(t, entry[2], strconv.FormatInt(s.EstimateRows(), 10))
			for i, field := range fields {
				require.Empty(t, field.Unsupported)
				assert.Len(t, columns[i], int(s.EstimateRows()))
			}
		})
	}
}

func TestSharedExpectedRows(t *testing.T) {
	for name, null := range map[string]string{
		"delta_binary_packed": "", "delta_byte_array": "", "delta_encoding_optional_column": "",
		"delta_encoding_required_column": "", "own/logical_types.brotli": "NULL",
	} {
		data, err := os.ReadFile(sharedPath(strings.TrimSuffix(name, ".brotli") + "_expect.csv"))
		require.NoError(t, err)
		want, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
		require.NoError(t, err)
		fields, columns, _ := scanShared(t, name)
		for c, field := range fields {
			for row, got := range texts(columns[c], field.Type) {
				expected := want[1+row][c]
				if columns[c][row] == nil {
					got = null
				}
				require.Equal(t, expected, got, "%s: row %d: %s", name, row, field.Name)
			}
		}
	}
}

func TestSharedValues(t *testing.T) {
	for name, want := range map[string]string{
		"float16_nonzeros_and_nans":         "NULL 1.0 -2.0 nan 0.0 -1.0 -0.0 2.0",
		"nan_in_stats":                      "1.0 nan",
		"datapage_v2_empty_datapage.snappy": "NULL",
		"null_list":                         "[]",
		"repeated_no_annotation":            "1 2 3 4 5 6",
		"../faults/11-parquet-nan-stats/p":  "1.0 nan 2.0",
	} {
		fields, columns, _ := scanShared(t, name)
		assert.Equal(t, strings.Fields(want), texts(columns[0], fields[0].Type), name)
	}

	_, columns, _ := scanShared(t, "int96_from_spark")
	assert.Equal(t, []any{
		int64(1704141296123456), int64(1704070800000000), int64(253402225200000000),
		int64(1735599600000000), nil, int64(9089380393200000000),
	}, columns[0])

	for _, name := range []string{"byte_array_decimal", "fixed_length_decimal", "fixed_length_decimal_legacy", "int32_decimal", "int64_decimal"} {
		fields, columns, _ := scanShared(t, name)
		assert.Equal(t, texts(sequence(24, func(i int) any { return int64(100 + 100*i) }), decimal(4, 2)), texts(columns[0], fields[0].Type), name)
	}

	_, columns, _ = scanShared(t, "byte_stream_split_extended.gzip")
	for twins := range slices.Chunk(columns, 2) {
		assert.Equal(t, twins[0], twins[1])
	}

	for name, twin := range map[string]string{
		"hadoop_lz4_compressed": "lz4_raw_compressed", "non_hadoop_lz4_compressed": "lz4_raw_compressed",
		"hadoop_lz4_compressed_larger": "lz4_raw_compressed_larger",
	} {
		_, got, _ := scanShared(t, name)
		_, want, _ := scanShared(t, twin)
		assert.Equal(t, want, got, name)
	}
}

func TestSharedSummaries(t *testing.T) {
	files, err := table.List(sharedPath("*.parquet"))
	require.NoError(t, err)
	more, err := table.List(sharedPath("../faults/*/*.parquet"))
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range append(files, more...) {
		t.Run(filepath.Base(file.Path), func(t *testing.T) {
			fields, err := infer(file)
			require.NoError(t, err)
			checkLazyScan(t, random, fields, file)
		})
	}
}

func TestSharedFilesWhenDamaged(t *testing.T) {
	files, err := table.List(sharedPath("*.parquet"))
	require.NoError(t, err)
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	for _, file := range files {
		data, err := os.ReadFile(file.Path)
		require.NoError(t, err)
		for range min(300, 1_000_000/len(data)) {
			damaged := slices.Clone(data)
			damaged[random.IntN(len(data))] = byte(random.Uint32())
			readsOrNamesFile(t, save(t, dir, "f", damaged))
		}
	}
}

func TestSharedFilesSurviveCopy(t *testing.T) {
	files, err := table.List(sharedPath("*.parquet"))
	require.NoError(t, err)
	own, err := table.List(sharedPath("own/*.parquet"))
	require.NoError(t, err)
	files = append(files, own...)
	dir, script := t.TempDir(), ""
	for _, file := range files {
		script += fmt.Sprintf("COPY (SELECT * FROM '%s') TO '%s';\n", file.Path, filepath.Join(dir, filepath.Base(file.Path)))
	}
	output, err := exec.CommandContext(t.Context(), "go", "run", "../../../cmd/rddc", "run", "-c", script, "--cache-dir", t.TempDir()).CombinedOutput()
	require.NoError(t, err, string(output))

	for _, file := range files {
		t.Run(filepath.Base(file.Path), func(t *testing.T) {
			copies, err := table.List(filepath.Join(dir, filepath.Base(file.Path)))
			require.NoError(t, err)
			var (
				fields  [2][]table.Field
				columns [2][][]any
			)
			for i, f := range []table.File{file, copies[0]} {
				fields[i], err = infer(f)
				require.NoError(t, err)
				columns[i], err = scan(t, fields[i], f)
				require.NoError(t, err)
			}
			require.Equal(t, fields[0], fields[1])
			sameValues(t, columns[0], columns[1])
		})
	}
}

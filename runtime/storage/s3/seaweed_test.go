//go:build s3

package s3

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/rdd/parquetio"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

type row struct {
	N    int
	Key  string
	Text string
}

// A user has sessions on one server, through a meddler.
type user struct {
	*testing.T
	*meddler
	config Config
	direct *client
}

func (u user) run(f func(*rdd.Ctx) error, options ...rdd.Option) error {
	body := func(c *rdd.Ctx, _ int) (int, error) { return 0, f(c) }
	job := rdd.NewJob(body)
	job.Bind(body, nil)
	_, err := job.Run(u.Context(), rdd.NewSession(append(options, With(u.config))...), 0)
	return err
}

func (u user) save(path string, rows []row, options ...csvio.Option) error {
	return u.run(func(c *rdd.Ctx) error {
		if strings.HasSuffix(path, ".parquet") {
			return parquetio.Save(rdd.Parallelize(c, rows), path, options...)
		}
		return csvio.Save(rdd.Parallelize(c, rows), path, options...)
	})
}

func (u user) read(location string) (rows []row, err error) {
	err = u.run(func(c *rdd.Ctx) error {
		if strings.HasSuffix(location, ".parquet") {
			rows, err = parquetio.Read[row](c, location).Collect()
		} else {
			rows, err = csvio.Read[row](c, location).Collect()
		}
		return err
	})
	return rows, err
}

func (u user) holds(location string, want []row) {
	u.Helper()
	got, err := u.read(location)
	require.NoError(u, err)
	require.True(u, assert.ObjectsAreEqual(want, got), "%s has %d rows: %.300v", location, len(got), fmt.Sprint(got))
}

func (u user) put(key, text string) error {
	_, err := u.direct.Client.PutObject(u.Context(), "test", key, strings.NewReader(text), int64(len(text)), minio.PutObjectOptions{})
	return err
}

func (u user) keys(prefix string) (keys []string) {
	for object := range u.direct.ListObjectsIter(u.Context(), "test", minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if require.NoError(u, object.Err); !strings.HasSuffix(object.Key, "/") {
			keys = append(keys, object.Key)
		}
	}
	return keys
}

func TestSeaweed(t *testing.T) {
	endpoint, direct := startSeaweed(t)
	for name, test := range map[string]func(user){
		"listing": listing, "large files": largeFiles, "partitions": partitions, "failed commits": failedCommits,
		"identity": identity, "errors": errorsHoldNoKeys,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMeddler(t, endpoint)
			test(user{t, m, Config{Endpoint: m.endpoint, Region: "us-east-1", AccessKey: accessKey, SecretKey: secretKey}, direct})
		})
	}
}

func listing(u user) {
	var puts errgroup.Group
	puts.SetLimit(8)
	var want []row
	for n := range 1100 {
		want = append(want, row{n, "k", "t"})
		puts.Go(func() error { return u.put(fmt.Sprintf("many/%04d.csv", n), fmt.Sprintf("n,key,text\n%d,k,t\n", n)) })
	}
	for _, key := range []string{"many/_SUCCESS", "many/_tmp/a.csv", "many-more/a.csv", "many.csv"} {
		puts.Go(func() error { return u.put(key, "not to be read") })
	}
	require.NoError(u, puts.Wait())
	u.holds("s3://test/many", want)
	u.holds("s3://test/many/10?9.csv", []row{want[1009], want[1019], want[1029], want[1039], want[1049], want[1059], want[1069], want[1079], want[1089], want[1099]})
	u.holds("s3://test/m*y/0007.csv", want[7:8])

	require.NoError(u, u.save("s3://test/many/", want[:1], csvio.With("overwrite", "true")))
	u.holds("s3://test/many/", want[:1])
	assert.Contains(u, u.keys("many"), "many/_SUCCESS")
	assert.Contains(u, u.keys("many"), "many-more/a.csv")
}

// Every third request fails, in one way or another.
func largeFiles(u user) {
	var requests, gets atomic.Int64
	u.set(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Header.Get("Range") != "" {
			gets.Add(1)
		}
		switch requests.Add(1) % 12 {
		case 3:
			refuse(w, r, http.StatusServiceUnavailable, "SlowDown", "slow down")
		case 6:
			refuse(w, r, http.StatusInternalServerError, "InternalError", "sorry")
		case 9, 0:
			breakOff(w, r, server)
		default:
			server.ServeHTTP(w, r)
		}
	})
	rows := make([]row, 100_000)
	for n := range rows {
		rows[n] = row{n, fmt.Sprint(n % 7), strings.Repeat(fmt.Sprint(n*7919%100_003), 36)}
	}
	for _, path := range []string{"s3://test/large.csv", "s3://test/large.csv.gz", "s3://test/large.parquet"} {
		require.NoError(u, u.save(path, rows))
		gets.Store(0)
		u.holds(path, rows)
		u.Log(path, gets.Load())
		assert.Less(u, gets.Load(), int64(80), path)
	}
}

func partitions(u user) {
	const path = "s3://test/parts"
	a, b, c := row{1, "../a b+é", "x"}, row{2, "b", "x"}, row{3, "b", "y"}
	by := csvio.With("partition_by", "key")
	require.NoError(u, u.save(path, []row{a, b}, by))
	require.NoError(u, u.save(path, []row{c}, by, csvio.With("overwrite_partitions", "true")))
	u.holds(path, []row{a, c})
	require.NoError(u, u.save(path, []row{b}, by, csvio.With("append", "true")))
	u.holds(path+"/Key=b", []row{c, b})
	require.NoError(u, u.run(func(c *rdd.Ctx) error {
		return csvio.Save(rdd.Filter(csvio.Read[row](c, path), func(r row) bool { return r.N == 1 }), path, by, csvio.With("overwrite", "true"))
	}))
	u.holds(path+"/*/*.csv", []row{a})
	assert.Len(u, u.keys("parts"), 1)
}

// From some request on, all are refused, as if the job had been killed there.
func failedCommits(u user) {
	const path = "s3://test/commits"
	old, fresh := []row{{1, "a", "old"}, {2, "b", "old"}}, []row{{3, "a", "new"}, {4, "c", "new"}}
	options := []csvio.Option{csvio.With("partition_by", "key"), csvio.With("overwrite", "true")}
	for allowed, done := int64(0), false; !done; allowed++ {
		require.NoError(u, u.save(path, old, options...))
		var changes atomic.Int64
		u.set(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method != http.MethodGet && r.Method != http.MethodHead && changes.Add(1) > allowed {
				refuse(w, r, http.StatusForbidden, "AccessDenied", "killed")
			} else {
				server.ServeHTTP(w, r)
			}
		})
		done = u.save(path, fresh, options...) == nil
		u.meddle.Store(nil)
		got, err := u.read(path)
		require.NoError(u, err)
		require.Contains(u, map[bool][][]row{false: {old, fresh}, true: {fresh}}[done], got)
	}
	require.NoError(u, u.save(path, old, options...))
	u.holds(path, old)
}

func identity(u user) {
	numbers := &table.Table{Name: "t", Format: csv.Format, Location: "s3://test/cached.csv", Cached: true, Fields: []table.Field{{Name: "n", Type: value.Type{Kind: value.BigInt}}}}
	var gets atomic.Int64
	u.set(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Header.Get("Range") != "" {
			gets.Add(1)
		}
		server.ServeHTTP(w, r)
	})
	cache := rdd.WithCacheDir(u.TempDir())
	sum := func() (sum int64) {
		require.NoError(u, u.run(func(c *rdd.Ctx) error {
			source, err := c.Run().Open(numbers)
			require.NoError(u, err)
			return table.Windows(source, 0, []int{0}, func(c *column.Cursor) bool {
				for _, n := range c.Ints(0)[:c.Len()] {
					sum += n
				}
				return true
			})
		}, cache))
		return sum
	}
	require.NoError(u, u.put("cached.csv", "n\n1\n2\n3\n"))
	assert.EqualValues(u, 6, sum())
	gets.Store(0)
	assert.EqualValues(u, 6, sum())
	assert.Zero(u, gets.Load())

	listed, err := storage.Systems{Services: map[string]storage.Service{"s3": u.config.Service()}}.List(u.Context(), numbers.Location)
	require.NoError(u, err)
	require.NoError(u, u.put("cached.csv", "n\n7\n8\n9\n"))
	assert.EqualValues(u, 24, sum())
	stale, err := listed[0].Open()
	require.NoError(u, err)
	_, err = stale.ReadAt(make([]byte, 4), 0)
	assert.ErrorIs(u, err, errChanged)
}

func errorsHoldNoKeys(u user) {
	_, err := u.read("s3://test/absent.csv")
	require.ErrorIs(u, err, fs.ErrNotExist)
	_, err = u.read("s3://absent/a.csv")
	require.ErrorContains(u, err, "s3://absent/a.csv")

	stranger := u
	stranger.config.SecretKey = "wrong-secret-key"
	_, err = stranger.read("s3://test/a.csv")
	require.ErrorIs(u, err, fs.ErrPermission)
	assert.NotContains(u, err.Error(), "-key")

	u.set(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		refuse(w, r, http.StatusBadRequest, "Odd", "I saw "+r.Header.Get("Authorization")+" and know "+secretKey)
	})
	_, err = u.read("s3://test/folder/")
	require.ErrorContains(u, err, "I saw")
	assert.NotContains(u, err.Error(), "-key")

	ctx, cancel := context.WithCancel(u.Context())
	cancel()
	_, err = storage.Systems{Services: map[string]storage.Service{"s3": u.config.Service()}}.List(ctx, "s3://test/folder/")
	assert.ErrorIs(u, err, context.Canceled)
}

package main

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
)

// A Hit is a line of a web server's log.
type Hit struct {
	Address, User string
	Time          int64
	Method, Path  string
	Status, Bytes int
}

func parseHit(line string) Hit {
	f := strings.Split(line, " ")
	at, _ := strconv.ParseInt(f[2], 10, 64)
	status, _ := strconv.Atoi(f[5])
	bytes, _ := strconv.Atoi(f[6])
	return Hit{f[0], f[1], at, f[3], f[4], status, bytes}
}

func readHits(c *rdd.Ctx, data string) rdd.Dataset[Hit] {
	return rdd.Map(rdd.ReadLines(c, data+"/access.log"), parseHit)
}

// A Session is one user's hits with no pause of over half an hour.
type Session struct {
	User  string
	Start int64
	Paths []string
}

func sessionsOf(user string, hits []Hit) (sessions []Session) {
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Time, b.Time) })
	for i, hit := range hits {
		if i == 0 || hit.Time-hits[i-1].Time > 30*60*1000 {
			sessions = append(sessions, Session{User: user, Start: hit.Time})
		}
		last := &sessions[len(sessions)-1]
		last.Paths = append(last.Paths, hit.Path)
	}
	return sessions
}

func (s Session) checksum() int64 {
	return blend(blend(mark(s.User), s.Start), blend(int64(len(s.Paths)), mark(s.Paths[0])))
}

// Sessions groups the hits by user, and sorts each group.
var Sessions = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	byUser := rdd.GroupByKey(rdd.Map(readHits(c, data), func(h Hit) rdd.Pair[string, Hit] { return rdd.KV(h.User, h) }))
	sessions := rdd.FlatMap(byUser, func(g rdd.Pair[string, []Hit]) iter.Seq[Session] { return slices.Values(sessionsOf(g.Key, g.Value)) })
	return rdd.Map(sessions, Session.checksum).Reduce(add)
})

// DistinctPaths finds each path once.
var DistinctPaths = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	paths := rdd.Distinct(rdd.Map(readHits(c, data), func(h Hit) string { return h.Path }))
	return rdd.Map(paths, func(path string) int64 { return blend(mark(path), 0) }).Reduce(add)
})

// A digest is a checksum of a sequence, which can be joined to the next.
type digest struct{ sum, weight int64 }

func (d digest) then(e digest) digest { return digest{d.sum*e.weight + e.sum, d.weight * e.weight} }

// SortedPaths sorts the hits by a string.
var SortedPaths = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	sorted := rdd.SortBy(readHits(c, data), func(h Hit) string { return h.Path })
	all, err := rdd.Map(sorted, func(h Hit) digest { return digest{mark(h.Path), multiplier} }).Reduce(digest.then)
	return all.sum, err
})

func byTraffic(a, b rdd.Pair[string, int64]) int {
	return cmp.Or(cmp.Compare(a.Value, b.Value), strings.Compare(a.Key, b.Key))
}

func checksumOfTop(top []rdd.Pair[string, int64]) (sum int64) {
	for _, p := range top {
		sum = blend(sum, blend(mark(p.Key), p.Value))
	}
	return sum
}

// TopPaths finds the hundred paths with the most traffic.
var TopPaths = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	served := rdd.Filter(readHits(c, data), func(h Hit) bool { return h.Status == 200 })
	traffic := rdd.ReduceByKey(rdd.Map(served, func(h Hit) rdd.Pair[string, int64] { return rdd.KV(h.Path, int64(h.Bytes)) }), add)
	top, err := traffic.Top(100, byTraffic)
	return checksumOfTop(top), err
})

func checksumOfHits(hits []Hit) (sum int64) {
	for i := range hits {
		sum = sum*multiplier + hits[i].Time + int64(len(hits[i].Path))
	}
	return sum
}

// AllHits brings every hit to the driver.
var AllHits = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	hits, err := readHits(c, data).Collect()
	return checksumOfHits(hits), err
})

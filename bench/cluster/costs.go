package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/rddc/rddc/bench/internal/race"
)

// This file measures the costs from which larger clusters are estimated.

// taskCost runs a query again with a task for each partition.
func (s site) taskCost(workers []*process, q race.Query) error {
	var seconds [2]float64
	var tasks [2]int
	count := func() (n int) {
		for _, w := range workers {
			n += len(w.logged("task"))
		}
		return n
	}
	for i, most := range []string{"32", "1"} {
		before := count()
		r, err := side(q.Name, func() (*process, error) { return s.driver(append(flagsOf(q), "--task-partitions", most)...) }).Run()
		if err != nil {
			return err
		}
		seconds[i], tasks[i] = r.Took.Seconds(), count()-before
	}
	fmt.Printf("\n%s takes %.2f s in %d tasks and %.2f s in %d: %.1f ms a task\n",
		q.Name, seconds[0], tasks[0], seconds[1], tasks[1], 1e3*(seconds[1]-seconds[0])/float64(tasks[1]-tasks[0]))
	return nil
}

// requestCost writes and reads objects of the least size in which a shuffle is read.
func (s seaweed) requestCost() error {
	const requests, size = 100, 256 << 10
	ctx, data, start := context.Background(), make([]byte, size), time.Now()
	for i := range requests + 1 {
		if _, err := s.PutObject(ctx, bucket, fmt.Sprint("cost/", i), bytes.NewReader(data), size, minio.PutObjectOptions{}); err != nil {
			return err
		}
		if i == 0 {
			start = time.Now() // the first waits for the server's volumes
		}
	}
	put := time.Since(start)
	for i := range requests {
		object, err := s.GetObject(ctx, bucket, fmt.Sprint("cost/", i), minio.GetObjectOptions{})
		if err == nil {
			_, err = io.Copy(io.Discard, object)
			_ = object.Close() // only read
		}
		if err != nil {
			return err
		}
	}
	fmt.Printf("a PUT of 256 KiB takes %v, and a GET %v\n", put/requests, (time.Since(start)-put)/requests)
	return nil
}

package handler

import (
	"testing"
	"time"
)

// handOff starts a goroutine that does nothing, and waits for it.
func handOff() {
	done := make(chan struct{})
	go func() { close(done) }()
	<-done
}

// nanoseconds returns what a call of f takes.
func nanoseconds(f func()) float64 {
	start, calls := time.Now(), 0
	for batch := 1; time.Since(start) < 50*time.Millisecond; batch *= 2 {
		for range batch {
			f()
		}
		calls += batch
	}
	return float64(time.Since(start)) / float64(calls)
}

// benchmark times each shape, and reports it as a multiple of its loop and a hand-off.
func benchmark(b *testing.B, items int, run func(*testing.B, shape, request)) {
	r := newRequest(items)
	for _, s := range shapes {
		plain := 0.0
		b.Run(s.name, func(b *testing.B) {
			if plain == 0 {
				plain = nanoseconds(func() { s.loop(r) }) + nanoseconds(handOff)
			}
			b.ReportAllocs()
			b.ResetTimer()
			run(b, s, r)
			b.ReportMetric(plain, "plain-ns")
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/plain, "x-plain")
		})
	}
}

func sessionForEachCall(b *testing.B, s shape, r request) {
	for b.Loop() {
		if err := s.call(b.Context(), r.session(), r); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkNewSession(b *testing.B) { benchmark(b, 100, sessionForEachCall) }

func BenchmarkOneSession(b *testing.B) {
	benchmark(b, 100, func(b *testing.B, s shape, r request) {
		for session := r.session(); b.Loop(); {
			if err := s.call(b.Context(), session, r); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkManyGoroutines(b *testing.B) {
	benchmark(b, 100, func(b *testing.B, s shape, r request) {
		b.SetParallelism(16)
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				if err := s.call(b.Context(), r.session(), r); err != nil {
					b.Error(err)
				}
			}
		})
	})
}

func BenchmarkFiveMillionRows(b *testing.B) { benchmark(b, 5_000_000, sessionForEachCall) }

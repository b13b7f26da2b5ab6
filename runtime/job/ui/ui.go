// Package ui gives a job the flag --ui, which serves its report while it runs. "rddc run --ui"
// and "rddc build --ui" link it. A program that the go command builds imports it for its effect:
//
//	import _ "github.com/rddc/rddc/runtime/job/ui"
package ui

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/job/report"
	"github.com/rddc/rddc/runtime/watch"
)

func init() { job.Provide(job.UI, serve) }

// Handler serves the report of a recorder as it is at each request. Until the job has
// ended, the page reloads itself.
func Handler(recorder *watch.Recorder) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(report.Page(recorder)) // the browser may have gone
	})
	return mux
}

func serve(flags *job.Flags, recorder *watch.Recorder) (stop func() error, err error) {
	listener, err := listen(flags.UI)
	if err != nil {
		return nil, fmt.Errorf("--ui: %w", err)
	}
	handler := Handler(recorder)
	if listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		handler = onlyLocal(handler)
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // ends when it is closed
	fmt.Fprintf(os.Stderr, "rddc: the job's page is at http://%s/\n", listener.Addr())

	interrupted, forget := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(interrupted, forget) // so that a second signal still kills
	return func() error {
		defer forget()
		if interrupted.Err() == nil && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
			outcome := "ended"
			recorder.View(func(record *watch.Record) {
				if record.Error != "" {
					outcome = "failed"
				}
			})
			fmt.Fprintf(os.Stderr, "rddc: the job has %s; its page stays until you press Ctrl-C\n", outcome)
			<-interrupted.Done()
		}
		return server.Close()
	}, nil
}

// listen takes loopback unless the address names a host. Given no address, it takes the
// usual port or else any.
func listen(address job.Address) (net.Listener, error) {
	if address == job.AnyAddress {
		if listener, err := listen(":4040"); err == nil {
			return listener, nil
		}
		address = ":0"
	}
	host, port, _ := net.SplitHostPort(string(address))
	if port == "" {
		return nil, fmt.Errorf("%q is no address; want PORT or HOST:PORT", address)
	}
	return net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
}

// onlyLocal refuses requests for other names than loopback's. Any site could otherwise
// point its own name there, and have a visitor's browser read the page for it.
func onlyLocal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = strings.Trim(r.Host, "[]")
		}
		if ip, _ := netip.ParseAddr(host); host != "localhost" && !ip.IsLoopback() {
			http.Error(w, "this page is served only to localhost; see --ui=HOST:PORT", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

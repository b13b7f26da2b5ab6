package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// A process is a server, a worker or a driver that this program has started.
type process struct {
	*exec.Cmd
	stdout bytes.Buffer
	ended  chan struct{}
	err    error // once it has ended

	mu     sync.Mutex
	stderr []byte
	read   int
	events []event
	react  func(event) // is told of each, before the next is read
}

// An event is a line of a worker's log.
type event struct {
	Msg, Object, Stage, ID, Job string
	Partition                   int
}

func start(dir string, env []string, program string, args ...string) (*process, error) {
	p := &process{Cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr = dir, append(os.Environ(), env...), &p.stdout, p
	if err := p.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.ended)
		p.err = p.Wait()
	}()
	return p, nil
}

// Write takes the process's standard error.
func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stderr = append(p.stderr, text...)
	for end := bytes.IndexByte(p.stderr[p.read:], '\n'); end >= 0; end = bytes.IndexByte(p.stderr[p.read:], '\n') {
		var e event
		if json.Unmarshal(p.stderr[p.read:p.read+end], &e) == nil {
			if p.events = append(p.events, e); p.react != nil {
				p.react(e)
			}
		}
		p.read += end + 1
	}
	return len(text), nil
}

func (p *process) on(react func(event)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.react = react
}

func (p *process) complaints() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.stderr)
}

// logged returns the events that have a message.
func (p *process) logged(message string) []event {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.events), func(e event) bool { return e.Msg != message })
}

// output waits for the end.
func (p *process) output() (string, error) {
	if <-p.ended; p.err != nil {
		return "", errors.Join(p.err, errors.New(p.stdout.String()+p.complaints()))
	}
	return p.stdout.String(), nil
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended
	<-p.ended
}

// until waits for something to come about, while the process runs.
func (p *process) until(ready func() bool) error {
	for start := time.Now(); !ready(); {
		select {
		case <-p.ended:
			return errors.New(p.Path + " has ended:\n" + p.complaints())
		case <-time.After(50 * time.Millisecond):
		}
		if time.Since(start) > 2*time.Minute {
			return errors.New(p.Path + " is not ready:\n" + p.complaints())
		}
	}
	return nil
}

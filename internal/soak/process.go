//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// commandLimit is well over the 40 seconds for which typejig retries.
	commandLimit = 90 * time.Second
	sigtermLimit = 10 * time.Second
)

type command struct {
	args, environment []string
	// Commands of one kind take about as long, and those of one family roughly so.
	kind, family string
	// cue, if set, is closed at the moment to interfere, in place of a random one.
	cue <-chan struct{}
}

// A process is a run of typejig. Its results may be read once done is closed.
type process struct {
	cmd     *exec.Cmd
	started time.Time
	done    chan struct{}
	// disturbed is set if something has been done that allows it to fail.
	disturbed bool

	output bytes.Buffer
	took   time.Duration
}

func (r *round) start(c command) (*process, error) {
	p := &process{cmd: exec.Command(r.product.path, c.args...), started: time.Now(), done: make(chan struct{})}
	p.cmd.Dir = r.product.dir
	p.cmd.Env = slices.Concat(r.product.environment, c.environment)
	p.cmd.Stdout = &p.output
	p.cmd.Stderr = &p.output
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	r.journal = append(r.journal, p)
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		p.took = time.Since(p.started)
		close(p.done)
	}()
	return p, nil
}

// signal reports whether the process was there to get it.
func (p *process) signal(s syscall.Signal) bool { return p.cmd.Process.Signal(s) == nil }

// endsWithin kills the process if it does not.
func (p *process) endsWithin(limit time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-time.After(limit):
		p.signal(syscall.SIGKILL)
		<-p.done
		return false
	}
}

// wait returns an error for an ending that nothing excuses.
func (p *process) wait() error {
	if !p.endsWithin(commandLimit) {
		return fmt.Errorf("expected the command to end within %s", commandLimit)
	}
	if strings.Contains(p.output.String(), "\ngoroutine ") {
		return errors.New("expected no panic")
	}
	if !p.succeeded() && !p.disturbed {
		return errors.New("expected success, since nothing disturbed the command")
	}
	return nil
}

func (p *process) succeeded() bool { return p.cmd.ProcessState.Success() }

func (p *process) killed() bool {
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signaled() && status.Signal() == syscall.SIGKILL
}

// pauseDuring freezes the process, to widen the instant that it is in. The limit frees an action that waits for it.
func (p *process) pauseDuring(limit time.Duration, action func() error) error {
	p.signal(syscall.SIGSTOP)
	defer p.signal(syscall.SIGCONT)
	timer := time.AfterFunc(limit, func() { p.signal(syscall.SIGCONT) })
	defer timer.Stop()
	return action()
}

func (p *process) String() string {
	words := []string{"$ typejig"}
	for _, arg := range p.cmd.Args[1:] {
		if strings.ContainsAny(arg, " *?&") {
			arg = "'" + arg + "'"
		}
		words = append(words, arg)
	}
	ending := fmt.Sprintf("[%s, after %s]", p.cmd.ProcessState, p.took.Round(time.Millisecond))
	return strings.ReplaceAll(strings.Join(words, " ")+"\n"+p.output.String()+ending, "\n", "\n    ")
}

//go:build linux

package main

import (
	"errors"
	"fmt"
	"syscall"
	"time"
)

// An interference is done to a command at a random moment of its run.
type interference func(*process) error

// pace is what a command did when it was last left alone.
type pace struct {
	took     time.Duration
	messages int
}

// A moment comes a delay after one of a command's messages, or after its start if message is zero.
type moment struct {
	message int
	delay   time.Duration
}

// aim picks a moment of a command's run. It favours the end, where the command promotes or commits.
func (r *round) aim(c command) moment {
	share := r.random.Float64()
	if r.oneIn(3) {
		share = 1 - share/4
	}
	byClock := r.oneIn(3)
	lag := pick(r, 0, r.upTo(3*time.Millisecond))

	known, found := r.paces[c.kind]
	if !found {
		known, found = r.paces[c.family]
	}
	if !found {
		known = pace{took: 100 * time.Millisecond}
	}
	// Work on a DuckDB file sends no messages.
	if byClock || known.messages == 0 {
		return moment{delay: time.Duration(share * float64(known.took))}
	}
	return moment{message: 1 + int(share*float64(known.messages)), delay: lag}
}

// run runs a command to its end. The interference, if any, comes too late if the command is quicker than expected.
func (r *round) run(c command, interfere interference) (*process, error) {
	at := r.aim(c)
	alarm := r.traffic.watch(at.message)
	if c.cue != nil {
		at = moment{message: 1}
		alarm = c.cue
	}
	p, err := r.start(c)
	if err != nil {
		return nil, err
	}
	inTime := interfere != nil && p.reaches(at, alarm)
	if inTime {
		r.note("after %s and %d messages:", time.Since(p.started).Round(time.Millisecond), r.traffic.count())
	}
	if interfere != nil {
		err = interfere(p)
	}
	if err := errors.Join(err, p.wait(), r.traffic.drain()); err != nil {
		return nil, err
	}
	if p.succeeded() && !inTime {
		r.paces[c.kind] = pace{took: p.took, messages: r.traffic.count()}
		r.paces[c.family] = r.paces[c.kind]
	}
	return p, nil
}

// reaches waits for a moment, and reports whether the process lived to see it.
func (p *process) reaches(at moment, alarm <-chan struct{}) bool {
	if at.message > 0 {
		select {
		case <-alarm:
		case <-p.done:
			return false
		case <-time.After(commandLimit):
			return true
		}
	}
	select {
	case <-time.After(at.delay):
		return true
	case <-p.done:
		return false
	}
}

// kill sends SIGKILL, or now and then SIGTERM.
func (r *round) kill(p *process) error {
	if r.oneIn(10) {
		return r.terminate(p)
	}
	p.signal(syscall.SIGKILL)
	<-p.done
	if p.killed() {
		p.disturbed = true
		r.tally.kills++
		r.note("SIGKILL")
	}
	return nil
}

func (r *round) terminate(p *process) error {
	if !p.signal(syscall.SIGTERM) {
		return nil
	}
	p.disturbed = true
	r.tally.terminations++
	r.note("SIGTERM")
	if !p.endsWithin(sigtermLimit) {
		return fmt.Errorf("expected SIGTERM to end the command within %s", sigtermLimit)
	}
	return nil
}

// crashServer also writes, so that a command which carries on finds other rows than before.
func (r *round) crashServer(p *process) error {
	p.disturbed = true
	r.tally.restarts++
	r.note("the server crashes")
	if err := r.server.restart(); err != nil {
		return err
	}
	return r.write()
}

// runRival runs a second command while the first is paused for at most the given time. Either may then fail.
func (r *round) runRival(first *process, pause time.Duration, c command) (rival *process, err error) {
	first.disturbed = true
	err = first.pauseDuring(pause, func() error {
		if rival, err = r.start(c); err != nil {
			return err
		}
		rival.disturbed = true
		return rival.wait()
	})
	return rival, err
}

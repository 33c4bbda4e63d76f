//go:build linux

package main

import (
	"errors"
	"time"
)

const (
	// mostKills is how many commands in a row one step may kill.
	mostKills = 4
	// longestHold is how long a change may keep its locks: time for a command to run into them.
	longestHold = 80 * time.Millisecond
)

func (r *round) quietExport() error {
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	return r.complete(e, nil)
}

func (r *round) killedExport() error {
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	return r.killAndRetry(e)
}

func (r *round) killedExportTo() error {
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	if e.to, err = r.randomDestination(e.datasets); err != nil {
		return err
	}
	return r.killAndRetry(e)
}

func (r *round) killAndRetry(e *export) error {
	for range 1 + r.random.IntN(mostKills) {
		finished, err := r.attempt(e, r.kill)
		if err != nil || finished {
			return err
		}
		// With --to, a new run would rightly load again what the killed one has loaded.
		abandon := r.oneIn(3) && e.to == nil
		if abandon || r.oneIn(4) {
			if err := r.write(); err != nil {
				return err
			}
		}
		if abandon {
			r.beginRun(e)
		}
	}
	return r.complete(e, nil)
}

// refusedExport retries a run that failed before it could learn which tables there are.
func (r *round) refusedExport() error {
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	if err := r.complete(e, nil); err != nil {
		return err
	}
	if err := r.write(); err != nil {
		return err
	}
	r.beginRun(e)
	c := r.exportCommand(e)
	c.environment = []string{r.server.passwordVariable() + "=wrong"}
	r.note("with a wrong password:")
	p, err := r.start(c)
	if err != nil {
		return err
	}
	p.disturbed = true
	if err := errors.Join(p.wait(), r.traffic.drain()); err != nil {
		return err
	}
	if p.succeeded() {
		return errors.New("expected a wrong password to fail the export")
	}
	e.attempts++
	return r.complete(e, nil)
}

// exportUnderWriters expects success, since writers are no disturbance.
func (r *round) exportUnderWriters() error {
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	return r.complete(e, func(p *process) error {
		return p.pauseDuring(r.upTo(longestHold), func() error {
			for range 3 {
				write := pick(r, r.source.update, r.source.refill, r.source.rolledBack)
				if err := r.change(write(r.upTo(longestHold / 4))); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (r *round) exportUnderDDL() error {
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	if r.oneIn(4) {
		if e.to, err = r.randomDestination(e.datasets); err != nil {
			return err
		}
	}
	ddl := pick(r, r.server.rebuilds(r.source.nextGeneration(), r.server.sleep(r.upTo(longestHold)))...)
	return r.complete(e, func(p *process) error {
		p.disturbed = true
		return p.pauseDuring(r.upTo(longestHold), func() error { return r.change(ddl) })
	})
}

func (r *round) exportUnderNewLayout() error {
	e, err := r.newExport(pick(r, byPattern, byName), r.randomStore())
	if err != nil {
		return err
	}
	layout := pick(r, r.source.layoutChanges()...)
	if err := r.alter(layout.prepare, 0); err != nil {
		return err
	}
	e.unloadable = true
	if !e.consistent {
		e.chunked = !r.oneIn(4) // only chunks let a change in between two reads
	}
	_, err = r.attempt(e, func(p *process) error {
		p.disturbed = true
		return p.pauseDuring(r.upTo(longestHold), func() error { return r.alter(layout.action, r.upTo(longestHold)) })
	})
	if err != nil {
		return err
	}
	if err := r.alter(layout.restore, 0); err != nil {
		return err
	}
	// A retry would rightly refuse a checkpoint of another layout.
	r.beginRun(e)
	return r.complete(e, nil)
}

func (r *round) twoExports() error {
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	e.consistent = false // each table may be the work of either command
	rival := *e
	r.beginRun(&rival)
	_, err = r.attempt(e, func(p *process) error {
		if err := p.pauseDuring(longestHold, r.write); err != nil {
			return err
		}
		_, err := r.runRival(p, r.upTo(300*time.Millisecond), r.exportCommand(&rival))
		return err
	})
	if err != nil {
		return err
	}
	// Both have ended by themselves, so neither may have left a lock.
	e.mayBeLocked = false
	r.beginRun(e)
	return r.complete(e, nil)
}

func (r *round) restart() error {
	if r.oneIn(3) {
		return r.interruptedLoad(serverDatabase{r.server}, 1, r.crashServer)
	}
	e, err := r.randomExport()
	if err != nil {
		return err
	}
	return r.complete(e, r.crashServer)
}

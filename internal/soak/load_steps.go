//go:build linux

package main

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

func (r *round) quietLoad() error { return r.interruptedLoad(pick(r, r.warehouses...), 0, nil) }

func (r *round) killedLoad() error {
	return r.interruptedLoad(pick(r, r.warehouses...), 1+r.random.IntN(mostKills), r.kill)
}

// interruptedLoad interferes with a load and its first retries, and then lets a retry finish.
func (r *round) interruptedLoad(w warehouse, interruptions int, interfere interference) error {
	s, from := r.randomSelection(), r.randomStore()
	to, err := r.newDestination(w, s.datasets)
	if err != nil {
		return err
	}
	if err := r.stock(s, from, to); err != nil {
		return err
	}
	c := loadCommand(from, s.datasets, to)
	for attempt := 0; ; attempt++ {
		if attempt == interruptions {
			interfere = nil
		}
		p, err := r.run(c, interfere)
		if err != nil {
			return err
		}
		missing, err := r.checkLoad(p, s.datasets, from, to)
		if err != nil || p.succeeded() {
			return err
		}
		switch {
		case r.product.hasLoadResume:
			c = loadCommand(from, s.datasets, to)
			c.args = append(c.args, "--resume")
			c.kind += " again"
		case len(missing) > 0:
			c = loadCommand(from, missing, to)
		default:
			return nil
		}
	}
}

// checkLoad returns the datasets that a failed load has left as they were.
func (r *round) checkLoad(p *process, datasets []dataset, from *store, to *destination) ([]dataset, error) {
	var missing []dataset
	for _, d := range datasets {
		want := to.after(d, exactly("the export", from.held[d]))
		if !p.succeeded() {
			want = anyOf(want, to.unchanged(d))
		}
		found, err := r.checkTable(to, d, want)
		if err != nil {
			return nil, err
		}
		if found.equal(to.before[d]) {
			missing = append(missing, d)
		}
	}
	return missing, nil
}

// loadUnderExport replaces an export while it is being loaded.
func (r *round) loadUnderExport() error {
	from := r.randomStore()
	to, err := r.randomDestination(byName.datasets)
	if err != nil {
		return err
	}
	if err := r.stock(byName, from, to); err != nil {
		return err
	}
	e, err := r.newExport(byName, from)
	if err != nil {
		return err
	}
	load := loadCommand(from, byName.datasets, to)
	if !r.oneIn(4) && from.bucket == nil {
		data := filepath.Join(from.dir, bigDataset.name, "data")
		parts, err := os.ReadDir(data)
		if err != nil {
			return err
		}
		// A load reads each part twice: for its checksum, and for its rows.
		reads := pick(r, len(parts), 1+r.random.IntN(2*len(parts)))
		cue, watch, err := cueAfterReads(data, reads)
		if err != nil {
			return err
		}
		defer watch.Close()
		load.cue = cue
	}
	var exporter *process
	loader, err := r.run(load, func(p *process) (err error) {
		exporter, err = r.runRival(p, r.upTo(time.Second), r.exportCommand(e))
		return err
	})
	if err != nil {
		return err
	}
	want := to.unchanged(bigDataset)
	if loader.succeeded() {
		want = to.after(bigDataset, r.oldOrNew(e, bigDataset))
	}
	if _, err := r.checkTable(to, bigDataset, want); err != nil {
		return err
	}
	e.noticed = true
	if exporter.succeeded() {
		return r.checkFinished(e)
	}
	e.attempts++
	return r.complete(e, nil)
}

// twoLoads expects what the loads that succeeded would leave, one after the other.
func (r *round) twoLoads() error {
	to, err := r.randomDestination(byName.datasets)
	if err != nil {
		return err
	}
	for _, from := range r.stores {
		if err := r.stock(byName, from, to); err != nil {
			return err
		}
	}
	order := r.random.Perm(2)
	firstStore, secondStore := r.stores[order[0]], r.stores[order[1]]
	var second *process
	first, err := r.run(loadCommand(firstStore, byName.datasets, to), func(p *process) (err error) {
		second, err = r.runRival(p, r.upTo(300*time.Millisecond), loadCommand(secondStore, byName.datasets, to))
		return err
	})
	if err != nil {
		return err
	}

	firstRows, secondRows := firstStore.held[bigDataset], secondStore.held[bigDataset]
	firstExport, secondExport := exactly("the first's export", firstRows), exactly("the second's export", secondRows)
	var want expectation
	switch {
	case !first.succeeded() && !second.succeeded():
		want = to.unchanged(bigDataset)
	case !second.succeeded():
		want = to.after(bigDataset, firstExport)
	case !first.succeeded():
		want = to.after(bigDataset, secondExport)
	case to.ifExists == appendRows:
		want = to.after(bigDataset, exactly("both exports", firstRows.plus(secondRows)))
	case to.ifExists == replaceRows:
		want = anyOf(firstExport, secondExport)
	default:
		return errors.New("expected one of two first loads to find the other's table, and fail")
	}
	_, err = r.checkTable(to, bigDataset, want)
	return err
}

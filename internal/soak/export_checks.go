//go:build linux

package main

import "fmt"

// readSince expects what the export could read from that place in the source's history onwards.
func (r *round) readSince(e *export, d dataset, place int) expectation {
	if e.chunked {
		return chunksOf(d.table, r.source.history[place:])
	}
	return snapshotOf(d.table, r.source.history[place:])
}

func (r *round) oldOrNew(e *export, d dataset) expectation {
	fresh := r.readSince(e, d, e.firstRun)
	if old := e.store.held[d]; old.exists {
		return anyOf(exactly("the old export", old), fresh)
	}
	return fresh
}

func (r *round) checkExport(s *store, d dataset, want expectation) (contents, error) {
	place := fmt.Sprintf("the export %s on %s", d.name, s.name)
	found, err := s.read(r.duckdb, d)
	if err != nil {
		return found, fmt.Errorf("%s: %w", place, err)
	}
	return found, r.expect(place, found, want)
}

func (r *round) checkFinished(e *export) error {
	since := r.source.history[e.lastRun:]
	for _, d := range e.datasets {
		want := r.readSince(e, d, e.lastRun)
		if !e.noticed {
			want = r.oldOrNew(e, d)
		} else if e.consistent {
			want = snapshotOf(d.table, since)
		}
		found, err := r.checkExport(e.store, d, want)
		if err != nil {
			return err
		}
		_, generation := parseKey(found.lines[0])
		since = []int{generation} // in one snapshot, the first table decides for the rest
		e.store.held[d] = found
		if e.to == nil {
			continue
		}
		loaded := e.to.after(d, exactly("the export", found))
		if !e.noticed && e.to.ifExists == appendRows {
			loaded = anyOf(loaded, e.to.unchanged(d)) // an older run may have appended it
		}
		if _, err := r.checkTable(e.to, d, loaded); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) checkUnfinished(e *export) error {
	for _, d := range e.datasets {
		found, err := r.checkExport(e.store, d, anyOf(r.oldOrNew(e, d), exactly("no manifest", contents{})))
		if err != nil {
			return err
		}
		if e.to != nil {
			loaded := e.to.after(d, r.oldOrNew(e, d))
			if _, err := r.checkTable(e.to, d, anyOf(e.to.unchanged(d), loaded)); err != nil {
				return err
			}
			continue
		}
		// A load is slow, so only a sample is tried, and every folder whose manifest has gone.
		worthLoading := r.oneIn(10) || !found.exists
		if worthLoading && e.store.held[d].exists && !e.unloadable {
			if err := r.checkLoadable(e, d); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *round) checkLoadable(e *export, d dataset) error {
	to := &destination{warehouse: pick(r, r.warehouses...), ifExists: replaceRows}
	if _, err := r.run(loadCommand(e.store, []dataset{d}, to), nil); err != nil {
		return err
	}
	_, err := r.checkTable(to, d, r.oldOrNew(e, d))
	return err
}

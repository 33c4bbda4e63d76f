//go:build linux

package main

import (
	"fmt"
	"slices"
	"strconv"
)

// A dataset is an export's name, and the table whose rows it should hold.
type dataset struct {
	name  string
	table table
}

var (
	bigDataset   = dataset{name: bigTable.name, table: bigTable}
	smallDataset = dataset{name: smallTable.name, table: smallTable}
	viewDataset  = dataset{name: viewName, table: bigTable}
	queryDataset = dataset{name: "q_big", table: bigTable}
	allDatasets  = []dataset{bigDataset, smallDataset, viewDataset, queryDataset}
)

// A selection is what one command exports.
type selection struct {
	args      []string
	datasets  []dataset
	chunkable bool
}

var (
	byPattern = selection{
		args:      []string{"--table", "t_*"},
		datasets:  []dataset{bigDataset, smallDataset},
		chunkable: true,
	}
	byName  = selection{args: []string{"--table", bigTable.name}, datasets: []dataset{bigDataset}, chunkable: true}
	byView  = selection{args: []string{"--table", viewName}, datasets: []dataset{viewDataset}}
	byQuery = selection{
		args:     []string{"--query", bigQuery, "--name", queryDataset.name},
		datasets: []dataset{queryDataset},
	}
)

// An export is a command line, and what the soak knows of the runs that it has made with it.
type export struct {
	selection
	store                                   *store
	chunked, parallel, validate, consistent bool
	// to is nil without --to.
	to *destination
	// unloadable is set if its layout may not suit the warehouses' tables.
	unloadable bool

	// firstRun and lastRun are where the source's history stood when those runs began.
	firstRun, lastRun int
	runID             string
	// attempts counts the commands of the last run, of which all but the first resume it.
	attempts int
	// noticed is set if typejig can know that the last run began, and so must not keep an older run's rows.
	noticed bool
	// mayBeLocked is set once a command has been cut short.
	mayBeLocked bool
}

func (r *round) randomSelection() selection {
	return pick(r, byPattern, byPattern, byPattern, byName, byName, byView, byQuery)
}

func (r *round) randomStore() *store {
	disk, bucket := r.stores[0], r.stores[1]
	return pick(r, disk, disk, bucket) // the bucket is the slower by far
}

// newExport first writes to the source, so that whatever the store holds is stale.
func (r *round) newExport(s selection, into *store) (*export, error) {
	if err := r.write(); err != nil {
		return nil, err
	}
	e := &export{selection: s, store: into, firstRun: r.source.now()}
	e.chunked = r.oneIn(2) && s.chunkable
	e.parallel = r.oneIn(3)
	e.validate = r.oneIn(3)
	oneSnapshotPossible := r.product.hasConsistent && !e.chunked && len(s.datasets) > 1
	e.consistent = r.oneIn(2) && oneSnapshotPossible
	r.beginRun(e)
	return e, nil
}

func (r *round) randomExport() (*export, error) {
	return r.newExport(r.randomSelection(), r.randomStore())
}

// beginRun makes the next command a new run, rather than a retry.
func (r *round) beginRun(e *export) {
	e.lastRun = r.source.now()
	e.attempts = 0
	e.runID = ""
	if r.oneIn(2) && r.product.hasRunID {
		e.runID = fmt.Sprintf("run-%d-%d", r.step, r.random.Uint32())
	}
}

func (r *round) exportCommand(e *export) command {
	args := slices.Concat([]string{"export", "--source", r.server.sourceURL()}, e.args)
	args = append(args, "--out", e.store.out, "--part-size", "8KB")
	addIf := func(wanted bool, flags ...string) {
		if wanted {
			args = append(args, flags...)
		}
	}
	addIf(e.chunked, "--mode", "chunked", "--chunk-rows", strconv.Itoa(bigTable.maxID/8))
	addIf(e.parallel, "--parallel", "3")
	addIf(e.validate, "--validate")
	addIf(e.consistent, "--consistent")
	addIf(e.runID != "", "--run-id", e.runID)
	addIf(e.attempts > 0, "--resume")
	addIf(e.mayBeLocked && e.store.bucket != nil, "--force-unlock")
	family := fmt.Sprint("export ", e.store.name, e.attempts > 0)
	if e.to != nil {
		args = append(args, e.to.args()...)
		family += e.to.warehouse.String()
	}
	return command{args: args, family: family, kind: fmt.Sprint(family, len(e.datasets), e.chunked, e.validate)}
}

// attempt runs the export's next command, checks what it has left, and reports whether it succeeded.
func (r *round) attempt(e *export, interfere interference) (finished bool, err error) {
	r.server.sourceRelay.used.Store(false)
	p, err := r.run(r.exportCommand(e), interfere)
	if err != nil {
		return false, err
	}
	if e.attempts == 0 {
		e.noticed = e.runID != "" || r.server.sourceRelay.used.Load() || p.succeeded()
	}
	e.attempts++
	if p.succeeded() {
		return true, r.checkFinished(e)
	}
	e.mayBeLocked = true
	return false, r.checkUnfinished(e)
}

// complete runs the export under an interference, and retries it in peace if that made it fail.
func (r *round) complete(e *export, interfere interference) error {
	finished, err := r.attempt(e, interfere)
	if err != nil || finished {
		return err
	}
	_, err = r.attempt(e, nil)
	return err
}

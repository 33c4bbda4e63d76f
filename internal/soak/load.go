//go:build linux

package main

import (
	"fmt"
	"slices"
)

// The values of --if-exists.
const (
	firstLoad   = "fail"
	replaceRows = "replace"
	appendRows  = "append"
)

// A destination is where a step loads, and what was there before.
type destination struct {
	warehouse warehouse
	ifExists  string
	before    map[dataset]contents
}

func (r *round) randomDestination(datasets []dataset) (*destination, error) {
	return r.newDestination(pick(r, r.warehouses...), datasets)
}

// newDestination picks a way to load. It drops the tables for a first load, and when appends have made them big.
func (r *round) newDestination(w warehouse, datasets []dataset) (*destination, error) {
	to := &destination{warehouse: w, ifExists: pick(r, firstLoad, replaceRows, appendRows)}
	drop := r.oneIn(4) || to.ifExists == firstLoad
	before := map[dataset]contents{}
	for _, d := range datasets {
		found, err := w.read(d)
		if err != nil {
			return nil, err
		}
		before[d] = found
		drop = drop || len(found.lines) > 3*d.table.maxID
	}
	if drop {
		r.note("the tables in %s are dropped", w)
		return to, w.drop(datasets)
	}
	to.before = before
	return to, nil
}

func (to *destination) args() []string {
	args := []string{"--to", to.warehouse.to()}
	if to.ifExists != firstLoad {
		args = append(args, "--if-exists", to.ifExists)
	}
	return args
}

func (to *destination) unchanged(d dataset) expectation { return exactly("as it was", to.before[d]) }

// after expects what a table holds once an export has been loaded into it.
func (to *destination) after(d dataset, exported expectation) expectation {
	if to.ifExists == appendRows {
		return appendedTo(to.before[d], exported)
	}
	return exported
}

func loadCommand(from *store, datasets []dataset, to *destination) command {
	args := []string{"load"}
	for _, d := range datasets {
		args = append(args, d.name)
	}
	args = slices.Concat(args, []string{"--out", from.out}, to.args())
	family := fmt.Sprint("load ", from.name, to.warehouse)
	return command{args: args, family: family, kind: fmt.Sprint(family, len(datasets))}
}

// stock exports anew unless the store has rows that the tables lack: other loads show nothing, or are refused.
func (r *round) stock(s selection, from *store, to *destination) error {
	useless := func(d dataset) bool { return !from.held[d].exists || to.before[d].overlaps(from.held[d]) }
	if !slices.ContainsFunc(s.datasets, useless) {
		return nil
	}
	e, err := r.newExport(s, from)
	if err != nil {
		return err
	}
	return r.complete(e, nil)
}

func (r *round) checkTable(to *destination, d dataset, want expectation) (contents, error) {
	place := fmt.Sprintf("the table %s in %s", d.name, to.warehouse)
	found, err := to.warehouse.read(d)
	if err != nil {
		return found, fmt.Errorf("%s: %w", place, err)
	}
	return found, r.expect(place, found, want)
}

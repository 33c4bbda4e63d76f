package project

import (
	"context"
	"fmt"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
)

// DiffOptions are the settings of Diff.
type DiffOptions struct {
	// Names chooses some of the exports.
	Names []string
	// To, if set, is a database whose tables are compared with, in place of the catalog.
	To string
}

// Difference is how one export's layout differs from the catalog's, or from a live table.
type Difference struct {
	Name    string           `json:"name"`
	Changes []catalog.Change `json:"changes"`
	// Migrations take a table of the published layout to today's, for each target that the settings name.
	Migrations map[string][]catalog.Step `json:"migrations,omitempty"`
}

// Diff compares today's layouts with the catalog, and returns the exports that differ.
// If any export has an error, so has Diff, which matches ErrFindings.
func (p *Project) Diff(ctx context.Context, options DiffOptions) (differences []Difference, err error) {
	wanted := resolution{use: Fresh, names: options.Names}
	if wanted.targets, err = p.Targets(); err != nil {
		return nil, err
	}
	if len(p.settings.Targets) == 0 { // SQL only when it is asked for
		wanted.targets = nil
	}
	exports, err := p.resolveFor(ctx, wanted)
	if err != nil {
		return nil, err
	}
	p.onEvent(Resolved{Exports: exports})
	if err := firstError(exports...); err != nil {
		return nil, err
	}
	compare := (*Export).compareWithCatalog
	if options.To != "" {
		to, err := p.openDestination(ctx, options.To)
		if err != nil {
			return nil, err
		}
		defer to.Close()
		compare = func(e *Export) (Difference, error) { return to.compare(ctx, e) }
	}
	for _, e := range exports {
		difference, err := compare(e)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name, err)
		}
		if len(difference.Changes) > 0 {
			differences = append(differences, difference)
		}
	}
	return differences, nil
}

func (e *Export) compareWithCatalog() (d Difference, err error) {
	d = Difference{Name: e.Name, Changes: e.Changes, Migrations: map[string][]catalog.Step{}}
	for _, plan := range e.Plans {
		if d.Migrations[plan.Dialect.Name], err = e.migrate(plan); err != nil {
			return d, err
		}
	}
	return d, nil
}

func (e *Export) migrate(plan *dialect.Plan) ([]catalog.Step, error) {
	published := e.selected.published
	if published == nil {
		sql, err := plan.Render(dialect.DDL)
		return []catalog.Step{{SQL: sql}}, err
	}
	types := e.Types
	types.TargetTable, types.TargetSchema = published.TargetTable, published.TargetSchema
	before := e.project.targetTable(plan.Dialect, &types, published.Layout, e.planned.encoding)
	return catalog.Migrate(plan.Dialect, before, e.targetTable(plan.Dialect))
}

// compare lists what keeps a live table from holding an export's values.
func (d *destination) compare(ctx context.Context, e *Export) (Difference, error) {
	difference := Difference{Name: e.Name}
	if e.planned == nil {
		return difference, nil // its table has left the source
	}
	load, err := d.plan(e.targetTable(d.dialect), e.planned.encoding)
	if err != nil {
		return difference, err
	}
	existing, err := d.Columns(ctx, load.Table.Schema, load.Plan.TableName())
	if err != nil {
		return difference, err
	}
	if len(existing) == 0 {
		absence := "the database has no table " + load.Plan.TableName()
		difference.Changes = []catalog.Change{{Class: catalog.Safe, Kind: "added", To: absence}}
		return difference, nil
	}
	shortfalls, err := load.Plan.Shortfalls(existing)
	for _, s := range shortfalls {
		change := catalog.Change{Class: catalog.Breaking, Kind: "narrower", Column: s.Column, From: s.Has, To: s.Needs}
		if s.Has == "" {
			change.Kind = "missing"
		}
		difference.Changes = append(difference.Changes, change)
	}
	return difference, err
}

package project

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
)

// DiffOptions are the settings of Diff.
type DiffOptions struct {
	// Names chooses some of the exports.
	Names []string
	// To, if set, is a database whose tables are compared with, in place of the catalog.
	To string
	// From, if set, is the folder of a catalog that is compared with, in place of the project's.
	From string
	// Harmless asks also for the live tables that differ in nothing that matters to a load.
	Harmless bool
}

// Difference is how one export's layout differs from the catalog's, or from a live table.
type Difference struct {
	Name    string           `json:"name"`
	Changes []catalog.Change `json:"changes"`
	// Harmless are the differences from a live table that do not keep it from taking the rows.
	Harmless []catalog.Change `json:"harmless,omitempty"`
	// Migrations take a table of the published layout to today's, for each target that the settings name.
	Migrations map[string][]catalog.Step `json:"migrations,omitempty"`
	// CarefulMigrations are for those who leave the destructive steps out.
	CarefulMigrations map[string][]catalog.Step `json:"careful_migrations,omitempty"`
}

func (d *Difference) addMigration(target string, full, careful []catalog.Step) {
	if d.Migrations == nil {
		d.Migrations, d.CarefulMigrations = map[string][]catalog.Step{}, map[string][]catalog.Step{}
	}
	d.Migrations[target], d.CarefulMigrations[target] = full, careful
}

// Diff compares today's layouts with the catalog, and returns the exports that differ.
// If any export has an error, so has Diff, which matches ErrFindings.
func (p *Project) Diff(ctx context.Context, options DiffOptions) (differences []Difference, err error) {
	base, err := openBase(options.From)
	if err != nil {
		return nil, err
	}
	exports, err := p.resolveToCompare(ctx, options.Names)
	if err != nil {
		return nil, err
	}
	all, err := p.compare(ctx, exports, base, options)
	for _, d := range all {
		if len(d.Changes) > 0 || (options.Harmless && len(d.Harmless) > 0) {
			d.Changes = append([]catalog.Change{}, d.Changes...) // never null in JSON
			differences = append(differences, d)
		}
	}
	return differences, err
}

// compare also returns the exports that do not differ.
func (p *Project) compare(
	ctx context.Context, exports []*Export, base base, options DiffOptions,
) (all []Difference, err error) {
	if options.To != "" {
		to, err := p.openDestination(ctx, options.To)
		if err != nil {
			return nil, err
		}
		defer to.Close()
		return to.compare(ctx, exports, base)
	}
	for _, e := range exports {
		difference, err := e.compareWithCatalog(base.take(e))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name, err)
		}
		all = append(all, difference)
	}
	if p.hasChosenAll(options.Names) {
		all = append(all, base.dropped()...)
	}
	return all, nil
}

func (p *Project) resolveToCompare(ctx context.Context, names []string) (exports []*Export, err error) {
	wanted := resolution{use: Fresh, names: names}
	if wanted.targets, err = p.Targets(); err != nil {
		return nil, err
	}
	if len(p.settings.Targets) == 0 { // SQL only when it is asked for
		wanted.targets = nil
	}
	if exports, err = p.resolveFor(ctx, wanted); err != nil {
		return nil, err
	}
	p.onEvent(Resolved{Exports: exports})
	return exports, firstError(exports...)
}

func (p *Project) hasChosenAll(names []string) bool {
	return len(names)+len(p.settings.Exclude) == 0 && p.settings.Source == "" && p.shard == shard{}
}

// base is the catalog that is compared with. The zero value is the project's own.
type base struct {
	store *catalog.Store
	// untaken has the entries that no export has claimed, by their files.
	untaken map[string]*catalog.Entry
}

func openBase(folder string) (b base, err error) {
	if folder == "" {
		return b, nil
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return b, usagef("--from takes the folder of a catalog, and %s is none", folder)
	}
	b.store = catalog.NewStore(folder)
	b.untaken, err = b.store.Files()
	return b, err
}

// take returns an export's entry, or nil.
func (b base) take(e *Export) *catalog.Entry {
	own := e.selected.published
	if b.store == nil {
		return own
	}
	if e.planned != nil {
		own = e.planned.catalogEntry()
	}
	if own == nil {
		return nil
	}
	path := b.store.Path(own)
	entry := b.untaken[path]
	delete(b.untaken, path)
	return entry
}

func (b base) dropped() (differences []Difference) {
	for _, path := range slices.Sorted(maps.Keys(b.untaken)) {
		change := catalog.Change{Class: catalog.Breaking, Kind: "dropped", From: "the project no longer exports it"}
		differences = append(differences, Difference{Name: b.untaken[path].Name, Changes: []catalog.Change{change}})
	}
	return differences
}

// compareWithCatalog takes nil for an export that the catalog lacks.
func (e *Export) compareWithCatalog(published *catalog.Entry) (Difference, error) {
	d := Difference{Name: e.Name, Changes: e.changesSince(published)}
	if len(d.Changes) == 0 {
		return d, nil
	}
	for _, plan := range e.Plans {
		full, careful, err := e.migrate(plan, e.publishedTable(plan.Dialect, published))
		if err != nil {
			return d, err
		}
		d.addMigration(plan.Dialect.Name, full, careful)
	}
	return d, nil
}

func (e *Export) changesSince(published *catalog.Entry) []catalog.Change {
	switch hasLeftSource := e.planned == nil; {
	case hasLeftSource && published == nil:
		return nil
	case hasLeftSource, published == e.selected.published:
		return e.Changes
	case published == nil:
		return []catalog.Change{{Class: catalog.Safe, Kind: "added", To: "the other catalog does not have it"}}
	}
	return catalog.Compare(published, e.planned.catalogEntry())
}

// publishedTable returns nil for nil.
func (e *Export) publishedTable(target *dialect.Dialect, published *catalog.Entry) *dialect.Table {
	if published == nil {
		return nil
	}
	types := e.Types
	types.TargetTable, types.TargetSchema = published.TargetTable, published.TargetSchema
	return new(e.project.targetTable(target, &types, published.Layout, e.planned.encoding))
}

func (e *Export) migrate(plan *dialect.Plan, before *dialect.Table) (full, careful []catalog.Step, err error) {
	if before == nil {
		sql, err := plan.Render(dialect.DDL)
		creation := []catalog.Step{{SQL: sql}}
		return creation, creation, err
	}
	today := e.targetTable(plan.Dialect)
	if full, err = catalog.Migrate(plan.Dialect, *before, today); err != nil {
		return nil, nil, err
	}
	careful, err = catalog.MigrateCarefully(plan.Dialect, *before, today)
	return full, careful, err
}

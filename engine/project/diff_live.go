package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/engine/schema"
)

// compare lists how an export's live table differs from its layout. Published may be nil.
func (d *destination) compare(ctx context.Context, e *Export, published *catalog.Entry) (Difference, error) {
	difference := Difference{Name: e.Name}
	if e.planned == nil {
		return difference, nil // its table has left the source
	}
	today, err := d.plan(e.targetTable(d.dialect), e.planned.encoding)
	if err != nil {
		return difference, err
	}
	live, err := d.findLive(ctx, today, e.publishedTable(d.dialect, published))
	if err != nil {
		return difference, err
	}
	var found catalog.LiveDifference
	if len(live.SQLTypes) == 0 {
		absence := "the database has no table " + today.Plan.TableName()
		found.Changes = []catalog.Change{{Class: catalog.Safe, Kind: "added", To: absence}}
		found.Migration, err = creation(today.Plan)
		found.Careful = found.Migration
	} else {
		found, err = live.Compare(d.dialect, today.Table)
	}
	difference.Changes, difference.Harmless = found.Changes, found.Harmless
	for _, plan := range e.Plans {
		if target := plan.Dialect.Name; target == d.dialect.Name {
			difference.addMigration(target, found.Migration, found.Careful)
		} else {
			note := []catalog.Step{{Note: fmt.Sprintf("the database is %[1]s: give --target %[1]s", d.dialect.Name)}}
			difference.addMigration(target, note, note)
		}
	}
	return difference, err
}

// findLive looks for a table under today's name, and then under its published one. It may find no columns.
func (d *destination) findLive(ctx context.Context, today export.Load, published *dialect.Table) (catalog.Live, error) {
	names := []string{today.Plan.TableName()}
	if published != nil && published.Schema == today.Table.Schema {
		plan, err := d.dialect.Plan(*published)
		if err != nil {
			return catalog.Live{}, err
		}
		names = slices.Compact(append(names, plan.TableName()))
	}
	for _, name := range names {
		sqlTypes, err := d.Columns(ctx, today.Table.Schema, name)
		if err != nil || len(sqlTypes) > 0 {
			live := catalog.Live{Name: name, SQLTypes: sqlTypes, Published: published}
			if err == nil {
				err = d.inspect(ctx, load.TableName{Schema: today.Table.Schema, Name: name}, &live)
			}
			return live, err
		}
	}
	return catalog.Live{}, nil
}

// inspect adds what is known of a live table beyond its columns' types.
func (d *destination) inspect(ctx context.Context, name load.TableName, live *catalog.Live) (err error) {
	if live.Described, err = d.describe(ctx, name); err != nil {
		return err
	}
	constrainer, ok := d.Destination.(load.Constrainer)
	if !ok {
		return nil
	}
	all, err := constrainer.Constraints(ctx, []load.TableName{name})
	if err != nil {
		return err
	}
	live.Described.Constraints, live.Collations = &all[0].Constraints, map[string]string{}
	for column, there := range all[0].Columns {
		live.Collations[column] = there.Collation
	}
	return nil
}

// describe reads a table of the destination as that of a source. It has no columns where that cannot be done.
func (d *destination) describe(ctx context.Context, name load.TableName) (schema.Table, error) {
	driver, address := d.project.drivers.sourceAt(d.address)
	if driver == nil {
		return schema.Table{}, nil
	}
	source := d.project.connect(ctx, location{driver: driver, address: address})
	if source.err != nil {
		return schema.Table{}, source.err
	}
	relation, isListed := findTable(source.relations, name)
	if !isListed {
		return schema.Table{}, nil
	}
	tables, err := source.Describe(ctx, []export.Relation{relation})
	if err != nil {
		return schema.Table{}, err
	}
	return tables[0], nil
}

// findTable prefers a name as it is spelled. Some databases ignore its case.
func findTable(relations []export.Relation, name load.TableName) (export.Relation, bool) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, r := range relations {
			inSchema := same(r.Schema, name.Schema) || (name.Schema == "" && r.Unqualified)
			if inSchema && same(r.Name, name.Name) {
				return r, true
			}
		}
	}
	return export.Relation{}, false
}

package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
)

// tableExports returns an export, not yet described, for each table that an entry names.
// Published says whether the catalog has a table.
func (p *Project) tableExports(ctx context.Context, e entry, url string, published func(export.Relation) bool) ([]*Export, error) {
	db := p.connect(ctx, url)
	if db.err != nil {
		return nil, db.err
	}
	if e.Query != "" {
		return []*Export{{Name: e.Name, database: db.Database}}, nil
	}
	relations, err := chooseRelations(db.relations, e)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", serverurl.Redact(url), err)
	}
	relations = p.withoutRepeatedRows(relations, func(r export.Relation) bool { return published(r) || e.mentions(r) })
	if e.Name != "" && len(relations) > 1 {
		return nil, fmt.Errorf("the name %q cannot serve %d tables: leave it out, and each export is named after its table",
			e.Name, len(relations))
	}
	if err := p.warnOfOmissions(ctx, db, e, relations); err != nil {
		return nil, err
	}
	severalSchemas := slices.ContainsFunc(relations, func(r export.Relation) bool { return r.Schema != relations[0].Schema })
	exports := make([]*Export, len(relations))
	for i, r := range relations {
		exports[i] = &Export{Name: e.exportName(r, severalSchemas), database: db.Database, relation: r}
	}
	return exports, nil
}

func (e entry) exportName(r export.Relation, severalSchemas bool) string {
	omitsSchema := !severalSchemas
	if e.OmitSchema != nil {
		omitsSchema = slices.ContainsFunc(e.OmitSchema, func(name string) bool { return strings.EqualFold(name, r.Schema) })
	}
	switch {
	case e.Name != "":
		return e.Name
	case omitsSchema:
		return r.Name
	}
	return qualified(r)
}

// tables returns the entry's names and patterns of tables.
func (e entry) tables() []string {
	if len(e.Table) == 0 {
		return []string{"*"}
	}
	return e.Table
}

// mentions reports whether the entry names a table outright.
func (e entry) mentions(r export.Relation) bool {
	_, byName := e.Tables[r.Name]
	_, bySchema := e.Tables[qualified(r)]
	return byName || bySchema || slices.ContainsFunc(e.Table, func(table string) bool {
		return pattern.IsLiteral(table) && e.picks(table, r)
	})
}

// withoutRepeatedRows leaves out the tables whose rows and columns all come with a parent that is exported too.
func (p *Project) withoutRepeatedRows(relations []export.Relation, wanted func(export.Relation) bool) []export.Relation {
	chosen := map[[2]string]bool{}
	for _, r := range relations {
		chosen[[2]string{r.Schema, r.Name}] = true
	}
	var kept, repeated []export.Relation
	for _, r := range relations {
		if chosen[[2]string{r.ParentSchema, r.Parent}] && !wanted(r) {
			repeated = append(repeated, r)
		} else {
			kept = append(kept, r)
		}
	}
	p.warnLeftOut(repeated, "the rows come with the table that it inherits from; to export it too, name it under table")
	return kept
}

// warnOfOmissions names what a pattern matches but leaves out, where a user would not expect that.
func (p *Project) warnOfOmissions(ctx context.Context, db connection, e entry, chosen []export.Relation) error {
	e.Table = keep(e.tables(), func(table string) bool { return !pattern.IsLiteral(table) })
	if len(e.Table) == 0 {
		return nil
	}
	if restricted, ok := db.Database.(export.Restricted); ok {
		unreadable, err := restricted.Unreadable(ctx)
		if err != nil {
			return err
		}
		p.warnLeftOut(e.picked(unreadable), "this user may not read it; grant SELECT, or add it to exclude")
	}
	e.Views = true
	materialized := keep(db.relations, func(r export.Relation) bool { return r.Materialized && !slices.Contains(chosen, r) })
	p.warnLeftOut(e.picked(materialized), "it is a materialized view; set views: true, name it under table, or add it to exclude")
	return nil
}

// picked returns the relations that any of the entry's patterns takes.
func (e entry) picked(relations []export.Relation) []export.Relation {
	return keep(relations, func(r export.Relation) bool {
		return slices.ContainsFunc(e.Table, func(table string) bool { return e.picks(table, r) })
	})
}

func (p *Project) warnLeftOut(relations []export.Relation, why string) {
	names := make([]string, len(relations))
	for i, r := range relations {
		names[i] = qualified(r)
	}
	if len(names) > 0 {
		p.warn("", "the pattern leaves out %s: %s", someOf(names), why)
	}
}

const maxNamesShown = 5

// someOf lists the first few names, and counts the rest.
func someOf(names []string) string {
	if len(names) <= maxNamesShown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamesShown], ", "), len(names)-maxNamesShown)
}

// OmitSchema returns the omit_schema that keeps the exports' names as they are, whatever schemas their source
// gains or loses. It is nil if they cannot change.
func OmitSchema(exports []*Export) (schemas []string) {
	for _, e := range exports {
		patterns := keep(e.entry.tables(), func(table string) bool { return !pattern.IsLiteral(table) })
		namesSchema := slices.ContainsFunc(patterns, func(table string) bool { return strings.Contains(table, ".") })
		staysInOneSchema := e.table.Kind == schema.MySQLSource && !namesSchema
		if e.relation.Name == "" || e.entry.Name != "" || len(patterns) == 0 || staysInOneSchema {
			continue
		}
		if schemas == nil {
			schemas = []string{}
		}
		if e.Name == e.relation.Name && !slices.Contains(schemas, e.relation.Schema) {
			schemas = append(schemas, e.relation.Schema)
		}
	}
	return schemas
}

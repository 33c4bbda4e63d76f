package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/pattern"
)

// selectTables returns an export for each table that an entry names, given what it has published.
func (p *Project) selectTables(
	ctx context.Context, e entry, where location, published []*catalog.Entry,
) ([]*selected, error) {
	db := p.connect(ctx, where)
	if db.err != nil {
		return nil, db.err
	}
	if e.Query != "" {
		return []*selected{{name: e.Name, database: db.Database}}, nil
	}
	relations, err := chooseRelations(db.relations, e)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", where.shown(), err)
	}
	relations = p.withoutRepeatedRows(relations, func(r export.Relation) bool {
		isItsEntry := func(c *catalog.Entry) bool { return isPublishedAs(r, c) }
		return e.mentions(r) || slices.ContainsFunc(published, isItsEntry)
	})
	if e.Name != "" && len(relations) > 1 {
		return nil, fmt.Errorf("the name %q cannot serve %d tables: "+
			"leave it out, and each export is named after its table", e.Name, len(relations))
	}
	if err := p.warnOfOmissions(ctx, db, e, relations); err != nil {
		return nil, err
	}
	inAnotherSchema := func(r export.Relation) bool { return r.Schema != relations[0].Schema }
	severalSchemas := slices.ContainsFunc(relations, inAnotherSchema)
	all := make([]*selected, len(relations))
	for i, r := range relations {
		all[i] = &selected{name: e.exportName(r, severalSchemas), database: db.Database, relation: r}
	}
	return all, nil
}

func (e entry) exportName(r export.Relation, severalSchemas bool) string {
	omitsSchema := !severalSchemas
	if e.OmitSchema != nil {
		isItsSchema := func(name string) bool { return strings.EqualFold(name, r.Schema) }
		omitsSchema = slices.ContainsFunc(e.OmitSchema, isItsSchema)
	}
	switch {
	case e.Name != "":
		return e.Name
	case omitsSchema:
		return r.Name
	}
	return qualified(r)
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
func (p *Project) withoutRepeatedRows(
	relations []export.Relation, wanted func(export.Relation) bool,
) []export.Relation {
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
	e.Table = e.patterns()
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
	isLeftOut := func(r export.Relation) bool { return r.Materialized && !slices.Contains(chosen, r) }
	p.warnLeftOut(e.picked(keep(db.relations, isLeftOut)),
		"it is a materialized view; set views: true, name it under table, or add it to exclude")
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

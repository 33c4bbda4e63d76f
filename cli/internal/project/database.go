package project

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/typejig/typejig/drivers/mysql"
	"github.com/typejig/typejig/drivers/postgres"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/suggest"
)

func isDatabaseURL(location string) bool { return serverurl.Scheme(location) != "" }

// connect opens each URL once, and lists its tables.
func (p *Project) connect(ctx context.Context, url string) connection {
	c, tried := p.databases[url]
	if !tried {
		if c.Database, c.err = p.openDatabase(p.watched(ctx), url); c.err == nil {
			p.closers = append(p.closers, c.Database)
			c.relations, c.err = c.Relations(ctx)
		}
		p.databases[url] = c
	}
	return c
}

func (p *Project) openDatabase(ctx context.Context, url string) (export.Database, error) {
	switch serverurl.Scheme(url) {
	case "postgres", "postgresql":
		d, err := p.Dialects.Get("postgres")
		if err != nil {
			return nil, err
		}
		return postgres.Open(ctx, url, d)
	case "mysql", "mariadb":
		return mysql.Open(ctx, url, p.Dialects)
	}
	return nil, fmt.Errorf("cannot read from %s: a source is a postgres://, mysql:// or mariadb:// URL, or a file", serverurl.Redact(url))
}

func qualified(r export.Relation) string { return r.Schema + "." + r.Name }

func chooseRelations(all []export.Relation, e entry) ([]export.Relation, error) {
	excluded, err := pattern.Compile(e.Exclude...)
	if err != nil {
		return nil, err
	}
	var chosen []export.Relation
	taken := map[export.Relation]bool{}
	for _, name := range e.tables() {
		found, err := findRelations(all, name, e.Views)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			if !taken[r] && !excluded.Match(r.Name) && !excluded.Match(qualified(r)) {
				chosen, taken[r] = append(chosen, r), true
			}
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("exclude leaves no table")
	}
	return chosen, nil
}

func findRelations(all []export.Relation, name string, views bool) ([]export.Relation, error) {
	r, err := findRelation(all, name)
	if pattern.IsLiteral(name) || err == nil {
		return []export.Relation{r}, err
	}
	set, err := pattern.Compile(name)
	if err != nil {
		return nil, err
	}
	namesSchema := strings.Contains(name, ".")
	found := keep(all, func(r export.Relation) bool {
		matches := (!r.Elsewhere && set.Match(r.Name)) || (namesSchema && set.Match(qualified(r)))
		return matches && !r.Partition && (views || !r.View)
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("no table that this user may read matches %q (a pattern leaves out views, unless views is set)", name)
	}
	return found, nil
}

// findRelation tries ever looser readings of a name, and takes the first that fits one table.
func findRelation(all []export.Relation, name string) (export.Relation, error) {
	bare := strings.NewReplacer(`"`, "", "`", "").Replace(name)
	for _, fits := range []func(r export.Relation) bool{
		func(r export.Relation) bool { return r.Unqualified && r.Name == name },
		func(r export.Relation) bool { return qualified(r) == name },
		func(r export.Relation) bool { return (r.Unqualified && r.Name == bare) || qualified(r) == bare },
		func(r export.Relation) bool {
			return (r.Unqualified && strings.EqualFold(r.Name, bare)) || strings.EqualFold(qualified(r), bare)
		},
		func(r export.Relation) bool { return !r.Elsewhere && strings.EqualFold(r.Name, bare) },
	} {
		switch found := keep(all, fits); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return export.Relation{}, fmt.Errorf("the table %q could be %q or %q: write one of those", name, qualified(found[0]), qualified(found[1]))
		}
	}
	var known []string
	for _, r := range all {
		if r.Unqualified && !strings.Contains(name, ".") {
			known = append(known, r.Name)
		} else if !r.Elsewhere || strings.Contains(name, ".") {
			known = append(known, qualified(r))
		}
	}
	return export.Relation{}, fmt.Errorf("there is no table %q that this user may read: %s", name, suggest.Hint(name, known))
}

func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, item := range all {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// describeTables describes all the tables of each database together.
func describeTables(ctx context.Context, exports []*Export) {
	byDatabase := map[export.Database][]*Export{}
	for _, e := range exports {
		if e.database != nil && e.entry.Query == "" {
			byDatabase[e.database] = append(byDatabase[e.database], e)
		}
	}
	for db, group := range byDatabase {
		relations := make([]export.Relation, len(group))
		for i, e := range group {
			relations[i] = e.relation
		}
		tables, err := db.Describe(ctx, relations)
		for i, e := range group {
			e.sourceErr = err
			if err == nil {
				e.table = tables[i]
			}
		}
	}
}

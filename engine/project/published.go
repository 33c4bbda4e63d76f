package project

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/pattern"
)

// feed finds NAME in the export's own namespace or at the top, or NAMESPACE/NAME, or NAME in any entry's namespace.
func (p *Project) feed(name, namespace string) (*profile.Feed, error) {
	type place struct{ namespace, name string }
	places := []place{{namespace, name}, {"", name}, {path.Dir(name), path.Base(name)}}
	for _, e := range p.file.Exports {
		places = append(places, place{e.Options.Namespace, name})
	}
	for _, at := range places {
		entries, err := p.catalog.Entries(at.namespace)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(entries, func(e *catalog.Entry) bool { return e.Name == at.name }); i >= 0 {
			return &profile.Feed{Name: name, Layout: entries[i].Layout}, nil
		}
	}
	return nil, fmt.Errorf("the feed %q is not published: run typejig publish %s first", name, path.Base(name))
}

// publishedFor returns the catalog entries that a project entry has published.
func (p *Project) publishedFor(e *entry) (own []*catalog.Entry, err error) {
	namespaces := []string{e.Options.Namespace}
	for _, options := range e.Tables {
		if options.Namespace != "" && !slices.Contains(namespaces, options.Namespace) {
			namespaces = append(namespaces, options.Namespace)
		}
	}
	for _, namespace := range namespaces {
		entries, err := p.catalog.Entries(namespace)
		if err != nil {
			return nil, err
		}
		own = append(own, keep(entries, func(published *catalog.Entry) bool { return p.owns(e, published) })...)
	}
	return own, nil
}

// owns reports whether a catalog entry was published from a project entry.
func (p *Project) owns(e *entry, published *catalog.Entry) bool {
	sameSource := published.From == e.from()
	inProject := e.Options.At.File != ""
	switch source := published.Layout.Source; {
	case !sameSource && !inProject:
		return false
	case e.staticName() != "":
		return published.Name == e.staticName()
	case inProject && p.isAnotherEntrys(published, sameSource):
		return false
	case source.Schema == "": // a file, or a query
		return sameSource && !source.Kind.IsDatabase()
	}
	// The source need not be the same: one that no entry has any longer was renamed, or has moved.
	return slices.ContainsFunc(e.tables(), func(table string) bool { return e.picks(table, p.relationOf(published)) })
}

// isAnotherEntrys reports whether some entry has a better claim than a pattern, by the export's name or its source.
func (p *Project) isAnotherEntrys(published *catalog.Entry, patternHasSource bool) bool {
	return slices.ContainsFunc(p.file.Exports, func(other entry) bool {
		return other.staticName() == published.Name || (!patternHasSource && other.from() == published.From)
	})
}

func (p *Project) relationOf(e *catalog.Entry) export.Relation {
	source := e.Layout.Source
	return export.Relation{
		Schema: source.Schema, Name: source.Name, View: e.View, Unqualified: !e.Qualified,
		Elsewhere: e.Qualified && p.drivers.sourceOf(source.Kind).SchemasAreDatabases,
	}
}

func isPublishedAs(r export.Relation, e *catalog.Entry) bool {
	was := e.Layout.Source
	bothUnqualified := !e.Qualified && r.Unqualified
	return was.Name == r.Name && (was.Schema == r.Schema || bothUnqualified)
}

// fromCatalog returns an export that only the catalog knows.
func (p *Project) fromCatalog(e *entry, published *catalog.Entry, as standing) *selected {
	s := &selected{
		name: published.Name, ownName: published.OwnName, source: published.From,
		entry: e, published: published, standing: as,
	}
	if published.Layout.Source.Schema != "" {
		s.relation = p.relationOf(published)
	}
	return s
}

// expandPublished is expand, with each export tied to its catalog entry.
func (p *Project) expandPublished(ctx context.Context, e *entry, use Use) (all []*selected, err error) {
	published, err := p.publishedFor(e)
	if err != nil {
		return nil, err
	}
	isPattern := e.staticName() == "" && !slices.ContainsFunc(e.Table, pattern.IsLiteral)
	isAllPublished := len(published) > 0 && (isPattern || len(published) >= len(e.Table))
	if use == Offline && isAllPublished {
		for _, entry := range published {
			all = append(all, p.fromCatalog(e, entry, listed))
		}
		return all, nil
	}
	all = p.expand(ctx, e, published)
	if len(published) == 0 || all[0].standing == unlisted {
		return all, nil
	}
	for _, s := range all {
		if i := slices.IndexFunc(published, s.isPublishedAs); i >= 0 {
			s.published = published[i]
			s.name, s.ownName = published[i].Name, published[i].OwnName
			published = slices.Delete(published, i, i+1)
		} else if !slices.ContainsFunc(s.keys(), func(key string) bool { return slices.Contains(e.Table, key) }) {
			s.standing = withheld
		}
	}
	for _, entry := range published {
		all = append(all, p.fromCatalog(e, entry, vanished))
	}
	return all, nil
}

func (s *selected) isPublishedAs(e *catalog.Entry) bool {
	if s.entry.staticName() != "" || s.relation.Name == "" {
		return cmp.Or(e.OwnName, e.Name) == s.name
	}
	return isPublishedAs(s.relation, e)
}

package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
)

func (p *Project) catalogFolder(namespace string) string {
	folder := p.resolvePath(cmp.Or(p.file.Catalog, "catalog"))
	for part := range strings.SplitSeq(namespace, "/") {
		folder = filepath.Join(folder, export.FolderName(part))
	}
	return folder
}

// CatalogPath returns the file of a catalog entry.
func (p *Project) CatalogPath(e *catalog.Entry) string {
	return filepath.Join(p.catalogFolder(e.Namespace), export.FolderName(e.Name)+".json")
}

// published reads each namespace once.
func (p *Project) published(namespace string) ([]*catalog.Entry, error) {
	entries, read := p.catalog[namespace]
	if read {
		return entries, nil
	}
	files, err := os.ReadDir(p.catalogFolder(namespace))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if file.IsDir() || filepath.Ext(file.Name()) != ".json" || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		name := filepath.Join(p.catalogFolder(namespace), file.Name())
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		e, err := catalog.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		e.Namespace, entries = namespace, append(entries, e)
	}
	p.catalog[namespace] = entries
	return entries, nil
}

// Publish writes an export's layout to the catalog, and reports whether the file changed.
func (p *Project) Publish(e *Export) (file string, changed bool, err error) {
	if e.Vanished {
		return p.CatalogPath(e.Published), true, os.Remove(p.CatalogPath(e.Published))
	}
	entry := e.Entry()
	data, err := entry.Marshal()
	if err != nil {
		return "", false, err
	}
	file = p.CatalogPath(entry)
	if before, _ := os.ReadFile(file); string(before) == string(data) {
		return file, false, nil
	}
	return file, true, ReplaceFile(file, string(data))
}

// ReplaceFile writes a file so that it is either whole or as it was.
func ReplaceFile(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	_, absent := os.Stat(name)
	if err := atomic.WriteFile(name, strings.NewReader(content)); err != nil || absent == nil {
		return err
	}
	return os.Chmod(name, 0o644) // a new one has the temporary file's mode
}

// Entry returns what publishing the export would write.
func (e *Export) Entry() *catalog.Entry {
	return &catalog.Entry{
		Name: e.Name, Namespace: e.options.Namespace, TargetTable: cmp.Or(e.options.TargetTable, e.Name), From: e.entry.from(),
		View: e.relation.View, Qualified: e.relation.Name != "" && !e.relation.Unqualified, Layout: e.result.Layout,
	}
}

// from is an entry's source as it is written, so that it is the same on every machine.
func (e *entry) from() string { return serverurl.Redact(e.Source.Value) }

// feed finds NAME in the export's own namespace or at the top, or NAMESPACE/NAME.
func (p *Project) feed(name, namespace string) (*profile.Feed, error) {
	places := [][2]string{{namespace, name}, {"", name}, {path.Dir(name), path.Base(name)}}
	for _, e := range p.file.Exports {
		places = append(places, [2]string{e.Options.Namespace, name})
	}
	for _, place := range places {
		entries, err := p.published(place[0])
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(entries, func(e *catalog.Entry) bool { return e.Name == place[1] }); i >= 0 {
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
		entries, err := p.published(namespace)
		if err != nil {
			return nil, err
		}
		own = append(own, keep(entries, func(published *catalog.Entry) bool { return p.owns(e, published) })...)
	}
	return own, nil
}

func (p *Project) owns(e *entry, published *catalog.Entry) bool {
	sameSource, inProject := published.From == e.from(), e.Options.At.File != ""
	if name := e.staticName(); name != "" {
		return published.Name == name && (sameSource || inProject)
	}
	// A source that no entry has any longer was renamed, or has moved.
	claimed := !inProject && !sameSource || slices.ContainsFunc(p.file.Exports, func(other entry) bool {
		return inProject && (other.staticName() == published.Name || (!sameSource && other.from() == published.From))
	})
	if source := published.Layout.Source; claimed || source.Schema == "" { // a file, or a query
		return !claimed && sameSource && !source.Kind.IsDatabase()
	}
	return slices.ContainsFunc(e.tables(), func(table string) bool { return e.picks(table, relationOf(published)) })
}

func relationOf(e *catalog.Entry) export.Relation {
	source := e.Layout.Source
	return export.Relation{Schema: source.Schema, Name: source.Name, View: e.View, Unqualified: !e.Qualified, Elsewhere: e.Qualified && source.Kind == schema.MySQLSource}
}

func isPublishedAs(r export.Relation, entry *catalog.Entry) bool {
	was := relationOf(entry)
	return was.Name == r.Name && (was.Schema == r.Schema || (was.Unqualified && r.Unqualified))
}

// fromCatalog returns an export that only the catalog knows.
func fromCatalog(e *entry, published *catalog.Entry) *Export {
	x := &Export{Name: published.Name, Source: published.From, entry: e, Published: published}
	if published.Layout.Source.Schema != "" {
		x.relation = relationOf(published)
	}
	return x
}

// expandPublished is expand, with each export tied to its catalog entry.
func (p *Project) expandPublished(ctx context.Context, e *entry, use Use) (exports []*Export, err error) {
	published, err := p.publishedFor(e)
	if err != nil {
		return nil, err
	}
	named := e.staticName() != ""
	isPattern := !named && (len(e.Table) == 0 || !slices.ContainsFunc(e.Table, pattern.IsLiteral))
	if use == Offline && len(published) > 0 && (isPattern || len(published) >= len(e.Table)) {
		for _, entry := range published {
			exports = append(exports, fromCatalog(e, entry))
		}
		return exports, nil
	}
	exports = p.expand(ctx, e, published)
	if len(published) == 0 || exports[0].sourceErr != nil {
		return exports, nil
	}
	for _, x := range exports {
		i := slices.IndexFunc(published, func(entry *catalog.Entry) bool {
			if named || x.relation.Name == "" {
				return entry.Name == x.Name
			}
			return isPublishedAs(x.relation, entry)
		})
		if i < 0 {
			x.Withheld = !slices.ContainsFunc(x.keys(), func(key string) bool { return slices.Contains(e.Table, key) })
			continue
		}
		x.Name, x.Published = published[i].Name, published[i]
		published = slices.Delete(published, i, i+1)
	}
	for _, entry := range published {
		gone := fromCatalog(e, entry)
		gone.Vanished, exports = true, append(exports, gone)
	}
	return exports, nil
}

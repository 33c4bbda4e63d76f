package project

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/yamlfile"
)

// This file has what a tool needs in order to edit a project, or to complete its names.

// Describe asks the sources for their columns, so that edits can be previewed without asking them again.
func (p *Project) Describe(ctx context.Context) (*Description, error) {
	if err := p.prepare(); err != nil {
		return nil, err
	}
	all, err := p.selectExports(ctx, nil, Fresh, p.localOrigins(ctx))
	if err != nil {
		return nil, err
	}
	return p.describe(ctx, p.ownShare(all), resolution{use: Fresh})
}

// Preview resolves the exports, for no target, as if some files had another content. The files are given by path:
// profiles, and the project file, whose entries must be the same ones in the same order. It also returns the
// profiles as they would then be.
func (d *Description) Preview(files map[string][]byte) ([]*Export, *profile.Library, error) {
	draft, err := d.project.draft(files)
	if err != nil {
		return nil, nil, err
	}
	entries, err := draft.entries(nil)
	if err != nil {
		return nil, nil, err
	}
	redone := &Description{project: draft, described: map[*selected]*described{}}
	for _, s := range d.selected {
		if s.entry.index >= len(entries) {
			return nil, nil, errors.New("a preview cannot remove an entry of exports")
		}
		copied := *s
		copied.entry = &entries[s.entry.index]
		redone.selected = append(redone.selected, &copied)
		if source := d.described[s]; source != nil {
			redone.described[&copied] = &described{selected: &copied, table: source.table, reader: source.reader}
		}
	}
	exports, err := redone.resolve(resolution{use: Fresh})
	return exports, draft.rules.profiles, err
}

// draft returns a copy of the project that reads the given files in place of those on disk.
func (p *Project) draft(files map[string][]byte) (draft *Project, err error) {
	draft = new(*p)
	draft.rules = nil
	if content, isEdited := files[p.path]; isEdited {
		if draft.file, err = p.parseFile(content); err != nil {
			return nil, err
		}
	}
	if err := draft.prepare(); err != nil {
		return nil, err
	}
	for path, content := range files {
		if name, _ := yamlfile.Name(path); path != p.path {
			draft.rules.profiles.Draft(name, path, content)
		}
	}
	return draft, nil
}

// Place returns where the export's own settings stand in the project file: in which entry and, if that stands for
// several exports, under which key of its tables.
func (e *Export) Place() (entry int, table string) {
	s := e.selected
	keys := s.keys()
	for _, key := range keys {
		if _, isThere := s.entry.Tables[key]; isThere {
			return s.entry.index, key
		}
	}
	isOneTable := len(s.entry.Table) == 1 && pattern.IsLiteral(s.entry.Table[0])
	if isOneTable || s.entry.staticName() != "" {
		return s.entry.index, ""
	}
	return s.entry.index, keys[max(slices.Index(keys, s.name), 0)]
}

// ProfileFolder returns where a new profile belongs: in the first folder of profiles that lies inside the project.
func (p *Project) ProfileFolder() string {
	folders, _ := p.folders(p.file.ProfilePaths, "profiles")
	isInside := func(folder string) bool { return filepath.IsLocal(p.relativePath(folder)) }
	if i := slices.IndexFunc(folders, isInside); i >= 0 {
		return folders[i]
	}
	return append(folders, p.resolvePath("profiles"))[0]
}

// KnownNames lists the exports that the project file and the catalog name. It reaches no source.
func (p *Project) KnownNames() (names []string) {
	for i := range p.file.Exports {
		e := &p.file.Exports[i]
		published, _ := p.publishedFor(e) // a damaged catalog offers no names
		for _, entry := range published {
			names = append(names, entry.Name)
		}
		names = append(names, e.staticName())
		if e.Name != "" {
			continue
		}
		for _, table := range keep(e.Table, pattern.IsLiteral) {
			names = append(names, table[strings.LastIndex(table, ".")+1:])
		}
	}
	slices.Sort(names)
	return keep(slices.Compact(names), func(name string) bool { return name != "" })
}

// OmitSchema returns the omit_schema that keeps the exports' names as they are, whatever schemas their source
// gains or loses. It is nil if they cannot change.
func OmitSchema(exports []*Export) (schemas []string) {
	for _, e := range exports {
		s := e.selected
		patterns := s.entry.patterns()
		namesSchema := slices.ContainsFunc(patterns, func(table string) bool { return strings.Contains(table, ".") })
		staysInOneSchema := e.project.drivers.sourceOf(e.Layout.Source.Kind).SchemasAreDatabases && !namesSchema
		if e.planned == nil || s.relation.Name == "" || s.entry.Name != "" || len(patterns) == 0 || staysInOneSchema {
			continue
		}
		if schemas == nil {
			schemas = []string{}
		}
		if s.name == s.relation.Name && !slices.Contains(schemas, s.relation.Schema) {
			schemas = append(schemas, s.relation.Schema)
		}
	}
	return schemas
}

package project

import (
	"context"
	"errors"
	"maps"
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

// Preview resolves the exports, for the project's targets, as if some files had another content. The files are given
// by path: profiles, and the project file, whose entries must be the same ones in the same order.
func (d *Description) Preview(files map[string][]byte) ([]*Export, error) {
	draft, err := d.project.draft(files)
	if err != nil {
		return nil, err
	}
	entries, err := draft.entries(nil)
	if err != nil {
		return nil, err
	}
	redone := &Description{project: draft, described: map[*selected]*described{}}
	for _, s := range d.selected {
		if s.entry.index >= len(entries) {
			return nil, errors.New("a preview cannot remove an entry of exports")
		}
		copied := *s
		copied.entry = &entries[s.entry.index]
		redone.selected = append(redone.selected, &copied)
		if source := d.described[s]; source != nil {
			redone.described[&copied] = &described{selected: &copied, table: source.table, reader: source.reader}
		}
	}
	return redone.resolve(resolution{use: Fresh, targets: draft.targets.chosen})
}

// Profiles returns the project's profiles as they are on disk now, but for the files that are given by path.
func (d *Description) Profiles(files map[string][]byte) (*profile.Library, error) {
	profiles := maps.Clone(files)
	delete(profiles, d.project.path)
	draft, err := d.project.draft(profiles)
	if err != nil {
		return nil, err
	}
	return draft.rules.profiles, nil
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

// Place says where an export's settings stand in the project file.
type Place struct {
	// Entry is the index under exports.
	Entry int
	// Tables are the keys under the entry's tables that have a say, each over the one before it. The last is the
	// export's alone, and need not be in the file yet. There is none if the entry itself is the export's alone.
	Tables []string
}

// Place returns where the export's settings stand.
func (e *Export) Place() Place {
	s := e.selected
	keys := s.keys()
	place := Place{Entry: s.entry.index}
	for _, key := range keys {
		if _, isThere := s.entry.Tables[key]; isThere {
			place.Tables = append(place.Tables, key)
		}
	}
	// Two schemas can each have a table of one name.
	isOwn := func(key string) bool { return s.entryKeys[key] <= 1 }
	isOneTable := len(s.entry.Table) == 1 && pattern.IsLiteral(s.entry.Table[0])
	switch {
	case slices.ContainsFunc(place.Tables, isOwn), isOneTable, s.entry.staticName() != "":
	case slices.Contains(keys, s.name) && isOwn(s.name), len(keys) == 1:
		place.Tables = append(place.Tables, keys[max(slices.Index(keys, s.name), 0)])
	default:
		place.Tables = append(place.Tables, qualified(s.relation))
	}
	return place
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

package project

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Path returns the project's file, or nothing if there is none.
func (p *Project) Path() string { return p.path }

// ProfilePath returns the file of a profile, or where a new one of that name would go.
func (p *Project) ProfilePath(name string) string {
	if path := p.Profiles.Path(name); path != "" {
		return path
	}
	folders, _ := p.folders(p.file.ProfilePaths, "profiles")
	inside := slices.IndexFunc(folders, func(folder string) bool { return filepath.IsLocal(p.relativePath(folder)) })
	return filepath.Join(append(folders, p.resolvePath("profiles"))[max(inside, 0)], name+".yaml")
}

// Draft resolves described exports as if files, given by path, had another content. It reaches no
// source and plans no target. The project file's exports must be the same ones, in the same order.
func (p *Project) Draft(described []*Export, files map[string][]byte) (draft *Project, exports []*Export, err error) {
	draft = new(*p)
	if content, edited := files[p.path]; edited {
		if draft.file, draft.unsetVariables, err = parseFile(p.path, content); err != nil || draft.unsetVariables != nil {
			return nil, nil, errors.Join(err, draft.unsetVariables)
		}
	}
	if err := draft.openProfiles(); err != nil {
		return nil, nil, err
	}
	draft.Targets = nil
	for path, content := range files {
		if name, _ := yamlfile.Name(path); path != p.path {
			draft.Profiles.Draft(name, path, content)
		}
	}
	entries, err := draft.entries(nil)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range described {
		copied := *e
		copied.entry, copied.Findings = &entries[p.Place(e).Entry], slices.Clone(e.Findings)
		exports = append(exports, &copied)
	}
	return draft, exports, draft.Resolve(exports, false, Fresh)
}

// Place is where an export's own settings stand in the project file.
type Place struct {
	Entry int
	// Table is its key under tables, if the entry stands for several exports.
	Table string
}

// Place returns where an export's own settings stand.
func (p *Project) Place(e *Export) (place Place) {
	for i := range p.file.Exports {
		if &p.file.Exports[i] == e.entry {
			place.Entry = i
		}
	}
	keys := e.keys()
	if i := slices.IndexFunc(keys, func(key string) bool { _, ok := e.entry.Tables[key]; return ok }); i >= 0 {
		place.Table = keys[i]
	} else if single := len(e.entry.Table) == 1 && pattern.IsLiteral(e.entry.Table[0]); !single && e.entry.staticName() == "" {
		place.Table = keys[max(slices.Index(keys, e.Name), 0)]
	}
	return place
}

// PlanFor plans a resolved export for any target.
func (p *Project) PlanFor(e *Export, d *dialect.Dialect) (*dialect.Plan, error) {
	return d.Plan(p.TargetTable(d, &e.Types, e.Layout, e.Encoding))
}

// KnownNames lists the exports that the project file and the catalog name.
func (p *Project) KnownNames() (names []string) {
	for i := range p.file.Exports {
		e := &p.file.Exports[i]
		published, _ := p.publishedFor(e)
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

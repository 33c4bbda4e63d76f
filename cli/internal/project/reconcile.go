package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/pattern"
)

// reconcile compares the folders that the entries' patterns have filled before with what those patterns list now.
// It fails an export that has changed its name by itself, and marks the folders whose tables or files have gone.
func (p *Project) reconcile(ctx context.Context, before selection) error {
	listed, live := map[string]bool{}, map[string]bool{}
	byEntry := map[*entry][]*Export{}
	for _, e := range p.listed {
		listed[e.Name] = !e.Vanished
		byEntry[e.entry] = append(byEntry[e.entry], e)
	}
	for _, s := range before.chosen {
		live[s.name] = s.Manifest != nil && !s.Gone
	}
	var gone []*stored
	for _, s := range before.chosen {
		today := byEntry[s.entry]
		wasListed := len(today) > 0 && today[0].sourceErr == nil
		if listed[s.name] || !live[s.name] || !wasListed {
			continue
		}
		i := slices.IndexFunc(today, s.isOfSameTable)
		isRenamed := i >= 0 && !live[today[i].Name] && today[i].Published == nil
		if isRenamed && s.isOfSamePatterns() && today[i].entry.OmitSchema == nil {
			today[i].refuseNewName(s.name)
			continue
		}
		if !p.isGone(s) || !p.inShard(s.name) {
			continue
		}
		if isRenamed {
			p.warn(s.name, "it is now exported as %s, so a load fills another table", today[i].Name)
		}
		gone = append(gone, s)
	}
	return eachStored(gone, func(s *stored) error { return export.MarkGone(ctx, s.folder) })
}

func (s *stored) isOfSameTable(e *Export) bool {
	if e.relation.Name == "" || e.Vanished {
		return false
	}
	if origin := s.origin(); origin != nil {
		return origin.Schema == e.relation.Schema && origin.Table == e.relation.Name
	}
	return s.name == qualified(e.relation) || s.name == e.relation.Name
}

// isOfSamePatterns reports whether the export came from its entry as that is now, as far as its manifest tells.
func (s *stored) isOfSamePatterns() bool {
	if origin := s.origin(); origin != nil {
		return slices.Equal(origin.Patterns, s.entry.tables())
	}
	return slices.ContainsFunc(s.entry.tables(), func(table string) bool { return !pattern.IsLiteral(table) })
}

func (e *Export) refuseNewName(was string) {
	bare, full := fmt.Sprintf("omit_schema: [%s]", e.relation.Schema), "omit_schema: []"
	keep, accept := bare, full
	if was != e.relation.Name {
		keep, accept = full, bare
	}
	message := fmt.Sprintf("%s would now be exported as %s, since names have their schema only while several schemas "+
		"are read, and its table in a target would go stale", was, e.Name)
	fix := fmt.Sprintf("to keep the name, give the entry %s (or --omit-schema); to take the new one, %s", keep, accept)
	e.fail(e.options.At, "renamed_export", message, fix)
}

// isGone reports whether an export that its entry no longer lists has lost its source. Commands without a project
// share one folder, so they judge only what is evidently theirs.
func (p *Project) isGone(s *stored) bool {
	origin := s.origin()
	switch {
	case p.flags.Source == "":
		return true
	case origin == nil:
		return false
	case origin.Table == "":
		_, err := os.Stat(p.resolvePath(filepath.FromSlash(origin.Location)))
		return errors.Is(err, fs.ErrNotExist)
	case s.isOfSamePatterns():
		return true
	}
	location, _, _ := p.locate(s.entry.Source) // it has been listed
	return s.entry.isSourceOf(origin, location) && !slices.ContainsFunc(p.databases[location].relations, func(r export.Relation) bool {
		return r.Schema == origin.Schema && r.Name == origin.Table
	})
}

// origin is what the manifest records of where an export comes from.
func (p *Project) origin(e *Export) export.Origin {
	origin := export.Origin{From: e.entry.from()}
	if len(e.paths) == 1 && e.paths[0] != "-" {
		origin.Location = p.relativePath(e.paths[0])
	}
	if r := e.relation; r.Name != "" {
		origin.View, origin.Qualified, origin.Elsewhere = r.View, !r.Unqualified, r.Elsewhere
		origin.Patterns = e.entry.tables()
	}
	for _, f := range e.table.Findings {
		origin.Restricted = origin.Restricted || f.Code == "row_security" || f.Code == "hidden_columns"
	}
	return origin
}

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
)

// reconcile compares the folders that the entries' patterns have filled before with what those patterns list now.
// It fails an export that has changed its name by itself, and marks the folders whose tables or files have gone.
func (p *Project) reconcile(ctx context.Context, before []*stored, now []*selected) error {
	isListed := map[string]bool{}
	byEntry := map[int][]*selected{}
	for _, s := range now {
		isListed[s.name] = s.standing != vanished
		byEntry[s.entry.index] = append(byEntry[s.entry.index], s)
	}
	isLive := map[string]bool{}
	for _, s := range before {
		isLive[s.name] = s.Manifest != nil && !s.Gone
	}
	var gone []*stored
	for _, s := range before {
		if isListed[s.name] || !isLive[s.name] || s.entry == nil {
			continue
		}
		siblings := byEntry[s.entry.index]
		if len(siblings) == 0 || siblings[0].standing == unlisted {
			continue
		}
		if slices.ContainsFunc(siblings, s.hasMovedTo) {
			gone = append(gone, s) // its table is filled from the new folder
			continue
		}
		i := slices.IndexFunc(siblings, s.isOfSameTable)
		isRenamed := i >= 0 && !isLive[siblings[i].name] && siblings[i].published == nil
		if isRenamed && s.isOfSamePatterns() && s.entry.OmitSchema == nil {
			siblings[i].refuseNewName(s.name)
		} else if p.isGone(s) && p.shard.has(s.name) {
			gone = append(gone, s)
			if isRenamed {
				p.warn(s.name, "it is now exported as %s, so a load fills another table", siblings[i].name)
			}
		}
	}
	return eachStored(gone, func(s *stored) error { return export.MarkGone(ctx, s.folder) })
}

// hasMovedTo reports whether the export has taken, left or changed the name of its target table.
func (s *stored) hasMovedTo(now *selected) bool {
	return now.plainName() == s.plainName() && now.standing != vanished
}

func (s *stored) isOfSameTable(now *selected) bool {
	r := now.relation
	if r.Name == "" || now.standing == vanished {
		return false
	}
	if origin := s.origin(); origin != nil {
		return origin.Schema == r.Schema && origin.Table == r.Name
	}
	return s.name == qualified(r) || s.name == r.Name
}

// isOfSamePatterns reports whether the export came from its entry as that is now, as far as its manifest tells.
func (s *stored) isOfSamePatterns() bool {
	if origin := s.origin(); origin != nil {
		return slices.Equal(origin.Patterns, s.entry.tables())
	}
	return len(s.entry.patterns()) > 0
}

func (s *selected) refuseNewName(was string) {
	keeps, accepts := fmt.Sprintf("omit_schema: [%s]", s.relation.Schema), "omit_schema: []"
	if was != s.relation.Name {
		keeps, accepts = accepts, keeps
	}
	message := fmt.Sprintf("%s would now be exported as %s, since names have their schema only while several "+
		"schemas are read, and its table in a target would go stale", was, s.name)
	fix := fmt.Sprintf("to keep the name, give the entry %s (or --omit-schema); to take the new one, %s",
		keeps, accepts)
	s.findings.fail(s.entry.Options.At, "renamed_export", message, fix)
}

// isGone reports whether an export that its entry no longer lists has lost its source. Several commands may share
// one folder, so each judges only what is evidently its own.
func (p *Project) isGone(s *stored) bool {
	origin := s.origin()
	inProject := p.settings.Source == ""
	switch {
	case origin == nil:
		return inProject
	case origin.Table == "":
		_, err := os.Stat(p.resolvePath(filepath.FromSlash(origin.Location)))
		return errors.Is(err, fs.ErrNotExist)
	case p.kinship(*s.entry, origin) != sameLocation:
		return false
	case inProject || s.isOfSamePatterns():
		return true
	}
	where, _ := p.locate(s.entry.Source) // it has been listed
	return !slices.ContainsFunc(p.databases[where.address].relations, func(r export.Relation) bool {
		return r.Schema == origin.Schema && r.Name == origin.Table
	})
}

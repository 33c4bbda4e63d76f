package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/pattern"
)

// chooseLoads returns the exports that are named, or else those that the project and the settings select.
func (p *Project) chooseLoads(ctx context.Context, root export.Root, names []string) (found []*stored, err error) {
	if len(names) == 0 && p.settings.Name != "" {
		names = []string{p.settings.Name}
	}
	entries := p.file.Exports
	if len(names) > 0 {
		return p.findNamedLoads(ctx, root, names)
	}
	if p.settings.Source != "" {
		if entries, err = p.entries(nil); err != nil {
			return nil, err
		}
	}
	if found, err = p.findLoads(ctx, root, entries); err != nil {
		return nil, err
	}
	if found, err = p.narrow(found); err == nil && len(found) == 0 {
		err = fmt.Errorf("there is no export under %s that the project and flags select: "+
			"run typejig export first, or give --out", p.out)
	}
	return found, err
}

// findNamedLoads lets a name that has no export stand for those that would have had it.
func (p *Project) findNamedLoads(ctx context.Context, root export.Root, names []string) (found []*stored, err error) {
	named, err := p.selectStored(ctx, root, p.file.Exports, names)
	isMissing := func(s *stored) bool { return s.Manifest == nil || s.Gone }
	if err != nil || !slices.ContainsFunc(named.chosen, isMissing) {
		return named.chosen, err
	}
	all, _ := p.selectAmongAll(ctx, root, p.file.Exports) // the load of the missing one says what is wrong
	for _, s := range named.chosen {
		renamed := keep(all.chosen, func(other *stored) bool { return !other.Gone && other.plainName() == s.name })
		if !isMissing(s) || len(renamed) == 0 {
			renamed = []*stored{s}
		}
		found = append(found, renamed...)
	}
	return found, nil
}

// findLoads returns the exports that the entries select, or all where there is no entry to say.
func (p *Project) findLoads(ctx context.Context, root export.Root, entries []entry) ([]*stored, error) {
	if len(entries) == 0 {
		return listStored(ctx, root)
	}
	if p.settings.Source != "" || p.settings.Out == "" {
		found, err := p.selectStored(ctx, root, entries, nil)
		p.warnOfDifferences(entries, found)
		return found.chosen, err
	}
	// A folder that the settings give may hold only some of the project's exports, or have nothing to do with it.
	found, err := p.selectAmongAll(ctx, root, entries)
	ownOut := p.resolvePath(cmp.Or(p.file.Out, "out"))
	isProjects := osfile.Absolute(ownOut) == osfile.Absolute(p.out) || slices.ContainsFunc(found.others, p.mayBeLeftOut)
	if len(found.chosen) == 0 && len(found.others) > 0 && !isProjects {
		p.warn("", "%s holds none of the project's exports, so all that it holds is loaded", p.out)
		return found.others, err
	}
	p.warnOfDifferences(entries, found)
	return found.chosen, err
}

// mayBeLeftOut reports whether a stored export that no entry selects could be one that an entry leaves out.
func (p *Project) mayBeLeftOut(s *stored) bool {
	return slices.ContainsFunc(p.file.Exports, func(e entry) bool {
		return matchesAny(e.Exclude, s.keys()) || p.kinship(e, s.origin()) != unrelated
	})
}

// warnOfDifferences names the exports that the entries have and the folder lacks, and counts the other way round.
func (p *Project) warnOfDifferences(entries []entry, found selection) {
	if len(p.settings.Tables) > 0 {
		return
	}
	var missing []string
	for _, e := range entries {
		name := e.staticName()
		if name == "" {
			missing = append(missing, unmatched(e.Table, found.chosen)...)
		} else if !slices.ContainsFunc(found.chosen, func(s *stored) bool { return s.name == name }) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		p.warn("", "%s has no export of %s", p.out, someOf(missing))
	}
	if len(found.others) > 0 {
		p.warn("", "not every folder under %s is selected (%d left out): to load another, name it",
			p.out, len(found.others))
	}
}

// unmatched returns the names of tables that fit none of the exports. It ignores patterns.
func unmatched(tables []string, exports []*stored) []string {
	return keep(tables, func(table string) bool {
		fits := func(s *stored) bool { return s.isOfTable(table) }
		return pattern.IsLiteral(table) && !slices.ContainsFunc(exports, fits)
	})
}

func (s *stored) isOfTable(table string) bool {
	one := entry{Table: []string{table}, Views: true}
	if origin := s.origin(); origin != nil && origin.Table != "" {
		return matches(table, s.name) || one.selectsTable(s.plainName(), origin, true)
	}
	return one.mayHaveNamed(s.name)
}

// narrow applies the settings' Tables and Exclude, and leaves out the exports whose source has gone.
func (p *Project) narrow(found []*stored) (kept []*stored, err error) {
	tables := p.settings.Tables
	if missing := unmatched(tables, found); len(missing) > 0 {
		return nil, fmt.Errorf("%s has no export of %s: run typejig export first", p.out, someOf(missing))
	}
	for _, s := range found {
		isWanted := len(tables) == 0 || slices.ContainsFunc(tables, s.isOfTable)
		isNamed := s.entry != nil && s.entry.staticName() != ""
		switch {
		case !isWanted || p.isExcluded(s.keys()):
		case s.Gone && !isNamed:
			p.warn(s.name, "it is left out, as the last export no longer found it in the source: "+
				"remove %s, or name it to load it", s.folder)
		default:
			kept = append(kept, s)
		}
	}
	return kept, nil
}

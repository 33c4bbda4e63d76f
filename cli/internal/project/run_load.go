package project

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/typejig/typejig/drivers/storage"
	"github.com/typejig/typejig/internal/pattern"
)

// LoadOptions are the settings of one run of loads.
type LoadOptions struct {
	// Names chooses some of the exports.
	Names []string
	// To is the database.
	To string
	// Resume skips an export that its table holds already.
	Resume bool
}

// Load loads the finished exports that a project, which has only been read, and its flags select. It reaches no
// source, and needs no profile. One load's failure is in its outcome, and does not stop the others.
func (p *Project) Load(ctx context.Context, options LoadOptions) (outcomes []LoadOutcome, err error) {
	if options.To == "" {
		return nil, Usagef("say where to load with --to, such as --to warehouse.duckdb")
	}
	if err := p.openDialects(); err != nil {
		return nil, err
	}
	ctx = p.watched(ctx)
	destination, err := p.OpenDestination(ctx, options.To)
	if err != nil {
		return nil, err
	}
	defer destination.Close()
	root, err := storage.Open(ctx, p.Out)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	chosen, err := p.chooseLoads(ctx, root, options.Names)
	if err != nil {
		return nil, err
	}
	for _, s := range chosen {
		p.warnOfAge(s)
		request := loadRequest{name: s.name, folder: s.folder, maxShrink: p.maxShrink(s.options()), resume: options.Resume}
		outcome := destination.load(ctx, request)
		outcomes = append(outcomes, outcome)
		if ctx.Err() != nil {
			break
		}
		if outcome.Err != nil {
			p.emit(Failed{Name: s.name, Err: outcome.Err})
		}
	}
	return outcomes, nil
}

func (p *Project) warnOfAge(s *stored) {
	if s.Gone {
		p.warn(s.name, "its source has gone since this export of %s", s.FinishedAt.Format(time.RFC3339))
	} else if s.Outdated {
		p.warn(s.name, "the latest export has not finished, so this is the one of %s", s.FinishedAt.Format(time.RFC3339))
	}
	if origin := s.origin(); origin != nil && origin.Table != "" && p.flags.Source != "" && s.entry != nil {
		if location, _, _ := p.locate(s.entry.Source); !s.entry.isSourceOf(origin, location) {
			p.warn(s.name, "it was exported from another source, %s", origin.Location)
		}
	}
}

func (p *Project) chooseLoads(ctx context.Context, root storage.Root, names []string) ([]*stored, error) {
	if len(names) == 0 && p.flags.Name != "" {
		names = []string{p.flags.Name}
	}
	entries := p.file.Exports
	if p.flags.Source != "" && len(names) == 0 {
		var err error
		if entries, err = p.entries(nil); err != nil {
			return nil, err
		}
	}
	if len(names) > 0 {
		named, err := p.selectStored(ctx, root, entries, names)
		return named.chosen, err
	}
	found, err := p.findLoads(ctx, root, entries)
	if err != nil {
		return nil, err
	}
	found, err = p.narrow(found)
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("there is no export under %s that the project and flags select: run typejig export first, or give --out", p.Out)
	}
	return found, err
}

// findLoads returns the exports that the entries select, or all where there is no entry to say.
func (p *Project) findLoads(ctx context.Context, root storage.Root, entries []entry) ([]*stored, error) {
	if len(entries) == 0 {
		return listStored(ctx, root)
	}
	if p.flags.Source != "" || p.flags.Out == "" {
		found, err := p.selectStored(ctx, root, entries, nil)
		p.warnOfDifferences(entries, found)
		return found.chosen, err
	}
	// Another folder than the project's may hold only some of its exports, or have nothing to do with it.
	found, err := p.selectAmongAll(ctx, root, entries)
	if len(found.chosen) == 0 && !slices.ContainsFunc(found.others, p.mayBeExcluded) {
		return found.others, err
	}
	p.warnOfDifferences(entries, found)
	return found.chosen, err
}

// mayBeExcluded reports whether a stored export that no entry selects could be from one of their sources.
func (p *Project) mayBeExcluded(s *stored) bool {
	return slices.ContainsFunc(p.file.Exports, func(e entry) bool {
		if origin := s.origin(); origin != nil {
			location, _, _ := p.locate(e.Source) // without its variables, the name must do
			return e.isSourceOf(origin, location)
		}
		e.Exclude = nil
		return e.staticName() == "" && p.selects(e, s)
	})
}

// warnOfDifferences names the exports that the project has and the folder lacks, and the other way round.
func (p *Project) warnOfDifferences(entries []entry, found selection) {
	if p.flags.Source != "" || len(p.flags.Tables) > 0 {
		return
	}
	var missing, others []string
	for i, e := range entries {
		own := keep(found.chosen, func(s *stored) bool { return s.entry == &entries[i] })
		if e.staticName() == "" {
			missing = append(missing, unmatched(keep(e.Table, pattern.IsLiteral), own)...)
		} else if len(own) == 0 {
			missing = append(missing, e.staticName())
		}
	}
	for _, s := range found.others {
		others = append(others, s.name)
	}
	if len(missing) > 0 {
		p.warn("", "%s has no export of %s", p.Out, someOf(missing))
	}
	if len(others) > 0 {
		p.warn("", "the project does not select every folder under %s (%d left out): to load another, name it", p.Out, len(others))
	}
}

// unmatched returns the names and patterns of tables that fit none of the exports.
func unmatched(tables []string, exports []*stored) []string {
	return keep(tables, func(table string) bool {
		return !slices.ContainsFunc(exports, func(s *stored) bool { return s.isOfTable(table) })
	})
}

func (s *stored) isOfTable(table string) bool {
	one := entry{Table: []string{table}, Views: true}
	if origin := s.origin(); origin != nil && origin.Table != "" {
		return matches(table, s.name) || one.selectsTable(s.name, origin, true)
	}
	return one.mayHaveNamed(s.name)
}

// narrow applies --table and --exclude, and leaves out the exports whose source has gone.
func (p *Project) narrow(found []*stored) (kept []*stored, err error) {
	tables := p.flags.Tables
	if missing := unmatched(keep(tables, pattern.IsLiteral), found); len(missing) > 0 {
		return nil, fmt.Errorf("%s has no export of %s: run typejig export first", p.Out, someOf(missing))
	}
	for _, s := range found {
		isWanted := len(tables) == 0 || slices.ContainsFunc(tables, s.isOfTable)
		isNamed := s.entry != nil && s.entry.staticName() != ""
		switch {
		case !isWanted || p.excludedByFlag(s.keys()):
		case s.Gone && !isNamed:
			p.warn(s.name, "it is left out, as the last export no longer found it in the source: remove %s, or name it to load it", s.folder)
		default:
			kept = append(kept, s)
		}
	}
	return kept, nil
}

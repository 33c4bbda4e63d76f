package project

import (
	"context"
	"time"

	"github.com/typejig/typejig/internal/yamlfile"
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

// Load loads the finished exports that the project and its settings select. It reaches no source, and needs no
// profile. One load's failure is in its outcome, and does not stop the others.
func (p *Project) Load(ctx context.Context, options LoadOptions) (outcomes []LoadOutcome, err error) {
	if options.To == "" {
		return nil, usagef("say where to load with --to, such as --to warehouse.duckdb")
	}
	if err := p.openTargets(); err != nil {
		return nil, err
	}
	ctx = p.watched(ctx)
	to, err := p.openDestination(ctx, options.To)
	if err != nil {
		return nil, err
	}
	defer to.Close()
	root, err := p.drivers.OpenRoot(ctx, p.out)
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
		p.warnOfSource(s)
		outcome := to.load(ctx, loadRequest{stored: s, options: s.options(), resume: options.Resume})
		outcomes = append(outcomes, outcome)
		if outcome.Err != nil && ctx.Err() == nil {
			p.onEvent(Failed{Name: s.name, Err: outcome.Err})
		}
		if ctx.Err() != nil {
			break
		}
	}
	return outcomes, ctx.Err()
}

func (p *Project) warnOfAge(s *stored) {
	if s.Gone {
		p.warn(s.name, "its source has gone since this export of %s", s.FinishedAt.Format(time.RFC3339))
	} else if s.Outdated {
		p.warn(s.name, "the latest export has not finished, so this is the one of %s",
			s.FinishedAt.Format(time.RFC3339))
	}
}

// warnOfSource says so if an export is not known to come from the database that the command names.
func (p *Project) warnOfSource(s *stored) {
	wanted := s.entry
	if p.settings.Source != "" {
		wanted = &entry{Source: yamlfile.Text{Value: p.settings.Source}}
	}
	if wanted == nil || s.Manifest == nil {
		return
	}
	where, err := p.locate(wanted.Source)
	switch origin := s.origin(); {
	case err != nil || !where.isDatabase():
	case origin == nil && p.settings.Source != "":
		p.warn(s.name, "its manifest does not record its source, so it is taken by its name")
	case origin != nil && p.kinship(*wanted, origin) != sameLocation:
		p.warn(s.name, "it was exported from %s, which is not this source", origin.Location)
	}
}

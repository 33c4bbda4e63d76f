package project

import (
	"cmp"
	"context"
	"slices"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
)

// Use says which layout to give an export that is published.
type Use int

// The uses.
const (
	// Published follows the catalog, and checks the source and the profiles against it.
	Published Use = iota
	// Offline follows the catalog, and reaches neither source nor profiles.
	Offline
	// Fresh gives the layout that publishing would write now.
	Fresh
)

// Resolve returns the exports of the given names, or all of them, with their layouts and each target's plan.
// What is wrong with one export is in its findings; an error concerns them all.
func (p *Project) Resolve(ctx context.Context, use Use, names ...string) ([]*Export, error) {
	targets, err := p.Targets()
	if err != nil {
		return nil, err
	}
	return p.resolveFor(ctx, resolution{use: use, names: names, targets: targets})
}

// Check is Resolve for a review: a fault in a profile or an override is an error even where the catalog rules.
// Under settings that shape the layout, it gives what publishing would write.
func (p *Project) Check(ctx context.Context, names ...string) ([]*Export, error) {
	targets, err := p.Targets()
	if err != nil {
		return nil, err
	}
	wanted := resolution{use: Published, names: names, targets: targets, isReview: true}
	if p.settings.ShapesLayout() {
		wanted.use = Fresh
	}
	return p.resolveFor(ctx, wanted)
}

// resolution is what a caller wants resolved.
type resolution struct {
	use     Use
	names   []string
	targets []*dialect.Dialect
	// willRead is set if every row is about to be read.
	willRead bool
	// isReview is set by Check.
	isReview bool
	// ignoresKey is set if no value is to be hashed, and no layout stored or compared.
	ignoresKey bool
	// widens is set if a number that a file's values have outgrown is to hold its published type too.
	widens bool
	// following is set by Export and Verify.
	following *following
}

func (p *Project) resolveFor(ctx context.Context, wanted resolution) ([]*Export, error) {
	all, err := p.selectExports(ctx, wanted.names, wanted.use, p.localOrigins(ctx))
	if err != nil {
		return nil, err
	}
	return p.resolveSelected(ctx, p.ownShare(all), wanted)
}

func (p *Project) resolveSelected(ctx context.Context, all []*selected, wanted resolution) ([]*Export, error) {
	description, err := p.describe(ctx, all, wanted)
	if err != nil {
		return nil, err
	}
	exports, err := description.resolve(wanted)
	if wanted.isReview || (wanted.following != nil && wanted.following.exports) {
		for _, e := range exports {
			e.checkCursor(ctx)
		}
	}
	return exports, cmp.Or(err, ctx.Err())
}

// resolve takes described exports through their last two stages. It reaches no source.
func (d *Description) resolve(wanted resolution) ([]*Export, error) {
	exports, layouts, err := d.decide(wanted)
	if err != nil {
		return nil, err
	}
	var results []*profile.Result
	for _, r := range layouts {
		if r != nil {
			results = append(results, r.result)
		}
	}
	profile.WarnShadowed(results...) // which adds to their findings
	for i, r := range layouts {
		if r == nil {
			continue
		}
		x, found, err := d.project.plan(r, d.described[r.selected], wanted.targets)
		if err != nil {
			return nil, err
		}
		if !wanted.ignoresKey && wanted.use != Offline {
			d.project.checkRedactKey(r, &found)
		}
		for _, plan := range x.plans {
			if wanted.isReview {
				found.add(plan.CheckLoad()...)
			}
		}
		exports[i].complete(x, slices.Concat(r.result.Findings, found))
		d.project.placeInherited(r.selected, exports[i].Findings)
	}
	d.project.checkTargetTables(exports)
	return exports, nil
}

// decide returns each export as far as it is known so far, and its layout or nil.
func (d *Description) decide(wanted resolution) (exports []*Export, layouts []*resolved, err error) {
	p := d.project
	fromSettings, err := p.settings.options()
	if err != nil {
		return nil, nil, err
	}
	named := len(wanted.names) > 0
	sharing := d.newSharedOverrides(named)
	for _, s := range d.selected {
		making := decision{Project: p, selected: s, source: d.described[s], options: sharing.options(s, fromSettings)}
		r, err := making.decide(wanted)
		if err != nil && wanted.use == Published && d.hasPublished() { // those go on without the profiles
			making.findings.fail(schema.Position{}, "bad_profile", err.Error(), "")
		} else if err != nil {
			return nil, nil, err
		}
		layouts = append(layouts, r)
		exports = append(exports, &Export{
			Name: s.name, Source: s.source, From: s.entry.from(), Unlisted: s.standing == unlisted,
			Findings:  slices.Concat(s.unknownTables(), s.findings, making.findings),
			Published: s.published != nil, Changes: making.changes, Withheld: s.standing == withheld,
			Types:   export.TypeManifest{Name: s.name, TargetTable: cmp.Or(making.options.TargetTable, s.name)},
			project: p, selected: s, ruled: making.ruled,
		})
	}
	return exports, layouts, nil
}

func (d *Description) hasPublished() bool {
	return slices.ContainsFunc(d.selected, func(s *selected) bool { return s.published != nil })
}

// checkTargetTables fails the exports that would fill one table, in any of the chosen targets or in another.
func (p *Project) checkTargetTables(exports []*Export) {
	fallbacks := []string{""}
	for _, target := range p.targets.chosen {
		fallbacks = append(fallbacks, p.targets.settings[target.Name].Schema.Value)
	}
	for _, fallback := range fallbacks {
		var claims []claim
		for _, e := range exports {
			if e.planned != nil && !e.Failed() {
				name := qualify(cmp.Or(p.settings.Schema, e.Types.TargetSchema, fallback), e.Types.TargetTable)
				fail := func(f schema.Finding) { e.Findings = append(e.Findings, f) }
				claims = append(claims, claim{name: name, entry: e.selected.entry, fail: fail})
			}
		}
		checkCollisions(claims, "target table", "set target_table for one of them")
	}
}

func qualify(schemaName, table string) string {
	if schemaName == "" {
		return table
	}
	return schemaName + "." + table
}

// Infer resolves files and globs as one export, under the settings' profiles alone, for some targets.
func (p *Project) Infer(ctx context.Context, locations []string, targets ...*dialect.Dialect) (*Export, error) {
	if err := p.prepare(); err != nil {
		return nil, err
	}
	s := &selected{name: "inferred", entry: &entry{}}
	for _, location := range locations {
		paths, err := p.findFiles(ctx, location)
		if err != nil {
			return nil, err
		}
		s.paths = append(s.paths, paths...)
	}
	description, err := p.describe(ctx, []*selected{s}, resolution{use: Fresh})
	if err != nil {
		return nil, err
	}
	bare := *p
	bare.file.DefaultProfiles, bare.file.RequiredProfiles = nil, nil
	description.project = &bare
	exports, err := description.resolve(resolution{use: Fresh, targets: targets, ignoresKey: true})
	if err != nil {
		return nil, err
	}
	return exports[0], nil
}

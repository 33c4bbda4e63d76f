package project

import (
	"context"
	"slices"

	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/suggest"
)

// CoverageOptions are the settings of Coverage.
type CoverageOptions struct {
	// Names chooses some of the exports.
	Names []string
	// Ignore has the names, or patterns over the names, of profiles to leave out.
	Ignore []string
}

// Coverage says which columns today's rules match, whether or not the exports are published. If a source or a rule
// cannot be used, it returns what the others give, and an error that matches ErrFindings.
func (p *Project) Coverage(ctx context.Context, options CoverageOptions) (*profile.Coverage, error) {
	if err := p.prepare(); err != nil {
		return nil, err
	}
	ignored, err := pattern.Compile(options.Ignore...)
	if err != nil {
		return nil, usagef("--ignore: %w", err)
	}
	exports, err := p.resolveFor(ctx, resolution{use: Fresh, names: options.Names, ignoresKey: true})
	if err != nil {
		return nil, err
	}
	coverage := coverageOf(exports, ignored.Match)
	known := p.rules.profiles.Names()
	for _, name := range options.Ignore {
		isAttached := slices.ContainsFunc(coverage.Ignored, func(ignored string) bool { return matches(name, ignored) })
		if !isAttached && !matchesAny([]string{name}, known) {
			return nil, usagef("--ignore: there is no profile %q: %s", name, suggest.Hint(name, known))
		}
	}
	// What is wrong with one column is for check to say.
	for _, e := range exports {
		e.Findings = keep(e.Findings, func(f schema.Finding) bool { return isError(f) && f.Column == "" })
	}
	p.onEvent(Resolved{Exports: exports})
	return coverage, firstError(exports...)
}

// CoverageOf is Coverage for exports that are resolved already. It leaves out the profiles of the given names.
func CoverageOf(exports []*Export, ignore ...string) *profile.Coverage {
	return coverageOf(exports, func(name string) bool { return slices.Contains(ignore, name) })
}

func coverageOf(exports []*Export, ignored func(profile string) bool) *profile.Coverage {
	coverage := profile.NewCoverage(ignored)
	for _, e := range exports {
		if e.ruled != nil {
			coverage.Add(e.Name, e.ruled)
		}
	}
	return coverage
}

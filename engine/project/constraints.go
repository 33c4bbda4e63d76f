package project

import (
	"context"
	"slices"

	"github.com/typejig/typejig/engine/dialect"
)

// Constraint is what belongs after the load of an export: SQL, or what does not reach the target, or both.
type Constraint struct {
	// Name is the export's.
	Name string
	dialect.Constraint
}

// Constraints is Resolve for the Offline use, and also renders the constraints of the exports that have no error,
// for each target by name. It reaches the source of a published export only if the catalog does not have them.
func (p *Project) Constraints(ctx context.Context, names ...string) ([]*Export, map[string][]Constraint, error) {
	targets, err := p.Targets()
	if err != nil {
		return nil, nil, err
	}
	exports, err := p.resolveWithConstraints(ctx, resolution{names: names, targets: targets})
	if err != nil {
		return nil, nil, err
	}
	var others []*Export
	byTarget := map[string][]Constraint{}
	for i, target := range targets {
		wanted := linkables(exports, i)
		if others == nil && len(names) > 0 && newLinker(wanted).lacksParent(wanted) {
			if others, err = p.resolveWithConstraints(ctx, resolution{targets: targets}); err != nil {
				return nil, nil, err
			}
			others = slices.DeleteFunc(others, func(e *Export) bool {
				return slices.ContainsFunc(exports, func(named *Export) bool { return named.Name == e.Name })
			})
		}
		links := newLinker(slices.Concat(wanted, linkables(others, i)))
		if byTarget[target.Name], err = constrain(target, wanted, links.constrained); err != nil {
			return nil, nil, err
		}
	}
	return exports, byTarget, nil
}

func (p *Project) resolveWithConstraints(ctx context.Context, wanted resolution) ([]*Export, error) {
	wanted.use, wanted.ignoresKey = Offline, true
	exports, err := p.resolveFor(ctx, wanted)
	lacksThem := func(e *Export) bool {
		return e.Published && e.selected.relation.Name != "" && e.Layout.Constraints == nil
	}
	if err != nil || !slices.ContainsFunc(exports, lacksThem) {
		return exports, err
	}
	wanted.use = Published
	return p.resolveFor(ctx, wanted)
}

// linkables returns the exports that have no error, with their plans for the target at a place.
func linkables(exports []*Export, target int) (all []*linkable) {
	for _, e := range exports {
		if e.Failed() || target >= len(e.Plans) {
			continue
		}
		t := &linkable{name: e.Name, layout: e.Layout, plan: e.Plans[target], isPartial: e.planned.input.Where != ""}
		if r := e.selected.relation; r.Name != "" {
			t.source = sourceTable{source: e.From, schema: r.Schema, name: r.Name}
		}
		all = append(all, t)
	}
	return all
}

func constrain(
	target *dialect.Dialect, exports []*linkable, constrained func(*linkable) dialect.Constrained,
) (all []Constraint, err error) {
	tables := make([]dialect.Constrained, len(exports))
	for i, t := range exports {
		tables[i] = constrained(t)
	}
	rendered, err := target.Constrain(tables)
	for _, c := range rendered {
		all = append(all, Constraint{Name: exports[c.Table].name, Constraint: c})
	}
	return all, err
}

package profile

import (
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

// applyRules takes a column through the profiles, in order.
func (c *column) applyRules() { c.applyRulesAround(nil, 0) }

// applyRulesAround is applyRules for a member, to which its parent may pass a type down. That outranks all rules but
// those which see it: the effective ones of the profiles from a place on.
func (c *column) applyRulesAround(inherited *layer, place int) {
	if fed := c.fed[c.path]; fed != nil { // the feed's profiles have had their say
		c.applyFeed(fed, inherited)
		return
	}
	steps := make([]Step, len(c.attached))
	seesInherited := func(i int) bool { return inherited != nil && i >= place && c.attached[i].matchesEffective }
	for i := range steps {
		if !seesInherited(i) {
			steps[i] = c.step(i, inherited)
		}
	}
	if inherited != nil {
		c.apply(inherited)
	}
	for i := range steps {
		if seesInherited(i) {
			steps[i] = c.step(i, nil)
		}
	}
	c.trace.Steps = append(c.trace.Steps, slices.DeleteFunc(steps, func(s Step) bool { return s.Profile == "" })...)
}

// placeOfProfile returns the place after the profile that a layer is a rule of. Any other layer comes after them all.
func (r *resolver) placeOfProfile(l *layer) int {
	for i, profile := range slices.Backward(r.attached) {
		if l != nil && slices.ContainsFunc(profile.rules, func(r *rule) bool { return r.layer == l }) {
			return i + 1
		}
	}
	return len(r.attached)
}

// step applies the first matching rule of the profile at a place. It is empty if that profile cannot see the column.
func (c *column) step(place int, inherited *layer) Step {
	profile := c.attached[place]
	if (c.isElement() || c.added != nil) && !profile.matchesEffective {
		return Step{}
	}
	step := Step{Profile: profile.Name, Required: profile.required, Outcome: NoMatch, Reason: profile.outside}
	if profile.outside != "" {
		step.Outcome = OutOfScope
		return step
	}
	seen, later := c.candidate, []*layer{inherited, c.overrides[c.path]}
	if profile.matchesEffective && len(profile.rules) > 0 {
		if seen = c.foresee(later); seen == nil {
			return step
		}
	}
	matched := c.matchingRules(place, seen)
	if len(matched) == 0 {
		return step
	}
	winner := matched[0]
	if profile.matchesEffective {
		c.applyEffective(winner.layer, seen, later)
	} else {
		c.apply(winner.layer)
	}
	step.Outcome = Matched
	step.Winner = winner.layer.decision()
	for _, r := range matched {
		c.hits = append(c.hits, hit{rule: r, column: c.path, seen: c.seenBy(r, seen), winner: winner})
		if r != winner {
			step.Shadowed = append(step.Shadowed, r.layer.decision())
		}
	}
	return step
}

// matchingRules also notes the rules that would hide the column.
func (c *column) matchingRules(place int, seen *candidate) (matched []*rule) {
	profile := c.attached[place]
	for i, r := range profile.rules {
		matches, err := r.matcher.matches(seen)
		if err != nil {
			c.report(r.at.Under("match", "when"), c.path).fail("bad_expression", err.Error(), "")
		}
		if !matches {
			matches = c.seenBy(r, seen) != seen
		}
		if !matches || (len(r.matcher.Exceeds) > 0 && !c.exceeds(place, i)) {
			continue
		}
		matched = append(matched, r)
		if r.layer.hides() {
			c.hiders = append(c.hiders, hider{layer: r.layer, required: profile.required})
		}
	}
	return matched
}

// seenBy returns the column as it is seen or, if only that makes a rule hide it, under an earlier name.
func (c *column) seenBy(r *rule, seen *candidate) *candidate {
	wasRenamed := seen.Name != c.candidate.Name
	if (len(c.origins) == 0 && !wasRenamed) || !r.layer.hides() {
		return seen
	}
	unrenamed := *seen
	unrenamed.setName(c.candidate.Name, c.path)
	for _, candidate := range append([]*candidate{seen, &unrenamed}, c.origins...) {
		if matches, _ := r.matcher.matches(candidate); matches { // the column itself has shown any fault
			return candidate
		}
	}
	return seen
}

// foresee returns the column as it would be with only the later layers to come, or nil if it would be dropped.
func (c *column) foresee(later []*layer) *candidate {
	future := *c
	for _, l := range later {
		if l != nil {
			future.merged = future.clone()
			future.apply(l)
		}
	}
	if isTrue(future.Drop) {
		return nil
	}
	m := future.outline()
	m.Type = c.withSourceMembers(m.Type)
	if isBareList := m.Type.Kind == schema.List && m.Type.Elem == nil; !isBareList {
		m.Fidelity = future.fidelity(m)
	}
	return c.candidateOf(m)
}

// applyEffective lays a rule over the column that it has seen. If a later layer decides the type, the rule's own
// is left out: passing through it would lose the settings that the later one reads by.
func (c *column) applyEffective(l *layer, seen *candidate, later []*layer) {
	decidesType := func(l *layer) bool {
		return l != nil && (l.target.Type != nil || l.target.Precision != nil || l.target.Scale != nil)
	}
	if l.target.Type != nil && slices.ContainsFunc(later, decidesType) {
		untyped := *l
		untyped.target.Type, untyped.target.Length, untyped.target.Precision, untyped.target.Scale = nil, nil, nil, nil
		l = &untyped
	}
	c.apply(l)
	if l.target.Rename != nil {
		c.renamed = &seen.facts
	}
}

package profile

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
)

// column is one source column or nested member while it is being resolved.
type column struct {
	*resolver
	*merged
	source     schema.Column
	path       string
	primaryKey bool
	candidate  *candidate
	origins    []*candidate
	trace      Trace
	// drops are the rules that would drop the column, whether or not they won.
	drops []drop
}

func (r *resolver) newColumn(source schema.Column, path string, primaryKey bool) *column {
	return &column{
		resolver:   r,
		merged:     newMerged(source.Type),
		source:     source,
		path:       path,
		primaryKey: primaryKey,
		candidate:  newCandidate(&r.Table, source, path, primaryKey),
		origins:    origins(&r.Table, source),
		trace:      Trace{Path: path, Source: source},
	}
}

func (c *column) applyRules() {
	if l := c.fed[c.path]; l != nil { // the feed's profiles have had their say
		c.apply(l)
		c.trace.Steps = []Step{{Profile: l.label, Outcome: Matched, Winner: l.decision()}}
		return
	}
	for _, profile := range c.attached {
		step := Step{Profile: profile.Name, Required: profile.required, Outcome: NoMatch, Reason: profile.outside}
		if profile.outside != "" {
			step.Outcome = OutOfScope
		} else if matched := c.matchingRules(profile); len(matched) > 0 {
			c.apply(matched[0])
			c.usage.record(matched[0], matched[1:], c.path)
			step.Outcome = Matched
			step.Winner = matched[0].decision()
			for _, loser := range matched[1:] {
				step.Shadowed = append(step.Shadowed, loser.decision())
			}
		}
		c.trace.Steps = append(c.trace.Steps, step)
	}
}

func (c *column) matchingRules(profile attachment) (matched []*layer) {
	for _, r := range profile.rules {
		matches, err := r.matcher.matches(c.candidate)
		if err != nil {
			c.report(r.layer.at, c.path).fail("bad_expression", err.Error(), "")
		}
		for i := 0; !matches && i < len(c.origins) && isTrue(r.layer.target.Drop); i++ {
			matches, _ = r.matcher.matches(c.origins[i]) // the column itself has shown any fault
		}
		if !matches {
			continue
		}
		matched = append(matched, r.layer)
		if isTrue(r.layer.target.Drop) {
			c.drops = append(c.drops, drop{layer: r.layer, required: profile.required})
		}
	}
	return matched
}

// finish applies the override, and returns the mapping unless the column is dropped.
func (c *column) finish() (mapping schema.Mapping, kept bool) {
	c.paths[c.path] = true
	if override := c.overrides[c.path]; override != nil {
		c.apply(override)
		c.trace.Override = override.decision()
	}
	place := len(c.Traces) // a column is listed before its members
	c.Traces = append(c.Traces, Trace{})
	c.forgetUnused()
	if !isTrue(c.Drop) {
		mapping, kept = c.mapping()
	}
	c.checkDrops(kept)
	if kept {
		c.trace.Mapping = &mapping
	}
	c.trace.DecidedBy = c.decidedBy()
	c.trace.by = c.by
	c.Traces[place] = c.trace
	return mapping, kept
}

// forgetUnused drops the attributes that mean nothing for the final type. A
// rule may be broad, but an override that does nothing is a mistake.
func (c *column) forgetUnused() {
	forgotten := c.forgetUnsuited(c.typ.Kind)
	for _, a := range attributes {
		if l := forgotten[a.key]; l != nil && l.label == overrideLabel {
			c.warn(l, "unused_setting", a.doesNothingFor(c.typ.Kind), "set type as well, or remove it")
		}
	}
}

func (c *column) mapping() (m schema.Mapping, kept bool) {
	m = schema.Mapping{
		Source:    c.source,
		Name:      c.name(),
		Type:      c.effectiveType(),
		Nullable:  c.source.Nullable,
		Comment:   c.source.Comment,
		SQLType:   c.Overrides[c.path].SQLType,
		DecidedBy: c.decidedBy(),
	}
	assign(&m.Comment, c.Comment)
	m.Conversion = c.conversion(inheritedSpelling(c.source, m.Type.Kind))
	if m.Type.Kind.IsNested() {
		m.Type, m.Members = c.members(m.Type)
		if len(m.Members) == 0 && m.Type.Kind == c.source.Type.Kind {
			return m, false // nothing is left in it
		}
	} else {
		c.checkHiddenDrops()
	}
	m.Nullable = c.nullable(m.Conversion)
	if err := m.Type.Validate(); err != nil {
		c.fail(c.decider("type", "precision", "scale"), typeErrorCode(err), err.Error(), "")
		return schema.Unchanged(c.source), true
	}
	m.Fidelity = c.fidelity(m)
	c.check(m)
	return m, true
}

func (c *column) name() string {
	l := c.by["rename"]
	if l == nil || c.source.Name == "[]" || slices.Contains(c.costlyRenames, l) {
		return c.source.Name
	}
	name, err := l.rename.Render("rename", c.candidate.facts)
	if sandbox.PassedLimit(err) {
		c.costlyRenames = append(c.costlyRenames, l)
	}
	switch {
	case err != nil:
		c.fail(l, "bad_template", "rename: "+err.Error(), "")
	case strings.TrimSpace(name) == "":
		c.fail(l, "bad_template", "rename gives an empty name", "give the column a name of its own in an override")
	default:
		return name
	}
	return c.source.Name
}

// inheritedSpelling keeps what inference learnt about a file's text, as far as it suits the new type.
func inheritedSpelling(source schema.Column, to schema.Kind) schema.Conversion {
	spelling, from := source.Spelling, source.Type.Kind
	if to.HasLength() && !from.HasLength() {
		return schema.Conversion{} // the original text
	}
	if from.IsTemporal() != to.IsTemporal() {
		spelling.Mask = ""
	}
	return spelling
}

func (c *column) nullable(settings schema.Conversion) bool {
	switch {
	case c.path != c.source.Name:
		return true // nested values always are
	case c.primaryKey:
		return false
	case settings.OnMisfit == schema.SetNull:
		return true
	case c.Nullable != nil:
		return *c.Nullable
	}
	// A null value is text, or the text of what the driver could not decode.
	canBeNull := convert.IsText(c.source) || c.source.Type.Kind.IsTemporal() || c.source.Type.Kind == schema.Decimal
	return c.source.Nullable || (canBeNull && len(settings.NullValues) > 0)
}

func (c *column) fidelity(m schema.Mapping) schema.Fidelity {
	source, fidelity := c.source, m.Type.Fidelity()
	retyped := source.Type.Kind != m.Type.Kind
	switch {
	case source.Fidelity == schema.Unsupported && c.Type != nil:
		fidelity = fidelity.Worst(schema.LogicalString)
	case source.Fidelity == schema.Lossy, !retyped && !m.Type.Kind.IsNested(), source.Fidelity == schema.Unsupported:
		fidelity = fidelity.Worst(source.Fidelity)
	case m.Type.Kind == schema.String && source.Form != schema.TextForm && !source.Type.Kind.IsText():
		fidelity = schema.LogicalString
	}
	for _, member := range m.Members {
		fidelity = fidelity.Worst(member.Fidelity)
	}
	if m.Conversion.OnMisfit.Alters() {
		return fidelity.Worst(schema.Lossy)
	}
	return fidelity
}

func (c *column) fail(culprit *layer, code, message, fix string) {
	c.report(positionOf(culprit), c.path).fail(code, message, fix)
}

func (c *column) warn(culprit *layer, code, message, fix string) {
	if !c.accepts(code, culprit) && (culprit == nil || !slices.Contains(culprit.target.Accept, code)) {
		c.report(positionOf(culprit), c.path).add(schema.Warning, code, message, fix)
	}
}

func positionOf(l *layer) schema.Position {
	if l == nil {
		return schema.Position{}
	}
	return l.at
}

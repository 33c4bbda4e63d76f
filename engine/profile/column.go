package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
)

// column is one source column, nested member or added column while it is being resolved.
type column struct {
	*resolver
	*merged
	source     schema.Column
	path       string
	primaryKey bool
	// added is nil for a column that the source has.
	added *schema.Addition
	// own is what the export says of this column alone.
	own Override
	// candidate is the source column, as rules see it.
	candidate *candidate
	origins   []*candidate
	trace     Trace
	// hiders are the rules that would drop or redact the column, whether or not they won.
	hiders []hider
}

func (r *resolver) newColumn(source schema.Column, path string, depth int) *column {
	c := &column{
		resolver:   r,
		merged:     newMerged(source.Type),
		source:     source,
		path:       path,
		primaryKey: depth == 0 && slices.Contains(r.key, source.Name),
		own:        r.Overrides[path],
		origins:    origins(&r.Table, source),
		trace:      Trace{Path: path, Source: source},
	}
	c.candidate = newCandidate(&r.Table, source, path)
	c.candidate.PrimaryKey, c.candidate.Depth = c.primaryKey, depth
	return c
}

func (c *column) isElement() bool { return c.candidate.Depth > 0 && c.source.Name == "[]" }

// finish applies the override, and returns the column's trace. That has no mapping if the column is dropped.
func (c *column) finish() Trace {
	if override := c.overrides[c.path]; override != nil {
		c.apply(override)
		c.trace.Override = override.decision()
	}
	place := len(c.Traces) // a column is listed before its members
	c.Traces = append(c.Traces, Trace{})
	c.forgetUnused()
	if !isTrue(c.Drop) {
		c.trace.Mapping = c.mapping()
	}
	c.checkHiders()
	c.checkRequirements()
	c.trace.DecidedBy = c.decidedBy()
	c.trace.by = c.by
	c.trace.isForRules = c.added == nil && !c.isElement() && c.fed[c.path] == nil
	c.Traces[place] = c.trace
	return c.trace
}

// forgetUnused drops the attributes that mean nothing for the final type. A
// rule may be broad, but an override that does nothing is a mistake.
func (c *column) forgetUnused() {
	kept := c.Target
	forgotten := c.forgetUnsuited(c.typ.Kind)
	for _, a := range attributes {
		switch l := forgotten[a.key]; {
		case l == nil:
		case a.isTruth() && c.isBoolAsText():
			a.copy(&c.Target, &kept)
			c.by[a.key] = l
		case l.label == overrideLabel:
			c.warn(l.blame(a.key), "unused_setting", a.doesNothingFor(c.typ.Kind), "set type as well, or remove it")
		case a.isTruth() && l == c.by["type"] && c.typ.Kind.IsText():
			const fix = "match only bools, or remove it"
			c.warn(l.blame(a.key), "unused_setting", a.key+" is written only for a bool", fix)
		}
	}
}

// outline returns the column's mapping, but for its members and its fidelity.
func (c *column) outline() schema.Mapping {
	m := schema.Mapping{
		Source:  c.source,
		Name:    c.name(),
		Type:    c.effectiveType(),
		Comment: c.source.Comment,
		SQLType: c.own.SQLType,
		Tags:    c.Tags,
		Added:   c.added,
	}
	assign(&m.Comment, c.Comment)
	c.chooseConversion(&m)
	m.Nullable = c.nullable(m.Conversion)
	return m
}

// mapping returns nil for a nested column that has nothing left in it.
func (c *column) mapping() *schema.Mapping {
	m := c.outline()
	m.DecidedBy = c.decidedBy()
	if m.Type.Kind.IsNested() {
		declared := m.Type.Fields
		m.Type, m.Members = c.members(m.Type)
		if len(m.Members) == 0 && m.Type.Kind == c.source.Type.Kind {
			return nil
		}
		m.MayHoldHidden = c.MayHide && m.IsParsed()
		m.DroppedFields = c.droppedAmong(declared, m.Members)
	} else if showsSome := m.Conversion.Redact == "" || m.Conversion.KeepLast > 0; showsSome {
		c.checkHiddenFields()
	}
	if err := convert.Parsed(m).Type.Validate(); err != nil {
		c.fail(c.parsing().blame("scale", "precision", "type"), typeErrorCode(err), err.Error(), "")
		return new(schema.Unchanged(c.source))
	}
	m.Fidelity = c.fidelity(m)
	c.check(m)
	return &m
}

func (c *column) name() string {
	l := c.by["rename"]
	if l == nil || c.isElement() || slices.Contains(c.costlyRenames, l) {
		return c.source.Name
	}
	name, err := l.rename.Render("rename", cmp.Or(c.renamed, &c.candidate.facts))
	if sandbox.PassedLimit(err) {
		c.costlyRenames = append(c.costlyRenames, l)
	}
	switch {
	case err != nil:
		c.fail(l.blame("rename"), "bad_template", "rename: "+err.Error(), "")
	case strings.TrimSpace(name) == "":
		const fix = "give the column a name of its own in an override"
		c.fail(l.blame("rename"), "bad_template", "rename gives an empty name", fix)
	default:
		return name
	}
	return c.source.Name
}

func (c *column) nullable(settings schema.Conversion) bool {
	switch {
	case c.candidate.Depth > 0:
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
	case m.Conversion.Redact != "":
		fidelity = schema.Redacted
	case source.Fidelity == schema.Unsupported && c.Type != nil:
		fidelity = fidelity.Worst(schema.LogicalString)
	case source.Fidelity == schema.Lossy, !retyped && !m.Type.Kind.IsNested(), source.Fidelity == schema.Unsupported:
		fidelity = fidelity.Worst(source.Fidelity)
	case m.Conversion.Via != nil,
		m.Type.Kind == schema.String && source.Form != schema.TextForm && !source.Type.Kind.IsText():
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

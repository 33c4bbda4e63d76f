package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// hider is a rule that would drop or redact a column, whether or not it won.
type hider struct {
	*layer
	required bool
}

func (l *layer) hides() bool { return isTrue(l.target.Drop) || l.target.redaction() != "" }

// key is the attribute by which it hides: drop or redact.
func (h hider) key() string {
	if isTrue(h.target.Drop) {
		return "drop"
	}
	return "redact"
}

func (h hider) cause() cause { return h.blame(h.key()) }

func (p *Profile) hasHiders() bool {
	return slices.ContainsFunc(p.rules, func(r *rule) bool { return r.layer.hides() })
}

func (a attachment) mayHide() bool { return a.outside == "" && a.hasHiders() }

// origins are the keys that a flattened or renumbered column came from. Only rules that hide see them.
func origins(table *schema.Table, c schema.Column) (candidates []*candidate) {
	for i, key := range c.Origin {
		origin := schema.Column{Name: key, Type: schema.Type{Kind: schema.Struct}, Nullable: true}
		if i == len(c.Origin)-1 {
			origin.Type, origin.Native = c.Type, c.Native
		}
		candidates = append(candidates, newCandidate(table, origin, strings.Join(c.Origin[:i+1], ".")))
	}
	return candidates
}

func (c *column) hasReason() bool { return strings.TrimSpace(c.own.Reason) != "" }

// checkHiders reports the rules that would have hidden more of the column than is hidden.
func (c *column) checkHiders() {
	switch kept := c.trace.Mapping != nil; {
	case !kept && c.primaryKey:
		c.warn(c.blame("drop"), "key_dropped", "a primary key column is dropped, so the table has no key",
			"keep it with drop: false, or add accept: [key_dropped]")
		return
	case !kept:
		return
	case c.primaryKey && c.redaction() == schema.Cover:
		c.warn(c.blame("redact"), "key_dropped", "a primary key column is covered, so the table has no key",
			"keep it with redact: hash, or add accept: [key_dropped]")
	}
	for _, h := range c.hiders {
		if h.key() == "drop" {
			c.reportLoss(h, c.by["drop"], "keeps it")
		}
		if h.target.redaction() != "" {
			c.checkRedaction(h)
		}
	}
}

func (c *column) checkRedaction(h hider) {
	winner := c.decider("redact", "keep_last")
	isAsAsked := c.redaction() == h.target.redaction() && c.keptCharacters() <= h.target.keptCharacters()
	switch {
	case c.redaction() == "" && h.required && c.fed[c.path] != nil && winner == nil:
		message := h.label + " redacts the column, but its feed does not"
		c.fail(h.cause(), "required_redact", message, "publish the feed again")
	case c.redaction() == "":
		c.reportLoss(h, winner, "shows it")
	case !isAsAsked && h.required && winner.label == overrideLabel:
		c.reportLoss(h, winner, "changes how")
	}
}

// reportLoss reports a rule that has not had its way because of what winner does. That may be nil.
func (c *column) reportLoss(h hider, winner *layer, deed string) {
	message := fmt.Sprintf("%s %ss the column, but lost to an earlier rule of its profile", h.label, h.key())
	if winner != nil {
		message = fmt.Sprintf("%s %ss the column, but %s %s", h.label, h.key(), winner.label, deed)
	}
	lost := h.key() + "_lost"
	switch byOverride := winner != nil && winner.label == overrideLabel; {
	case byOverride && c.hasReason():
	case byOverride && h.required:
		const fix = "the profile is required: give the override a reason"
		c.fail(winner.blame(h.key(), "keep_last"), "required_"+h.key(), message, fix)
	case byOverride:
		c.warn(h.cause(), lost, message, "give the override a reason")
	default:
		const fix = "put that rule first in its profile and the profile last, or add accept: [%s]"
		c.warn(h.cause(), lost, message, fmt.Sprintf(fix, lost))
	}
}

// checkHiddenFields finds the fields that a rule would hide, but that leave all
// the same inside a column kept as JSON or text.
func (c *column) checkHiddenFields() {
	if c.source.Form != schema.JSONForm || len(c.source.Keys) == 0 {
		c.checkFieldsOf(c.source, c.path)
	}
	for _, key := range c.source.Keys {
		field := schema.Column{Name: key.Name, Type: schema.Type{Kind: key.Kind}, Nullable: true}
		c.checkField(field, c.path+key.Path)
	}
}

func (c *column) checkFieldsOf(parent schema.Column, parentPath string) {
	for _, member := range parent.Members() {
		path := schema.MemberPath(parentPath, member.Name)
		c.checkFieldsOf(member, path)
		if parent.Type.Kind == schema.Struct {
			c.checkField(member, path)
		}
	}
}

func (c *column) checkField(source schema.Column, path string) {
	field := c.newColumn(source, path, c.candidate.Depth+1)
	for place, profile := range c.attached {
		if !profile.mayHide() {
			continue
		}
		for _, r := range field.matchingRules(place, field.candidate) {
			if r.layer.hides() {
				c.hits = append(c.hits, hit{rule: r, column: path, seen: field.candidate})
			}
		}
	}
	if c.hasReason() {
		return
	}
	if override := c.overrides[path]; override != nil && override.hides() {
		field.hiders = append(field.hiders, hider{layer: override})
	}
	for _, h := range field.hiders {
		message := fmt.Sprintf("%s %ss %q, but it stays inside the %s", h.label, h.key(), path, c.typ.Kind)
		fix := h.key() + " the column, or give it a type with the fields to keep, or give its override a reason"
		if h.required {
			c.fail(cmp.Or(c.blame("type"), h.cause()), "required_"+h.key(), message, "the profile is required: "+fix)
		} else {
			c.warn(h.cause(), h.key()+"_lost", message, fix)
		}
	}
}

// checkAliases warns that a query can give a column a name which a required profile does not know.
func (r *resolver) checkAliases(query subject) {
	if !r.Entry.IsQuery {
		return
	}
	query.readsAnyTable = true
	required, _ := attach(r.Required, true, query)
	var hider string
	if i := slices.IndexFunc(required, attachment.mayHide); i >= 0 {
		hider = "the required profile " + required[i].Name
	} else if r.Feed.redacts() {
		hider = "the feed " + r.Feed.Name
	} else {
		return
	}
	message := hider + " drops or redacts, and sees only the names that the query gives: " +
		"an alias or an expression escapes it"
	r.report(r.Entry.place(), "").add(schema.Warning, "query_aliases", message,
		"review the query's columns, and give the entry accept: [query_aliases]")
}

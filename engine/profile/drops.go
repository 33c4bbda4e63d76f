package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// drop is a rule that would drop a column, whether or not it won.
type drop struct {
	*layer
	required bool
}

func (a attachment) mayHide() bool {
	return a.outside == "" && slices.ContainsFunc(a.rules, func(r *rule) bool { return isTrue(r.layer.target.Drop) })
}

// origins are the keys that a flattened or renumbered column came from. Only rules that drop see them.
func origins(table *schema.Table, c schema.Column) (candidates []*candidate) {
	for i, key := range c.Origin {
		origin := schema.Column{Name: key, Type: schema.Type{Kind: schema.Struct}, Nullable: true}
		if i == len(c.Origin)-1 {
			origin.Type, origin.Native = c.Type, c.Native
		}
		candidates = append(candidates, newCandidate(table, origin, strings.Join(c.Origin[:i+1], "."), false))
	}
	return candidates
}

func (c *column) checkDrops(kept bool) {
	if !kept {
		if c.primaryKey {
			c.warn(c.by["drop"], "key_dropped", "a primary key column is dropped, so the table has no key",
				"keep it with drop: false, or add accept: [key_dropped]")
		}
		return
	}
	for _, d := range c.drops {
		winner := c.by["drop"]
		message := fmt.Sprintf("%s drops the column, but lost to an earlier rule of its profile", d.label)
		if winner != nil {
			message = fmt.Sprintf("%s drops the column, but %s keeps it", d.label, winner.label)
		}
		c.dropLost(d, winner, message)
	}
}

// dropLost reports a drop that did not happen because of winner, which may be nil.
func (c *column) dropLost(d drop, winner *layer, message string) {
	byOverride := winner != nil && winner.label == overrideLabel
	switch {
	case byOverride && strings.TrimSpace(c.Overrides[c.path].Reason) != "":
	case byOverride && d.required:
		c.fail(winner, "required_drop", message, "the profile is required: give the override a reason")
	case byOverride:
		c.warn(d.layer, "drop_lost", message, "give the override a reason")
	default:
		const fix = "put the dropping rule first in its profile and that profile last, or add accept: [drop_lost]"
		c.warn(d.layer, "drop_lost", message, fix)
	}
}

// checkHiddenDrops finds the fields that a rule would drop, but that leave all
// the same inside a column kept as JSON or text.
func (c *column) checkHiddenDrops() {
	if strings.TrimSpace(c.Overrides[c.path].Reason) != "" {
		return
	}
	if c.source.Form != schema.JSONForm || len(c.source.Keys) == 0 {
		c.checkHiddenFields(c.source, c.path)
	}
	for _, key := range c.source.Keys {
		field := schema.Column{Name: key.Name, Type: schema.Type{Kind: key.Kind}, Nullable: true}
		c.checkHiddenField(field, c.path+key.Path)
	}
}

func (c *column) checkHiddenFields(parent schema.Column, parentPath string) {
	for _, member := range parent.Members() {
		path := schema.MemberPath(parentPath, member.Name)
		c.checkHiddenFields(member, path)
		if parent.Type.Kind == schema.Struct {
			c.checkHiddenField(member, path)
		}
	}
}

func (c *column) checkHiddenField(source schema.Column, path string) {
	field := c.newColumn(source, path, false)
	for _, profile := range c.attached {
		if profile.outside == "" {
			field.matchingRules(profile)
		}
	}
	if override := c.overrides[path]; override != nil && isTrue(override.target.Drop) {
		field.drops = append(field.drops, drop{layer: override})
	}
	for _, d := range field.drops {
		message := fmt.Sprintf("%s drops %q, but it stays inside the %s", d.label, path, c.typ.Kind)
		fix := "drop the column, or give it a type with the fields to keep, or give its override a reason"
		if d.required {
			c.fail(cmp.Or(c.by["type"], d.layer), "required_drop", message, "the profile is required: "+fix)
		} else {
			c.warn(d.layer, "drop_lost", message, fix)
		}
	}
}

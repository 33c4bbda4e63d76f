package profile

import (
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

// members resolves the fields or the element of a nested column, and returns
// the type that they make. Rules match fields as they match columns; a list's
// element is reached by its type, or by an override of "name[]".
func (c *column) members(t schema.Type) (schema.Type, []schema.Mapping) {
	declared := t.Elem != nil || len(t.Fields) > 0
	if !declared && t.Kind == c.source.Type.Kind {
		t = c.source.Type
	}
	sources := c.source.Members()
	result := schema.Type{Kind: t.Kind}
	var mappings []schema.Mapping
	for i, wanted := range (schema.Column{Type: t}).Members() {
		member := c.newColumn(sourceOf(wanted, sources, i), schema.MemberPath(c.path, wanted.Name), false)
		if t.Kind == schema.Struct {
			member.applyRules()
		}
		if l := c.memberLayer(wanted.Type, t.Kind); l != nil {
			member.apply(l)
		}
		if l := c.fed[member.path]; l != nil && t.Kind == schema.List {
			member.apply(l)
		}
		mapping, kept := member.finish()
		if !kept {
			continue
		}
		mappings = append(mappings, mapping)
		if t.Kind == schema.List {
			result.Elem = &mapping.Type
		} else {
			result.Fields = append(result.Fields, schema.Field{Name: mapping.Name, Type: mapping.Type})
		}
	}
	return result, mappings
}

// sourceOf finds the source of a member. Where the source has no such member,
// its values can only be found in JSON text.
func sourceOf(wanted schema.Column, sources []schema.Column, likelyIndex int) schema.Column {
	if likelyIndex < len(sources) && sources[likelyIndex].Name == wanted.Name {
		return sources[likelyIndex]
	}
	if i := slices.IndexFunc(sources, func(s schema.Column) bool { return s.Name == wanted.Name }); i >= 0 {
		return sources[i]
	}
	return schema.MemberOfJSON(wanted.Name)
}

// memberLayer passes a declared type down to a member, and a list's conversion settings to its element.
func (c *column) memberLayer(t schema.Type, parent schema.Kind) *layer {
	decider := c.by["type"]
	if decider == nil {
		return nil
	}
	var target Target
	if parent == schema.List {
		target = c.Target
		target.Rename, target.Drop, target.Comment, target.Nullable, target.OnMisfit = nil, nil, nil, nil, nil
	}
	target.Type = new(t.String())
	target.Accept = append([]string{"unused_setting"}, decider.target.Accept...)
	var ignored []schema.Finding // the decider's own check has reported them
	return compileLayer(decider.label, target, &faults{at: decider.at, findings: &ignored})
}

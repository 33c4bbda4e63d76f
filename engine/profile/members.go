package profile

import (
	"cmp"
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

// members resolves the fields or the element of a nested column, and returns
// the type that they make. Rules match fields as they match columns; a list's
// element is reached by its type, by an override of "name[]", and under match_on: effective.
func (c *column) members(t schema.Type) (schema.Type, []schema.Mapping) {
	t = c.withSourceMembers(t)
	sources := c.source.Members()
	var traces []Trace
	for i, wanted := range (schema.Column{Type: t}).Members() {
		path := schema.MemberPath(c.path, wanted.Name)
		c.paths[path] = true
		member := c.newColumn(sourceOf(wanted, sources, i), path, c.candidate.Depth+1)
		member.applyRulesAround(c.memberLayer(wanted.Type, t.Kind), c.placeOfProfile(c.by["type"]))
		traces = append(traces, member.finish())
	}
	mappings := distinctMappings(traces)
	result := schema.Type{Kind: t.Kind}
	for _, m := range mappings {
		if t.Kind == schema.List {
			result.Elem = &m.Type
		} else {
			result.Fields = append(result.Fields, schema.Field{Name: m.Name, Type: m.Type})
		}
	}
	return result, mappings
}

// withSourceMembers fills in a bare list or struct.
func (c *column) withSourceMembers(t schema.Type) schema.Type {
	if declared := t.Elem != nil || len(t.Fields) > 0; !declared && t.Kind.IsNested() && t.Kind == c.source.Type.Kind {
		return c.source.Type
	}
	return t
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
	if parent == schema.List {
		decider = cmp.Or(decider, c.by["case"])
	}
	if decider == nil {
		return nil
	}
	var target Target
	if parent == schema.List {
		target = c.Target
		target.Rename, target.Drop, target.Comment, target.Nullable, target.OnMisfit = nil, nil, nil, nil, nil
		target.Redact, target.KeepLast = nil, nil
	}
	if c.Type != nil {
		target.Type = new(t.String())
	}
	target.Accept = append([]string{"unused_setting"}, decider.target.Accept...)
	var ignored []schema.Finding // the decider's own check has reported them
	return compileLayer(decider.label, target, &faults{at: decider.at, findings: &ignored})
}

// droppedAmong names the fields of a declared struct that are dropped, and that the source's type does not tell of.
func (c *column) droppedAmong(declared []schema.Field, kept []schema.Mapping) (names []string) {
	if len(declared) <= len(kept) || c.Type == nil {
		return nil
	}
	isKnown := map[string]bool{}
	for _, m := range kept {
		isKnown[m.Source.Name] = true
	}
	for _, f := range c.source.Type.Fields {
		isKnown[f.Name] = true
	}
	for _, f := range declared {
		if !isKnown[f.Name] {
			names = append(names, f.Name)
		}
	}
	return names
}

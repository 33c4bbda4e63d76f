package profile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
)

// Feed is a published layout, of which a query reads some columns.
type Feed struct {
	Name   string
	Layout schema.Layout
}

// tieToFeed gives each column that the feed knows a layer that repeats its mapping there.
func (r *resolver) tieToFeed() {
	r.fed = map[string]*layer{}
	var sources map[string]bool
	if r.Feed != nil {
		sources = map[string]bool{}
		for _, c := range r.Feed.Layout.Source.Columns {
			sources[c.Name] = true
		}
	}
	for _, c := range r.Table.Columns {
		override, name := r.Overrides[c.Name], c.Name
		if override.From != "" {
			name = override.From
		}
		switch {
		case sources[name]:
			i := slices.IndexFunc(r.Feed.Layout.Columns, func(m schema.Mapping) bool { return m.Source.Name == name })
			r.fed[c.Name] = r.feedLayer(Target{Drop: new(true)})
			if i >= 0 {
				r.repeatMapping(c.Name, r.Feed.Layout.Columns[i])
			}
		case override.From != "" && r.Feed == nil:
			r.report(override.At, c.Name).fail("bad_setting",
				"from ties a column to a feed, and the export has none", "set feed, or remove from")
		case override.From != "":
			message := fmt.Sprintf("the feed %s has no source column %q", r.Feed.Name, name)
			fix := suggest.Hint(name, slices.Sorted(maps.Keys(sources)))
			r.report(override.At, c.Name).fail("unknown_column", message, fix)
		}
	}
}

// repeatMapping makes the layers that give a column, and its members, what the feed's mapping has.
func (r *resolver) repeatMapping(path string, m schema.Mapping) {
	target := attributesOf(m)
	target.Type = new(sourceShape(m).String())
	target.Rename = new(fmt.Sprintf("{{ %q }}", m.Name)) // quoted, in case the name looks like a template
	for _, a := range attributes {
		text := a.text(&target)
		isDefault := text == "" || text == "[]" || text == "false" || text == "fail"
		if !a.suits(m.Type.Kind) || (isDefault && a.key != "nullable") {
			a.copy(&target, &Target{})
		}
	}
	r.fed[path] = r.feedLayer(target)
	for _, member := range m.Members {
		r.repeatMapping(schema.MemberPath(path, member.Source.Name), member)
	}
}

// sourceShape is a mapping's type with its fields' source names, by which a declared struct finds them.
func sourceShape(m schema.Mapping) schema.Type {
	t := m.Type
	if t.Kind == schema.List {
		return schema.ListOf(sourceShape(m.Members[0]))
	}
	t.Fields = nil
	for _, member := range m.Members {
		t.Fields = append(t.Fields, schema.Field{Name: member.Source.Name, Type: sourceShape(member)})
	}
	return t
}

func (r *resolver) feedLayer(target Target) *layer {
	target.Accept = warningCodes // they were reviewed when the feed was published
	return compileLayer("feed "+r.Feed.Name, target, r.report(schema.Position{}, ""))
}

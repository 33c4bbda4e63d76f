package profile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Feed is a published layout, of which a query reads some columns.
type Feed struct {
	Name   string
	Layout schema.Layout
}

// tieToFeed gives each column that the feed knows a layer that repeats its mapping there.
func (r *resolver) tieToFeed() {
	r.fed, r.excused = map[string]*layer{}, map[string]bool{}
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
		} else if r.Feed != nil && !sources[name] {
			name = r.Feed.hiddenInAnotherCase(name)
		}
		switch {
		case sources[name]:
			i := slices.IndexFunc(r.Feed.Layout.Columns, func(m schema.Mapping) bool { return m.Source.Name == name })
			r.fed[c.Name] = r.feedLayer(Target{Drop: new(true)})
			if i >= 0 {
				r.repeatMapping(c.Name, r.Feed.Layout.Columns[i])
			}
		case override.From != "" && r.Feed == nil:
			r.report(override.place().Under("from"), c.Name).fail("bad_setting",
				"from ties a column to a feed, and the export has none", "set feed, or remove from")
		case override.From != "":
			message := fmt.Sprintf("the feed %s has no source column %q", r.Feed.Name, name)
			fix := suggest.Hint(name, slices.Sorted(maps.Keys(sources)))
			r.report(override.place().Under("from"), c.Name).fail("unknown_column", message, fix)
		}
	}
}

// hiddenInAnotherCase returns the feed's spelling of a name, if it hides that column, and otherwise the name.
func (f *Feed) hiddenInAnotherCase(name string) string {
	for _, c := range f.Layout.Source.Columns {
		isShown := func(m schema.Mapping) bool { return m.Source.Name == c.Name && !m.Hides() }
		if strings.EqualFold(c.Name, name) && !slices.ContainsFunc(f.Layout.Columns, isShown) {
			return c.Name
		}
	}
	return name
}

func (f *Feed) redacts() bool {
	isRedacted := func(m schema.Mapping) bool { return m.Conversion.Redact != "" }
	return f != nil && slices.ContainsFunc(f.Layout.Columns, isRedacted)
}

// repeatMapping makes the layers that give a column, and its members, what the feed's mapping has.
func (r *resolver) repeatMapping(path string, m schema.Mapping) {
	keys := []string{m.Conversion.KeyFingerprint, r.KeyFingerprint}
	if !slices.Contains(keys, "") && keys[0] != keys[1] {
		message := fmt.Sprintf("the key is not the one that the feed %s was published with", r.Feed.Name)
		r.report(r.Entry.place(), "").fail("redact_key", message, "restore the key, or publish the feed again")
	}
	whole := attributesOf(m)
	parsed := convert.Parsed(m)
	if parsed.Type.Kind.IsNested() {
		parsed.Type = sourceShape(m)
	}
	first := attributesOf(parsed)
	first.Rename = new(fmt.Sprintf("{{ %q }}", m.Name)) // quoted, in case the name looks like a template
	first.Case, first.Redact, first.KeepLast = whole.Case, whole.Redact, whole.KeepLast
	l := r.feedLayer(withoutDefaults(first, parsed.Type.Kind))
	if settings := m.Conversion; settings.Via != nil && (settings.Redact == "" || isRespelled(settings)) {
		asText := Target{Type: whole.Type, Case: whole.Case}
		if settings.TrueText != settings.FalseText {
			asText.TrueValues, asText.FalseValues = whole.TrueValues, whole.FalseValues
		}
		l.next = r.feedLayer(asText)
		l.next.isEffective = true
	}
	r.fed[path] = l
	r.excused[path] = m.DecidedBy["redact"] == overrideLabel || m.DecidedBy["keep_last"] == overrideLabel
	for _, member := range m.Members {
		r.repeatMapping(schema.MemberPath(path, member.Source.Name), member)
	}
}

func isRespelled(c schema.Conversion) bool { return c.Case != "" || c.TrueText != c.FalseText }

// unsetAs has the words by which attributesOf says that there is none of something.
var unsetAs = map[string]string{"case": "keep", "redact": "none", "keep_last": "0"}

// withoutDefaults leaves out what says nothing about a column of a kind.
func withoutDefaults(target Target, kind schema.Kind) Target {
	for _, a := range attributes {
		text := a.text(&target)
		isDefault := slices.Contains([]string{"", "[]", "false", "fail", unsetAs[a.key]}, text)
		if !a.suits(kind) || (isDefault && a.key != "nullable") {
			a.copy(&target, &Target{})
		}
	}
	return target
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
	return compileLayer("feed "+r.Feed.Name, target, r.report(yamlfile.Place{}, ""))
}

// applyFeed gives a column the feed's mapping. A redaction, the feed's or a required profile's, must stay.
func (c *column) applyFeed(fed, inherited *layer) {
	layers := []*layer{fed}
	switch {
	case inherited == nil || inherited.label == fed.label:
	case c.isElement():
		layers = []*layer{inherited, fed}
	default:
		layers = []*layer{fed, inherited}
	}
	for _, l := range layers {
		c.apply(l)
	}
	c.trace.Steps = []Step{{Profile: fed.label, Outcome: Matched, Winner: fed.decision()}}
	for place, profile := range c.attached {
		if profile.required && profile.mayHide() && !c.excused[c.path] {
			c.matchingRules(place, c.candidate)
		}
	}
	c.hiders = slices.DeleteFunc(c.hiders, func(h hider) bool { return h.key() == "drop" })
	if fed.target.redaction() != "" {
		c.hiders = append(c.hiders, hider{layer: fed, required: true})
	}
}

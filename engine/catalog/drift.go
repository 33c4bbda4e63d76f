package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

const republish = "review it with typejig diff, and publish again"

// Apply returns the published layout for a source as it is today, and how that source has drifted.
func (e *Entry) Apply(today schema.Table) (schema.Layout, []schema.Finding) {
	d := drift{published: e.Layout.Source, today: today}
	layout := e.Layout
	layout.Source.Schema, layout.Source.Name = today.Schema, today.Name
	layout.Source.UniqueKeys, layout.Source.EstimatedRows = today.UniqueKeys, today.EstimatedRows
	if today.Kind != d.published.Kind {
		d.add(schema.Error, "source_changed", "", fmt.Sprintf("the source was published as %s, and is now %s", d.published.Kind, today.Kind))
		return layout, d.findings
	}
	unpublished := d.byKey(today.Columns)
	mapped := map[string]int{}
	for i, m := range layout.Columns {
		mapped[m.Source.Name] = i + 1
	}
	layout.Columns = slices.Clone(layout.Columns)
	for _, was := range d.published.Columns {
		now, present := unpublished[d.key(was.Name)]
		delete(unpublished, d.key(was.Name))
		switch place := mapped[was.Name] - 1; {
		case !present && place < 0:
			d.add(schema.Warning, "source_changed", was.Name, "it has left the source; the layout drops it anyway")
		case !present:
			d.add(schema.Error, "source_changed", was.Name, "it was published as "+describeSource(was)+", and has left the source")
		case place >= 0:
			layout.Columns[place] = d.compare(layout.Columns[place], now)
		}
	}
	for _, c := range today.Columns {
		if _, isNew := unpublished[d.key(c.Name)]; isNew {
			d.addNew(c.Name)
		}
	}
	if was, now := d.published.PrimaryKey, today.PrimaryKey; !slices.Equal(was, now) {
		d.add(schema.Error, "source_changed", "", fmt.Sprintf("the primary key was published as (%s), and is now (%s)", strings.Join(was, ", "), strings.Join(now, ", ")))
	}
	if was, now := d.published.Delimiter, today.Delimiter; was != now && slices.ContainsFunc(layout.Columns, hasFraction) {
		d.add(schema.Warning, "source_changed", "", fmt.Sprintf("the delimiter was %q, and is now %q, so numbers may be written another way too", was, now))
	}
	return layout, d.findings
}

func hasFraction(m schema.Mapping) bool { return m.Type.Scale > 0 || m.Type.Kind.IsFloat() }

// SourceLike returns the published source with what the catalog does not rule: how
// the project would read it now, and the keys that today's JSON values have.
func (e *Entry) SourceLike(today schema.Table, nullValues []string) schema.Table {
	source, now := e.Layout.Source, byName(today.Columns)
	source.Columns, source.NullValues = slices.Clone(source.Columns), nullValues
	for i, c := range source.Columns {
		source.Columns[i].Keys = now[c.Name].Keys
		source.Columns[i].ReadAs = now[c.Name].ReadAs
	}
	return source
}

type drift struct {
	published, today schema.Table
	findings         []schema.Finding
}

func (d *drift) add(severity schema.Severity, code, column, message string) {
	d.findings = append(d.findings, schema.Finding{Severity: severity, Code: code, Column: column, Message: message, Fix: republish})
}

func (d *drift) addNew(path string) {
	d.add(schema.Warning, "new_column", path, "it is new in the source, and stays out until it is published")
}

// key folds the names that a reader matches ignoring case.
func (d *drift) key(name string) string {
	if d.today.IgnoresCase {
		return strings.ToLower(name)
	}
	return name
}

func (d *drift) byKey(columns []schema.Column) map[string]schema.Column {
	keyed := make(map[string]schema.Column, len(columns))
	for _, c := range columns {
		keyed[d.key(c.Name)] = c
	}
	return keyed
}

// compare lets text be read by its published type, whatever inference would make of it today.
func (d *drift) compare(m schema.Mapping, now schema.Column) schema.Mapping {
	was := m.Source
	// The catalog does not keep what the driver knows of a native type.
	m.Source.ReadAs = now.ReadAs
	m.Source.NumberText = now.NumberText
	if m.Type.Kind.IsNested() {
		m = d.skipNewFields(m, now.Type, was.Name)
	}
	if was.Form != schema.TypedForm {
		d.refuseNewNesting(m, now, was.Name)
		return m
	}
	if spell(m.Source.Type) != spell(now.Type) || (d.today.Kind.IsDatabase() && was.Native != now.Native) {
		d.add(schema.Error, "source_changed", was.Name, fmt.Sprintf("it was published as %s, and is now %s", describeSource(was), describeSource(now)))
	} else if now.Nullable && !was.Nullable && !m.Nullable {
		d.add(schema.Warning, "source_changed", was.Name, "it is now nullable in the source, and a NULL will fail the export")
	}
	return m
}

// refuseNewNesting keeps objects and arrays from leaving as the text of what was published as a JSON string.
func (d *drift) refuseNewNesting(m schema.Mapping, now schema.Column, path string) {
	wasNested := slices.Contains([]string{"object", "array", "mixed"}, m.Source.Native) // under infer: false
	if m.Type.Kind == schema.String && m.Source.Type.Kind == schema.String && !wasNested && (now.Type.Kind.IsNested() || len(now.Keys) > 0) {
		d.add(schema.Error, "source_changed", path, "it was published as a string, and now holds objects or arrays")
	}
	members := byName(now.Members())
	for _, member := range m.Members {
		d.refuseNewNesting(member, members[member.Source.Name], schema.MemberPath(path, member.Source.Name))
	}
}

// skipNewFields adds today's new fields to the mapping's source, where a field with no mapping counts as dropped.
func (d *drift) skipNewFields(m schema.Mapping, today schema.Type, path string) schema.Mapping {
	t := &m.Source.Type
	if t.Kind != today.Kind || !t.Kind.IsNested() || !m.Type.Kind.IsNested() {
		return m
	}
	m.Members, t.Fields = slices.Clone(m.Members), slices.Clone(t.Fields)
	for _, now := range (schema.Column{Type: today}).Members() {
		field := slices.IndexFunc(t.Fields, func(f schema.Field) bool { return f.Name == now.Name })
		member := slices.IndexFunc(m.Members, func(member schema.Mapping) bool { return member.Source.Name == now.Name })
		if member >= 0 {
			m.Members[member] = d.skipNewFields(m.Members[member], now.Type, schema.MemberPath(path, now.Name))
		}
		switch {
		case t.Kind == schema.List && member >= 0:
			t.Elem = &m.Members[member].Source.Type
		case field >= 0 && member >= 0:
			t.Fields[field].Type = m.Members[member].Source.Type
		case field < 0 && member < 0:
			t.Fields = append(t.Fields, schema.Field{Name: now.Name, Type: now.Type})
			d.addNew(schema.MemberPath(path, now.Name))
		}
	}
	return m
}

// Steady returns a feed's columns with the published type wherever that still
// serves, so that the values of one day's file do not change the layout.
func (e *Entry) Steady(today schema.Table, isEmpty func(schema.Column) bool) schema.Table {
	published := byName(e.Layout.Source.Columns)
	today.Columns = slices.Clone(today.Columns)
	for i, now := range today.Columns {
		was, known := published[now.Name]
		if !known || was.Form == schema.TypedForm || was.Form != now.Form || isEmpty(was) {
			continue
		}
		ambiguous := now.Advice != nil && strings.HasPrefix(now.Advice.Code, "ambiguous")
		spelledAlike := compact(now.Spelling) == "" || compact(now.Spelling) == compact(was.Spelling)
		whole := now.Type.Kind == schema.Int64 && was.Type.Kind.IsNumber() // a day without cents
		if isEmpty(now) || ambiguous || whole || was.Type.Kind == schema.JSON || (was.Type.Kind == schema.String && !now.Type.Kind.IsNested() && len(now.Keys) == 0) || (was.Type.Holds(now.Type) && spelledAlike) {
			was.Keys = now.Keys
			today.Columns[i] = was
			if was.Type.Kind == schema.String {
				today.Columns[i].Advice = now.Advice
			}
		}
	}
	return today
}

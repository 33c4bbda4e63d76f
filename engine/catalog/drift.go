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
	layout.Source.Schema = today.Schema
	layout.Source.Name = today.Name
	layout.Source.UniqueKeys = today.UniqueKeys
	layout.Source.EstimatedRows = today.EstimatedRows
	if was, now := d.published.Kind, today.Kind; was != now {
		d.changed(schema.Error, "", "the source was published as %s, and is now %s", was, now)
		return layout, d.findings
	}
	layout.Columns = d.compareColumns(layout.Columns)
	if was, now := d.published.PrimaryKey, today.PrimaryKey; !slices.Equal(was, now) {
		d.changed(schema.Error, "", "the primary key was published as (%s), and is now (%s)",
			strings.Join(was, ", "), strings.Join(now, ", "))
	}
	hasFractions := slices.ContainsFunc(layout.Columns, hasFraction)
	if was, now := d.published.Delimiter, today.Delimiter; was != now && hasFractions {
		d.changed(schema.Warning, "", "the delimiter was %q, and is now %q, so numbers may be written another way too",
			was, now)
	}
	return layout, d.findings
}

// compareColumns reports the columns that have left the source, changed or come,
// and returns the published mappings as they read today's source.
func (d *drift) compareColumns(mappings []schema.Mapping) []schema.Mapping {
	mappings = slices.Clone(mappings)
	places := make(map[string]int, len(mappings))
	for i, m := range (schema.Layout{Columns: mappings}).SourceColumns() {
		places[m.Source.Name] = i
	}
	unpublished := d.byKey(d.today.Columns)
	for _, was := range d.published.Columns {
		now, present := unpublished[d.key(was.Name)]
		delete(unpublished, d.key(was.Name))
		switch place, exported := places[was.Name]; {
		case !present && !exported:
			d.changed(schema.Warning, was.Name, "it has left the source; the layout drops it anyway")
		case !present:
			d.changed(schema.Error, was.Name, "it was published as %s, and has left the source", describeSource(was))
		case exported:
			mappings[place] = d.compare(mappings[place], now)
		}
	}
	for _, c := range d.today.Columns {
		if _, isNew := unpublished[d.key(c.Name)]; isNew {
			d.addNew(c.Name)
		}
	}
	return mappings
}

func hasFraction(m schema.Mapping) bool { return m.Type.Scale > 0 || m.Type.Kind.IsFloat() }

// SourceLike returns the published source with what the catalog does not rule: how
// the project would read it now, and the keys that today's JSON values have.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func (e *Entry) SourceLike(today schema.Table, nullValues []string) schema.Table {
	source, now := e.Layout.Source, byName(today.Columns)
	source.NullValues = nullValues
	source.Columns = slices.Clone(source.Columns)
	for i, c := range source.Columns {
		source.Columns[i].Keys = now[c.Name].Keys
		source.Columns[i].ReadAs = now[c.Name].ReadAs
	}
	return source
}

// drift collects the findings about how a source differs from what was published.
type drift struct {
	published, today schema.Table
	findings         []schema.Finding
}

func (d *drift) add(severity schema.Severity, code, column, message string) {
	d.findings = append(d.findings, schema.Finding{
		Severity: severity, Code: code, Column: column, Message: message, Fix: republish,
	})
}

func (d *drift) changed(severity schema.Severity, column, format string, args ...any) {
	d.add(severity, "source_changed", column, fmt.Sprintf(format, args...))
}

func (d *drift) addNew(path string) {
	d.add(schema.Warning, "new_column", path, "it is new in the source, and stays out until it is published")
}

// key folds the names that a reader matches ignoring case.
func (d *drift) key(name string) string {
	if d.today.Kind == schema.CSVSource || d.today.Kind == schema.XLSXSource {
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
	m.Source.Proven = false // its type was inferred from other values
	if m.Type.Kind.IsNested() {
		m = d.skipNewFields(m, now.Type, was.Name)
	}
	if was.Form != schema.TypedForm {
		d.refuseNewNesting(m, now, was.Name)
		return m
	}
	hasOtherNative := (d.today.Kind.IsDatabase() || dependsOnNative(now)) && was.Native != now.Native
	if spell(m.Source.Type) != spell(now.Type) || hasOtherNative {
		d.changed(schema.Error, was.Name, "it was published as %s, and is now %s",
			describeSource(was), describeSource(now))
	} else if now.Nullable && !was.Nullable && !m.Nullable {
		d.changed(schema.Warning, was.Name, "it is now nullable in the source, and a NULL will fail the export")
	}
	return m
}

// dependsOnNative reports whether only a column's native type says what its values mean, as a duration's unit does.
func dependsOnNative(c schema.Column) bool { return c.Advice != nil && c.Advice.Code == "native_type" }

// refuseNewNesting keeps objects and arrays from leaving as the text of what was published as a JSON string.
func (d *drift) refuseNewNesting(m schema.Mapping, now schema.Column, path string) {
	wasNested := slices.Contains([]string{"object", "array", "mixed"}, m.Source.Native) // under infer: false
	wasString := m.Type.Kind == schema.String && m.Source.Type.Kind == schema.String && !wasNested
	if wasString && holdsNested(now) {
		d.changed(schema.Error, path, "it was published as a string, and now holds objects or arrays")
	}
	members := byName(now.Members())
	for _, member := range m.Members {
		d.refuseNewNesting(member, members[member.Source.Name], schema.MemberPath(path, member.Source.Name))
	}
}

// holdsNested reports whether any of a column's values is an object or an array.
func holdsNested(c schema.Column) bool { return c.Type.Kind.IsNested() || len(c.Keys) > 0 }

// skipNewFields adds today's new fields to the mapping's source, where a field with no mapping counts as dropped.
func (d *drift) skipNewFields(m schema.Mapping, today schema.Type, path string) schema.Mapping {
	t := &m.Source.Type
	if t.Kind != today.Kind || !t.Kind.IsNested() || !m.Type.Kind.IsNested() {
		return m
	}
	m.Members = slices.Clone(m.Members)
	t.Fields = slices.Clone(t.Fields)
	for _, now := range (schema.Column{Type: today}).Members() {
		field := slices.IndexFunc(t.Fields, func(f schema.Field) bool { return f.Name == now.Name })
		member := placeOfSource(m.Members, now.Name)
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

// placeOfSource returns the place of the mapping whose source has a name, or -1.
func placeOfSource(mappings []schema.Mapping, name string) int {
	return slices.IndexFunc(mappings, func(m schema.Mapping) bool { return m.Source.Name == name })
}

// KeepPublishedTypes returns a file's table with each inferred type replaced by the published one, wherever
// that still reads the column, so that the values of one day's file do not change the layout.
// isEmpty reports whether a column had no values to infer a type from.
func (e *Entry) KeepPublishedTypes(today schema.Table, isEmpty func(schema.Column) bool) schema.Table {
	published := byName(e.Layout.Source.Columns)
	today.Columns = slices.Clone(today.Columns)
	for i, now := range today.Columns {
		was, known := published[now.Name]
		bothInferred := known && was.Form != schema.TypedForm && was.Form == now.Form
		if !bothInferred || isEmpty(was) {
			continue
		}
		if isEmpty(now) || stillReads(was, now) {
			was.Keys = now.Keys
			if was.Type.Kind == schema.String {
				was.Advice = now.Advice
			}
			today.Columns[i] = was
		}
	}
	return today
}

// Steady is the former name of KeepPublishedTypes.
//
// Deprecated: Use KeepPublishedTypes.
func (e *Entry) Steady(today schema.Table, isEmpty func(schema.Column) bool) schema.Table {
	return e.KeepPublishedTypes(today, isEmpty)
}

// stillReads reports whether a published column's type reads the values from which today's was inferred.
func stillReads(was, now schema.Column) bool {
	ambiguous := now.Advice != nil && strings.HasPrefix(now.Advice.Code, "ambiguous")
	wholeNumbers := now.Type.Kind == schema.Int64 && was.Type.Kind.IsNumber() // a day without cents
	takesAnyValue := was.Type.Kind == schema.JSON || (was.Type.Kind == schema.String && !holdsNested(now))
	spelledAlike := compact(now.Spelling) == "" || compact(now.Spelling) == compact(was.Spelling)
	return ambiguous || wholeNumbers || takesAnyValue || (was.Type.Holds(now.Type) && spelledAlike)
}

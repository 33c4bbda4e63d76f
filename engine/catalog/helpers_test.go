package catalog

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

func typeOf(text string) schema.Type {
	t, err := schema.ParseType(text)
	if err != nil {
		panic(err)
	}
	return t
}

// tableOf takes nullable columns as "name type". Their native type is spelled as the canonical one.
func tableOf(kind schema.SourceKind, columns ...string) schema.Table {
	forms := map[schema.SourceKind]schema.Form{schema.CSVSource: schema.TextForm, schema.JSONSource: schema.JSONForm}
	table := schema.Table{Kind: kind, Name: "orders"}
	for _, text := range columns {
		name, spelling, _ := strings.Cut(text, " ")
		table.Columns = append(table.Columns, schema.Column{
			Name: name, Type: typeOf(spelling), Native: spelling, Nullable: true, Form: forms[kind],
		})
	}
	return table
}

func pgTable(columns ...string) schema.Table { return tableOf(schema.PostgresSource, columns...) }

// edit changes an entry as a profile or a project file would.
type edit func(*Entry)

// entryOf publishes a table unchanged, but for the edits.
func entryOf(table schema.Table, edits ...edit) *Entry {
	e := &Entry{Name: "orders", TargetTable: "orders", Layout: schema.Layout{Source: table}}
	for _, c := range table.Columns {
		e.Layout.Columns = append(e.Layout.Columns, schema.Unchanged(c))
	}
	for _, apply := range edits {
		apply(e)
	}
	return e
}

// on edits the mapping of a source column.
func on(source string, change func(*schema.Mapping)) edit {
	return func(e *Entry) {
		for i := range e.Layout.Columns {
			if m := &e.Layout.Columns[i]; m.Source.Name == source {
				change(m)
			}
		}
	}
}

func renamed(source, name string) edit { return on(source, func(m *schema.Mapping) { m.Name = name }) }

func required(source string) edit { return on(source, func(m *schema.Mapping) { m.Nullable = false }) }

func commented(source, comment string) edit {
	return on(source, func(m *schema.Mapping) { m.Comment = comment })
}

func retyped(source, spelling string) edit {
	return on(source, func(m *schema.Mapping) { m.Type = typeOf(spelling) })
}

func converted(source string, settings schema.Conversion) edit {
	return on(source, func(m *schema.Mapping) { m.Conversion = settings })
}

func without(source string) edit {
	return func(e *Entry) {
		isSource := func(m schema.Mapping) bool { return m.Source.Name == source }
		e.Layout.Columns = slices.DeleteFunc(e.Layout.Columns, isSource)
	}
}

func keyed(names ...string) edit {
	return func(e *Entry) { e.Layout.PrimaryKey, e.Layout.Source.PrimaryKey = names, names }
}

func intoTable(name string) edit { return func(e *Entry) { e.TargetTable = name } }

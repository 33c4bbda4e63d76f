package dialect

import (
	"cmp"
	"strings"
)

// table is what statement templates see.
type table struct {
	// Table is quoted and qualified. Name is neither.
	Table, Name string
	// Schema is quoted, and SchemaName is not. Both may be empty.
	Schema, SchemaName string
	Comment            string
	Columns            []*column
	PrimaryKey         []string
	IfExists           string
	Options            map[string]string
	Files
	// Glob matches the parts.
	Glob string

	names naming
}

// Sibling returns the quoted, qualified name of a helper table, such as one for
// staging: the table's own name and a suffix, within the target's limit.
func (t table) Sibling(suffix string) string { return t.qualify(t.SiblingName(suffix)) }

// SiblingName is Sibling without quotes or schema.
func (t table) SiblingName(suffix string) string {
	limit := t.names.table
	if limit.maxLength > len(suffix) {
		limit.maxLength -= len(suffix)
	}
	return strings.ToValidUTF8(limit.cut(t.Name), "") + t.names.letterCase.apply(suffix)
}

func (t table) qualify(name string) string {
	if t.Schema == "" {
		return t.names.quote(name)
	}
	return t.Schema + "." + t.names.quote(name)
}

func (d *Dialect) newTable(t Table) table {
	names := d.names
	names.letterCase = cmp.Or(t.IdentifierCase, names.letterCase)
	view := table{
		Name: names.letterCase.apply(t.Name), SchemaName: t.Schema, Comment: t.Layout.Source.Comment,
		IfExists: string(cmp.Or(t.IfExists, FailIfExists)), Options: t.Options, Files: t.Files, names: names,
	}
	if t.Schema != "" {
		parts := strings.Split(t.Schema, ".")
		for i, part := range parts {
			parts[i] = names.quote(part)
		}
		view.Schema = strings.Join(parts, ".")
	}
	view.Table = view.qualify(view.Name)
	view.Format = cmp.Or(view.Format, "parquet")
	view.Extension = cmp.Or(view.Extension, "."+view.Format)
	view.Folder = strings.TrimSuffix(view.Folder, "/")
	view.Glob = view.Folder + "/*" + view.Extension
	return view
}

// ColumnList is the quoted names of the columns, with commas between.
func (t table) ColumnList() string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Identifier
	}
	return strings.Join(names, ", ")
}

// SelectList is what fills each column from the file's, one to a line.
func (t table) SelectList() string {
	expressions := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		expressions[i] = "\n  " + c.Select()
	}
	return strings.Join(expressions, ",")
}

package dialect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
)

// IfExists says what a load does about a table that is already there.
type IfExists string

// The choices. The zero value fails.
const (
	FailIfExists IfExists = "fail"
	Replace      IfExists = "replace" // swap the rows; keep the table and its grants
	Append       IfExists = "append"
)

// Table is a layout on its way to one target.
type Table struct {
	Name   string
	Layout schema.Layout
	// Schema qualifies Name. Dots separate its parts, as in "project.dataset".
	Schema         string
	IdentifierCase Case
	IfExists       IfExists
	// Options are the template's table_options, as SQL.
	Options map[string]string
	Files   Files
}

// Files says where a table's data lies.
type Files struct {
	// Folder is the path or URI of the folder that holds the parts.
	Folder string
	// Format is "parquet" (the default) or "csv".
	Format      string
	Compression string
	// Extension ends each part's name: ".parquet" by default.
	Extension string
}

// Statement names a template in a dialect's statements section.
type Statement string

// The statements that every target has.
const (
	DDL  Statement = "ddl"
	View Statement = "view"
	Load Statement = "load"
)

// Plan is a table resolved for one target. Reports, SQL and direct loads all come from it.
type Plan struct {
	Dialect *Dialect
	// Columns has a spec for each column of the layout.
	Columns []Spec
	// Findings are the reasons, if any, why the target cannot take the table.
	Findings []schema.Finding

	table table
}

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

// Plan resolves each column of t. An error means a broken template or setting;
// what the target cannot take is in the plan's findings.
func (d *Dialect) Plan(t Table) (*Plan, error) {
	if err := d.CheckSettings(t); err != nil {
		return nil, err
	}
	p := &Plan{Dialect: d, table: d.newTable(t)}
	for _, m := range t.Layout.Columns {
		c, err := p.newColumn(m, slices.Contains(t.Layout.PrimaryKey, m.Name), 0)
		if err != nil {
			return nil, err
		}
		p.table.Columns, p.Columns = append(p.table.Columns, c), append(p.Columns, c.Spec)
		if c.Status == Fail {
			p.fail("target_type", m.Source.Name, c.Note, "")
		}
	}
	for _, name := range t.Layout.PrimaryKey {
		p.table.PrimaryKey = append(p.table.PrimaryKey, d.names.quote(p.table.names.letterCase.apply(name)))
	}
	p.checkNames()
	p.checkLimits()
	return p, nil
}

// CheckSettings reports a table's settings that the dialect does not know. It ignores the layout.
func (d *Dialect) CheckSettings(t Table) error {
	if !slices.Contains([]IfExists{"", FailIfExists, Replace, Append}, t.IfExists) {
		return fmt.Errorf("if_exists must be fail, replace or append, not %q", t.IfExists)
	}
	for _, option := range slices.Sorted(maps.Keys(t.Options)) {
		if _, known := d.options[option]; !known {
			return fmt.Errorf("%s has no table option %q: %s", d.Name, option, suggest.Hint(option, slices.Sorted(maps.Keys(d.options))))
		}
	}
	return t.IdentifierCase.validate()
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

func (p *Plan) newColumn(m schema.Mapping, primaryKey bool, depth int) (*column, error) {
	names := p.table.names
	c := &column{FileName: m.Name, Column: names.quote(m.Name), Comment: m.Comment}
	c.typeEnv = typeEnv{
		Name: m.Name, Type: string(m.Type.Kind), Native: m.Source.Native, Length: m.Type.Length,
		Precision: m.Type.Precision, Scale: m.Type.Scale, Nullable: m.Nullable, PrimaryKey: primaryKey,
		Fidelity: string(m.Fidelity), Depth: depth, Format: p.table.Format,
	}
	if depth == 0 {
		c.Name = names.letterCase.apply(m.Name) // fields keep their case: files are matched by it
	}
	c.Identifier = names.quote(c.Name)
	for _, member := range (schema.Column{Type: m.Type}).Members() {
		resolved, err := p.newColumn(schema.Unchanged(member), false, depth+1)
		if err != nil {
			return nil, err
		}
		if m.Type.Kind == schema.List {
			c.Elem, c.Element = resolved, resolved.Type
			continue
		}
		p.checkColumnName(resolved)
		c.Fields = append(c.Fields, resolved)
	}
	if err := p.Dialect.resolve(c); err != nil {
		return nil, err
	}
	if depth == 0 {
		p.checkColumnName(c)
	}
	if sqlType, ok := m.SQLType[p.Dialect.Name]; ok {
		return c, p.Dialect.overrideType(c, sqlType, m.Type)
	}
	return c, nil
}

// Definition shows column i as the SQL has it: its name and type, and what fills it.
func (p *Plan) Definition(i int) string {
	c := p.table.Columns[i]
	return fmt.Sprintf("%s %s, filled from %s", c.Identifier, c.TargetType, c.Select())
}

// Status returns the worst status of the table and its columns.
func (p *Plan) Status() Status {
	status := OK
	if len(p.Findings) > 0 {
		return Fail
	}
	for _, c := range p.Columns {
		status = status.Worst(c.Status)
	}
	return status
}

// Render returns the SQL of a statement. It refuses a plan whose status is fail.
func (p *Plan) Render(statement Statement) (string, error) {
	if len(p.Findings) > 0 {
		return "", fmt.Errorf("%s cannot take the table %q: %s", p.Dialect.Name, p.table.Name, p.Findings[0])
	}
	if !p.Dialect.statements.Has(string(statement)) {
		return "", fmt.Errorf("the %s template has no %q under statements", p.Dialect.Name, statement)
	}
	sql, err := p.Dialect.statements.Render(string(statement), p.table)
	return strings.TrimSpace(sql) + "\n", err
}

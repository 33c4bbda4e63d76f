// Package dictionary describes a project's tables for those who read them: in Markdown, to dbt, and as a contract.
package dictionary

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// Dictionary is some exports, under the names and types that their readers meet.
type Dictionary struct {
	name   string
	tables []table
}

type table struct {
	schema, name string
	export       string
	comment      string
	// source is as the project names it, and sourceTable is empty for a file or a query.
	source, sourceTable string
	columns             []column
}

type column struct {
	name string
	// canonical is the layout's type, and typeName its spelling or the target's.
	canonical schema.Type
	typeName  string
	nullable  bool
	// keyPosition counts from 1, and is 0 outside the primary key.
	keyPosition int
	comment     string
	tags        []string
	origin      string
	redact      schema.Redaction
	members     []column
}

// Options say how a dictionary names things.
type Options struct {
	// Name is the project's.
	Name string
	// Schema outranks each export's own.
	Schema string
	// Target, if set, gives the names and the types.
	Target *dialect.Dialect
}

// New describes exports that have a layout.
func New(exports []*project.Export, options Options) (*Dictionary, error) {
	d := &Dictionary{name: options.Name}
	for _, e := range exports {
		t := newTable(e)
		t.schema = cmp.Or(options.Schema, t.schema)
		if options.Target != nil {
			plan, err := e.PlanFor(options.Target)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.Name, err)
			}
			t.takeFrom(plan)
		}
		d.tables = append(d.tables, t)
	}
	return d, nil
}

func newTable(e *project.Export) table {
	source := e.Layout.Source
	t := table{
		schema: e.Types.TargetSchema, name: e.Types.TargetTable, export: e.Name,
		comment: source.Comment, source: e.From,
	}
	if source.Schema != "" {
		t.sourceTable = source.Schema + "." + source.Name
	}
	for _, m := range e.Layout.Columns {
		c := newColumn(m)
		c.keyPosition = slices.Index(e.Layout.PrimaryKey, m.Name) + 1
		t.columns = append(t.columns, c)
	}
	return t
}

func newColumn(m schema.Mapping) column {
	c := column{
		name: m.Name, canonical: m.Type, typeName: m.Type.String(), nullable: m.Nullable,
		comment: m.Comment, tags: m.Tags, origin: originOf(m), redact: m.Conversion.Redact,
	}
	for _, member := range m.Members {
		c.members = append(c.members, newColumn(member))
	}
	return c
}

func originOf(m schema.Mapping) string {
	if m.Added != nil {
		return "added: " + m.Source.Native
	}
	source := m.ShownSource()
	return fmt.Sprintf("%s (%s)", source.Name, cmp.Or(source.Native, source.Type.String()))
}

func (t *table) takeFrom(plan *dialect.Plan) {
	t.schema, t.name = plan.SchemaName(), plan.TableName()
	for i := range t.columns {
		t.columns[i].name = plan.ColumnName(i)
		t.columns[i].takeTypes(plan.Columns[i])
	}
}

func (c *column) takeTypes(spec dialect.Spec) {
	c.typeName = cmp.Or(spec.TargetType, c.typeName)
	for i, member := range spec.Members {
		c.members[i].takeTypes(member)
	}
}

func (t table) qualifiedName() string { return strings.TrimPrefix(t.schema+"."+t.name, ".") }

func (t table) origin() string {
	if t.sourceTable == "" {
		return t.source
	}
	return t.sourceTable + " in " + t.source
}

// flattened lists columns, each followed by its fields under their paths. A list's element is listed only if
// something is said of it.
func flattened(columns []column, parent string) (all []column) {
	for _, c := range columns {
		isPlainElement := parent != "" && c.name == "[]" && c.comment == "" && len(c.tags) == 0 && c.redact == ""
		if parent != "" {
			c.name = schema.MemberPath(parent, c.name)
		}
		if !isPlainElement {
			all = append(all, c)
		}
		all = append(all, flattened(c.members, c.name)...)
	}
	return all
}

func writeYAML(w io.Writer, document any) error {
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	return encoder.Close()
}

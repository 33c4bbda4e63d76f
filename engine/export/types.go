package export

import (
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
)

// TypeManifest says what each column of an export means, from the source's
// native type to each target's. It is all that a load needs besides the parts.
type TypeManifest struct {
	Version      int      `json:"version"`
	Name         string   `json:"name"`
	TargetTable  string   `json:"target_table"`
	TargetSchema string   `json:"target_schema,omitempty"`
	Comment      string   `json:"comment,omitempty"`
	PrimaryKey   []string `json:"primary_key,omitempty"`
	// TableOptions are by target, then by option.
	TableOptions map[string]map[string]string `json:"table_options,omitempty"`
	Columns      []ColumnTypes                `json:"columns"`
	// Constraints are nil where the source does not give them, and in what the first release wrote.
	Constraints *schema.Constraints `json:"constraints,omitempty"`
}

// ColumnTypes is one column through every layer.
type ColumnTypes struct {
	Name       string      `json:"name"`
	SourceName string      `json:"source_name"`
	NativeType string      `json:"native_type"`
	SourceType schema.Type `json:"source_type"`
	Type       schema.Type `json:"type"`
	// Length is also given for an enum, whose type does not spell it.
	Length      int                     `json:"length,omitempty"`
	Nullable    bool                    `json:"nullable"`
	Comment     string                  `json:"comment,omitempty"`
	Tags        []string                `json:"tags,omitempty"`
	Added       *schema.Addition        `json:"added,omitempty"`
	ArrowType   string                  `json:"arrow_type"`
	LogicalType string                  `json:"logical_type,omitempty"`
	Fidelity    schema.Fidelity         `json:"fidelity"`
	Conversion  schema.Conversion       `json:"conversion,omitzero"`
	SQLType     map[string]string       `json:"sql_type,omitempty"`
	DecidedBy   map[string]string       `json:"decided_by"`
	Targets     map[string]dialect.Spec `json:"targets"`
}

// DescribeColumns returns each column of a layout, with its spec in each plan.
func DescribeColumns(layout schema.Layout, plans []*dialect.Plan) []ColumnTypes {
	columns := make([]ColumnTypes, len(layout.Columns))
	for i, m := range layout.Columns {
		source := m.ShownSource()
		columns[i] = ColumnTypes{
			Name: m.Name, SourceName: source.Name, NativeType: source.Native, SourceType: source.Type,
			Type: m.Type, Length: m.Type.Length, Nullable: m.Nullable, Comment: m.Comment, Tags: m.Tags, Added: m.Added,
			ArrowType: m.Type.Arrow().String(), LogicalType: m.Type.LogicalType(), Fidelity: m.Fidelity,
			Conversion: m.Conversion, SQLType: m.SQLType, DecidedBy: m.DecidedBy, Targets: map[string]dialect.Spec{},
		}
		if m.DecidedBy == nil {
			columns[i].DecidedBy = map[string]string{}
		}
		for _, plan := range plans {
			columns[i].Targets[plan.Dialect.Name] = plan.Columns[i]
		}
	}
	return columns
}

// Layout returns the layout of the export's files. Its source is those files.
func (t *TypeManifest) Layout() schema.Layout {
	layout := schema.Layout{Source: schema.Table{Name: t.Name, Comment: t.Comment}, PrimaryKey: t.PrimaryKey}
	layout.Constraints = t.Constraints
	for _, c := range t.Columns {
		stored := schema.Column{
			Name:     c.Name,
			Type:     c.Type,
			Nullable: c.Nullable,
			Comment:  c.Comment,
			Fidelity: c.Fidelity,
			Native:   c.NativeType,
		}
		stored.Type.Length = c.Length
		mapping := schema.Unchanged(stored)
		mapping.SQLType = c.SQLType
		layout.Source.Columns = append(layout.Source.Columns, stored)
		layout.Columns = append(layout.Columns, mapping)
	}
	return layout
}

// SourceLayout is Layout with each column's own source and conversion, as far as the manifest has them.
func (t *TypeManifest) SourceLayout() schema.Layout {
	layout := t.Layout()
	for i, c := range t.Columns {
		m := &layout.Columns[i]
		m.Source.Name, m.Source.Type, m.Conversion, m.Added = c.SourceName, c.SourceType, c.Conversion, c.Added
	}
	return layout
}

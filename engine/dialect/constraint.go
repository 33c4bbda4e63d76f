package dialect

import (
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// constraint is what the statements see.
type constraint struct {
	table
	// Constraint is its quoted name, and ConstraintName the same unquoted. Qualified is in the table's schema.
	Constraint, ConstraintName, Qualified string
	// On are its columns, and Column the first of them.
	On     []keyColumn
	Column keyColumn
	// Exists is set for an identity, a default or a check that the table has already.
	Exists bool

	// Always and Indexed are of an identity: a row may bring no value; a key or an index starts with its column.
	Always, Indexed bool
	// Value is a default as SQL writes it within quotes, an instant in UTC. Clock, if set, stands for it.
	Value, Clock string

	// Parent, References and the rest are of a foreign key. ToPrimaryKey is set if it refers to the parent's.
	Parent               table
	References           []keyColumn
	ToPrimaryKey         bool
	OnDelete, OnUpdate   string
	Deferrable, Deferred bool
}

// keyColumn is a column of a key or an index.
type keyColumn struct {
	*column
	Descending bool
	// InKey is set, for a default, if the column is in a unique or a foreign key.
	InKey bool
	// Cascades is set, for a check, if a foreign key's action may change the column.
	Cascades bool
}

// OnList and ReferenceList are the quoted names, with commas between.
func (c constraint) OnList() string { return identifiersOf(c.On) }

func (c constraint) ReferenceList() string { return identifiersOf(c.References) }

func identifiersOf(columns []keyColumn) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Identifier
	}
	return strings.Join(names, ", ")
}

// Literal is Value as most targets write it: a number or a bool bare, and anything else in quotes.
func (c constraint) Literal() string {
	if kind := schema.Kind(c.Column.Type); kind.IsNumber() || kind == schema.Bool {
		return strings.ToUpper(c.Value)
	}
	return c.names.literal(c.Value)
}

// LabelList is the column's labels as literals, with commas between.
func (c constraint) LabelList() string {
	literals := make([]string, len(c.Column.Labels))
	for i, label := range c.Column.Labels {
		literals[i] = c.names.literal(label)
	}
	return strings.Join(literals, ", ")
}

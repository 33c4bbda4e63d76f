package schema

import "slices"

// Addition says what fills a column that the source does not have: a Value or, without one, the Constant.
type Addition struct {
	Value    AddedValue `json:"value,omitempty"`
	Constant string     `json:"constant,omitempty"`
}

// AddedValue is a fact about a run, or about where a row came from.
type AddedValue string

// The values.
const (
	RunStartedAt AddedValue = "run.started_at"
	RunID        AddedValue = "run.id"
	SourceName   AddedValue = "source.name"
	SourceSchema AddedValue = "source.schema"
	SourceTable  AddedValue = "source.table"
	SourceFile   AddedValue = "source.file"
	SourceLine   AddedValue = "source.line"
)

// AddedValues returns every AddedValue.
func AddedValues() []AddedValue {
	return []AddedValue{RunStartedAt, RunID, SourceName, SourceSchema, SourceTable, SourceFile, SourceLine}
}

// IsOfRun reports whether the column differs from run to run, even where the source does not. A may be nil.
func (a *Addition) IsOfRun() bool { return a != nil && (a.Value == RunStartedAt || a.Value == RunID) }

// Column returns what stands for the added column's source. Its native type is the value's name.
func (a Addition) Column(name string) Column {
	c := Column{Name: name, Type: Type{Kind: String}, Nullable: true, Fidelity: Exact, Native: string(a.Value)}
	switch a.Value {
	case RunStartedAt:
		c.Type.Kind = TimestampTZ
	case SourceLine:
		c.Type.Kind = Int64
	case "":
		c.Native = "constant"
	}
	return c
}

// SourceColumns returns the mappings of the columns that are read from the source. The added ones follow them.
func (l Layout) SourceColumns() []Mapping {
	if i := slices.IndexFunc(l.Columns, func(m Mapping) bool { return m.Added != nil }); i >= 0 {
		return l.Columns[:i]
	}
	return l.Columns
}

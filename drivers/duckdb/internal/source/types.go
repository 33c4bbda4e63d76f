package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/schema"
)

// newColumn returns a nullable column of a type as DuckDB prints it.
func (f *file) newColumn(name, native string) (schema.Column, error) {
	column, err := f.canonical(parseType(native))
	column.Name = name
	column.Nullable = true
	return column, err
}

// canonical has the template type each scalar, and builds the nested types from those.
func (f *file) canonical(t sqlType) (schema.Column, error) {
	if t.shape == scalarShape {
		return dbfile.Canonical(f.dialect, t.Native)
	}
	column := schema.Column{Native: t.Full, Fidelity: schema.Exact}
	var fields []schema.Field
	for _, m := range t.members {
		inner, err := f.canonical(m.sqlType)
		if err != nil {
			return column, err
		}
		fields = append(fields, schema.Field{Name: m.name, Type: inner.Type})
		column.Fidelity = column.Fidelity.Worst(inner.Fidelity)
		column.Advice = cmp.Or(column.Advice, inner.Advice)
	}
	switch t.shape {
	case listShape:
		column.Type = schema.ListOf(fields[0].Type)
	case structShape:
		column.Type = schema.Type{Kind: schema.Struct, Fields: fields}
	case mapShape:
		column.Type = schema.ListOf(schema.Type{Kind: schema.Struct, Fields: fields})
		column.Fidelity = column.Fidelity.Worst(schema.Compatible)
	case unionShape:
		column.Type = schema.Type{Kind: schema.Struct, Fields: slices.Insert(fields, 0, tagField(fields))}
		column.Fidelity = column.Fidelity.Worst(schema.Compatible)
	}
	return column, nil
}

// tagField names the member that a union holds, which the other fields cannot show if its value is NULL.
func tagField(members []schema.Field) schema.Field {
	tag := schema.Field{Name: "tag", Type: schema.Type{Kind: schema.String}}
	for slices.ContainsFunc(members, func(f schema.Field) bool { return strings.EqualFold(f.Name, tag.Name) }) {
		tag.Name = "_" + tag.Name
	}
	return tag
}

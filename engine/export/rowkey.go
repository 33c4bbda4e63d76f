package export

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
)

// keyColumn is one of the columns that name a row.
type keyColumn struct {
	name string
	// index is its place in the layout, or -1 if it is dropped.
	index int
	// spell is nil if no message may show its source value.
	spell convert.Speller
}

// rowKey returns the columns that name a database's row: the layout's key, the source's, or else the chunks'.
// A file's rows go by their lines.
func (in Input) rowKey() (key []keyColumn) {
	mappings := in.Layout.SourceColumns()
	for _, name := range in.keyNames() {
		column := keyColumn{name: name, index: placeOfSource(mappings, name)}
		if column.index >= 0 && !mappings[column.index].Hides() {
			m := mappings[column.index]
			column.spell = convert.NewSpeller(convert.ReadType(m.Source, convert.ReadForm(m)))
		}
		key = append(key, column)
	}
	return key
}

func (in Input) keyNames() (sourceNames []string) {
	layout := in.Layout
	if kind := layout.Source.Kind; kind != "" && !kind.IsDatabase() {
		return nil
	}
	for _, name := range layout.PrimaryKey {
		isRead := func(m schema.Mapping) bool { return m.Name == name && m.Added == nil }
		if i := slices.IndexFunc(layout.Columns, isRead); i >= 0 {
			sourceNames = append(sourceNames, layout.Columns[i].Source.Name)
		}
	}
	switch {
	case len(sourceNames) > 0:
		return sourceNames
	case len(layout.Source.PrimaryKey) > 0 || in.Chunking == nil:
		return layout.Source.PrimaryKey
	}
	return in.Chunking.Names()
}

func placeOfSource(mappings []schema.Mapping, name string) int {
	return slices.IndexFunc(mappings, func(m schema.Mapping) bool { return m.Source.Name == name })
}

// hidesChunkKey reports whether the bounds of chunks are values that must appear nowhere.
func (in Input) hidesChunkKey() bool {
	mappings := in.Layout.SourceColumns()
	return in.Chunking != nil && slices.ContainsFunc(in.Chunking.Names(), func(name string) bool {
		i := placeOfSource(mappings, name)
		return i < 0 || mappings[i].Hides()
	})
}

// nameByKey returns a name such as "row id=7". It fails for a row whose whole key is hidden.
func nameByKey(key []keyColumn, b *batch, row int) (name string, ok bool) {
	parts := make([]string, len(key))
	for i, column := range key {
		value := "(hidden)"
		if column.spell != nil {
			value, ok = column.valueAt(b, row), true
		}
		parts[i] = column.name + "=" + value
	}
	return "row " + strings.Join(parts, ", "), ok
}

func (k keyColumn) valueAt(b *batch, row int) string {
	values := b.columns[k.index]
	if !values.Null[row] {
		return string(k.spell(nil, values, row))
	}
	if reject, isRejected := values.RejectAt(row); isRejected {
		return reject.Text
	}
	return "NULL"
}

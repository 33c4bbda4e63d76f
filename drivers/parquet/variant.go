package parquet

import (
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// variantNull is how a VARIANT's field "value" encodes a null.
const variantNull = "\x00"

// withVariantNulls makes NULL of a VARIANT that holds a null, which is how DuckDB writes a NULL.
func withVariantNulls(wanted schema.Type, read appender) appender {
	place := slices.IndexFunc(wanted.Fields, func(f schema.Field) bool {
		return f.Name == "value" && f.Type.Kind == schema.Binary
	})
	if place < 0 {
		return read
	}
	return func(out *vector.Vector) {
		row := out.Len()
		read(out)
		if values := out.Children[place]; values.Len() > row && string(values.At(row)) == variantNull {
			out.Truncate(row)
			out.AppendNull()
		}
	}
}

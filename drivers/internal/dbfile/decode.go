package dbfile

import (
	"fmt"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// Canonical types a native type that has no members, and refuses a rule that would give it some.
func Canonical(d *dialect.Dialect, native dialect.Native) (schema.Column, error) {
	column, err := d.Canonical(native)
	if err == nil && column.Type.Kind.IsNested() {
		err = fmt.Errorf("a native rule cannot make a %s of %s: make it json, and set the type in a profile",
			column.Type.Kind, native.Full)
	}
	return column, err
}

// WantedType returns the type that the values of a column must have in its form.
func WantedType(c export.ScanColumn) schema.Type {
	switch c.Form {
	case schema.JSONForm:
		return schema.Type{Kind: schema.JSON}
	case schema.BinaryForm:
		return schema.Type{Kind: schema.Binary}
	}
	return convert.ReadType(c.Column, c.Form)
}

// TextDecoder is convert.NewDecoder without the checks of strings and bytes, which the engine makes anyway.
func TextDecoder(wanted schema.Type) func(text []byte, out *vector.Vector) {
	if wanted.Kind.HasLength() {
		return func(text []byte, out *vector.Vector) { out.AppendBytes(text) }
	}
	return convert.NewDecoder(wanted)
}

package schema

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/extensions"
)

const maxDecimal128Precision = 38

// Arrow returns the Arrow type that stores t. Nothing but the canonical type
// decides it, so files are the same for every source and target.
func (t Type) Arrow() arrow.DataType {
	switch t.Kind {
	case Decimal:
		if t.Precision > maxDecimal128Precision {
			return &arrow.Decimal256Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
		}
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case List:
		return arrow.ListOfField(arrow.Field{Name: "element", Type: t.Elem.Arrow(), Nullable: true})
	case Struct:
		fields := make([]arrow.Field, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = arrow.Field{Name: f.Name, Type: f.Type.Arrow(), Nullable: true}
		}
		return arrow.StructOf(fields...)
	}
	return plainArrowTypes[t.Kind]
}

var plainArrowTypes = map[Kind]arrow.DataType{
	Bool:        arrow.FixedWidthTypes.Boolean,
	Int8:        arrow.PrimitiveTypes.Int8,
	Int16:       arrow.PrimitiveTypes.Int16,
	Int32:       arrow.PrimitiveTypes.Int32,
	Int64:       arrow.PrimitiveTypes.Int64,
	Uint64:      arrow.PrimitiveTypes.Uint64,
	Float32:     arrow.PrimitiveTypes.Float32,
	Float64:     arrow.PrimitiveTypes.Float64,
	String:      arrow.BinaryTypes.String,
	Enum:        arrow.BinaryTypes.String,
	Interval:    arrow.BinaryTypes.String,
	Binary:      arrow.BinaryTypes.Binary,
	Date:        arrow.FixedWidthTypes.Date32,
	Time:        arrow.FixedWidthTypes.Time64us,
	Timestamp:   &arrow.TimestampType{Unit: arrow.Microsecond},
	TimestampTZ: &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	JSON:        &extensions.JSONType{ExtensionBase: arrow.ExtensionBase{Storage: arrow.BinaryTypes.String}},
	UUID:        extensions.NewUUIDType(),
}

// LogicalType names what the values of t are where their storage does not
// show it: "json", "uuid", "enum" or "interval". Otherwise it is empty.
func (t Type) LogicalType() string {
	if t.Kind == JSON || t.Kind == UUID || t.Kind == Enum || t.Kind == Interval {
		return string(t.Kind)
	}
	return ""
}

// Arrow returns the Arrow schema of the layout's files, with each column's
// provenance as field metadata.
func (l Layout) Arrow() *arrow.Schema {
	fields := make([]arrow.Field, len(l.Columns))
	for i, c := range l.Columns {
		keys := []string{"typejig.type", "typejig.native_type", "typejig.fidelity"}
		values := []string{c.Type.String(), c.ShownSource().Native, string(c.Fidelity)}
		if logical := c.Type.LogicalType(); logical != "" {
			keys = append(keys, "typejig.logical_type")
			values = append(values, logical)
		}
		if len(c.Tags) > 0 {
			keys = append(keys, "typejig.tags")
			values = append(values, strings.Join(c.Tags, ","))
		}
		metadata := arrow.NewMetadata(keys, values)
		fields[i] = arrow.Field{Name: c.Name, Type: c.Type.Arrow(), Nullable: c.Nullable, Metadata: metadata}
	}
	return arrow.NewSchema(fields, nil)
}

// Fingerprint returns a SHA-256, in hex, over the ordered names, storage types
// and nullability of the columns.
func (l Layout) Fingerprint() string {
	hash := sha256.New()
	for _, c := range l.Columns {
		fmt.Fprintf(hash, "%q ", c.Name)
		writeStorage(hash, c.Type)
		fmt.Fprintf(hash, " %t\n", c.Nullable)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// SameStorage reports whether files hold t and other alike, as they do a string and an enum.
func (t Type) SameStorage(other Type) bool {
	var own, others strings.Builder
	writeStorage(&own, t)
	writeStorage(&others, other)
	return own.String() == others.String()
}

// writeStorage spells storage types itself, because stored fingerprints must
// outlive a change in how the Arrow library prints them.
func writeStorage(w io.Writer, t Type) {
	switch t.Kind {
	case String, Enum, Interval, JSON:
		fmt.Fprint(w, "utf8")
	case Binary:
		fmt.Fprint(w, "binary")
	case UUID:
		fmt.Fprint(w, "fixed_size_binary[16]")
	case List, Struct:
		fmt.Fprintf(w, "%s<", t.Kind)
		for _, member := range (Column{Type: t}).Members() {
			fmt.Fprintf(w, "%q ", member.Name)
			writeStorage(w, member.Type)
			fmt.Fprint(w, ",")
		}
		fmt.Fprint(w, ">")
	default:
		fmt.Fprint(w, t)
	}
}

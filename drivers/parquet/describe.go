package parquet

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// Untyped is the native type of a column that holds only NULL.
const Untyped = "Null"

// Describe returns the columns of a file, with the canonical types that typejig's own files record, and its rows.
func Describe(file export.File) (columns []schema.Column, rows int64, err error) {
	defer refuseDamage(&err)
	f, err := open(file)
	if err != nil {
		return nil, 0, err
	}
	for i := range f.Manifest.Fields {
		field := &f.Manifest.Fields[i]
		native := nativeOf(f.parquet.Root().Field(i))
		c := schema.Column{Name: field.Field.Name, Nullable: field.Field.Nullable, Native: native}
		if c.Type, err = f.typeOf(field, 0); err == nil {
			err = c.Type.Validate()
		}
		if err != nil {
			return nil, 0, fmt.Errorf("column %q: %w", c.Name, err)
		}
		c.Fidelity = c.Type.Fidelity()
		if f.stored != nil && i < f.stored.NumFields() {
			recall(&c, f.stored.Field(i))
		}
		columns = append(columns, c)
	}
	return columns, f.ParquetReader().NumRows(), nil
}

// storedSchema returns nil where a writer left none that can be read.
func storedSchema(encoded string) *arrow.Schema {
	serialized, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil {
		return nil
	}
	stored, _ := flight.DeserializeSchema(serialized, memory.DefaultAllocator)
	return stored
}

// recall adds what the writer knew of a column. Other tools pass metadata on
// while they change a column, so it counts only if the storage still agrees.
func recall(c *schema.Column, stored arrow.Field) {
	if stored.Name != c.Name {
		return
	}
	if duration, ok := stored.Type.(*arrow.DurationType); ok {
		c.Native = duration.String()
		c.Advice = &schema.Finding{
			Severity: schema.Warning, Code: "native_type",
			Message: fmt.Sprintf("a duration is exported as its count of %s", duration.Unit),
		}
	}
	spelling, _ := stored.Metadata.GetValue("typejig.type")
	recorded, err := schema.ParseType(spelling)
	if err != nil || recorded.Validate() != nil || !recorded.SameStorage(c.Type) {
		return
	}
	fidelity, _ := stored.Metadata.GetValue("typejig.fidelity")
	c.Type, c.Fidelity = recorded, recorded.Fidelity()
	if schema.Fidelity(fidelity) == schema.LogicalString { // so that no locale reads an unbounded numeric's text
		c.Fidelity = schema.LogicalString
	}
}

func nativeOf(node pqschema.Node) string {
	primitive, isPrimitive := node.(*pqschema.PrimitiveNode)
	switch logical := node.LogicalType(); {
	case !logical.IsNone():
		name, _, _ := strings.Cut(logical.String(), ", is_from")
		if strings.Contains(name, "(") && !strings.HasSuffix(name, ")") {
			name += ")"
		}
		return name
	case isPrimitive:
		return primitive.PhysicalType().String()
	}
	return "group"
}

var kinds = map[arrow.Type]schema.Kind{
	arrow.NULL: schema.String, arrow.BOOL: schema.Bool,
	arrow.INT8: schema.Int8, arrow.INT16: schema.Int16, arrow.INT32: schema.Int32, arrow.INT64: schema.Int64,
	arrow.UINT8: schema.Int16, arrow.UINT16: schema.Int32, arrow.UINT32: schema.Int64, arrow.UINT64: schema.Uint64,
	arrow.FLOAT16: schema.Float32, arrow.FLOAT32: schema.Float32, arrow.FLOAT64: schema.Float64,
	arrow.STRING: schema.String, arrow.BINARY: schema.Binary,
	arrow.DATE32: schema.Date, arrow.TIME32: schema.Time, arrow.TIME64: schema.Time,
}

// typeOf reads a map as a list of its keys and values.
func (f *openFile) typeOf(field *pqarrow.SchemaField, depth int) (t schema.Type, err error) {
	if depth > schema.MaxDepth {
		return t, fmt.Errorf("it is nested deeper than the limit of %d", schema.MaxDepth)
	}
	if field.IsLeaf() {
		return f.leafType(field)
	}
	t.Kind = schema.Struct
	for i := range field.Children {
		member, err := f.typeOf(&field.Children[i], depth+1)
		if _, isList := field.Field.Type.(arrow.ListLikeType); isList || err != nil {
			return schema.ListOf(member), err
		}
		t.Fields = append(t.Fields, schema.Field{Name: field.Children[i].Field.Name, Type: member})
	}
	return t, nil
}

func (f *openFile) leafType(field *pqarrow.SchemaField) (schema.Type, error) {
	column := f.parquet.Column(field.ColIndex)
	if column.PhysicalType() == pq.Types.Int96 {
		return schema.Type{Kind: schema.TimestampTZ}, nil
	}
	switch column.LogicalType().(type) {
	case pqschema.JSONLogicalType:
		return schema.Type{Kind: schema.JSON}, nil
	case pqschema.EnumLogicalType:
		return schema.Type{Kind: schema.Enum}, nil
	case pqschema.UUIDLogicalType:
		return schema.Type{Kind: schema.UUID}, nil
	case pqschema.IntervalLogicalType:
		return schema.Type{Kind: schema.Interval}, nil
	}
	stored := field.Field.Type
	if extension, ok := stored.(arrow.ExtensionType); ok {
		stored = extension.StorageType()
	}
	switch stored := stored.(type) {
	case arrow.DecimalType:
		precision, scale := int(stored.GetPrecision()), int(stored.GetScale())
		return schema.Type{Kind: schema.Decimal, Precision: precision, Scale: scale}, nil
	case *arrow.FixedSizeBinaryType:
		return schema.Type{Kind: schema.Binary, Length: stored.ByteWidth}, nil
	case *arrow.TimestampType:
		if stored.TimeZone == "" {
			return schema.Type{Kind: schema.Timestamp}, nil
		}
		return schema.Type{Kind: schema.TimestampTZ}, nil
	}
	if kind, ok := kinds[stored.ID()]; ok {
		return schema.Type{Kind: kind}, nil
	}
	return schema.Type{}, fmt.Errorf("typejig cannot read the type %s", stored)
}

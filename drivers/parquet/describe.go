package parquet

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"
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
	stored, geo := storedSchema(f.metadata("ARROW:schema")), geoParquetColumns(f.metadata("geo"))
	for i, shape := range f.shapes {
		node := f.meta.Schema.Root().Field(i)
		c := schema.Column{Name: node.Name(), Type: shape.Type, Nullable: shape.isNullable(), Native: nativeOf(node)}
		if err := c.Type.Validate(); err != nil {
			return nil, 0, fmt.Errorf("column %q: %w", c.Name, err)
		}
		c.Fidelity = c.Type.Fidelity()
		if stored != nil && i < stored.NumFields() {
			recall(&c, stored.Field(i))
		}
		if geo[c.Name] != nil || hasSpatialType(shape) {
			markSpatial(&c)
		}
		if f.unknownTypes[i] {
			c.Fidelity = c.Fidelity.Worst(schema.Compatible)
			c.Advice = &schema.Finding{
				Severity: schema.Warning, Code: "native_type",
				Message: "typejig does not know its logical type, and exports the values as they are stored",
			}
		}
		columns = append(columns, c)
	}
	return columns, f.meta.GetNumRows(), nil
}

// metadata returns what the file has under a key, if anything.
func (f *openFile) metadata(key string) string {
	if value := f.meta.KeyValueMetadata().FindValue(key); value != nil {
		return *value
	}
	return ""
}

// storedSchema returns nil where a writer left none that can be read.
func storedSchema(encoded string) *arrow.Schema {
	serialized, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil || len(serialized) == 0 {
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
	if hasGeoArrowType(stored) {
		markSpatial(c)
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

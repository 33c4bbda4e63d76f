package parquet

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/schema"
)

// Spatial values keep their bytes, but lose their coordinate reference system. A file marks them in three ways.

// geoParquetColumns returns the columns that GeoParquet's metadata describes, by name.
func geoParquetColumns(geo string) map[string]json.RawMessage {
	var described struct {
		Columns map[string]json.RawMessage `json:"columns"`
	}
	_ = json.Unmarshal([]byte(geo), &described) // anything else under that key is not GeoParquet's
	return described.Columns
}

func hasSpatialType(s *shape) bool {
	if s.column == nil {
		return slices.ContainsFunc(s.members, hasSpatialType)
	}
	switch s.column.LogicalType().(type) {
	case pqschema.GeometryLogicalType, pqschema.GeographyLogicalType:
		return true
	}
	return false
}

func hasGeoArrowType(field arrow.Field) bool {
	if extension, _ := field.Metadata.GetValue("ARROW:extension:name"); strings.HasPrefix(extension, "geoarrow.") {
		return true
	}
	nested, isNested := field.Type.(arrow.NestedType)
	return isNested && slices.ContainsFunc(nested.Fields(), hasGeoArrowType)
}

func markSpatial(c *schema.Column) {
	c.Fidelity = schema.Lossy
	c.Advice = &schema.Finding{
		Severity: schema.Warning, Code: "lossy",
		Message: "the geometries are exported as they are stored, without their coordinate reference system",
	}
}

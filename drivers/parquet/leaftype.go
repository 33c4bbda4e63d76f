package parquet

import (
	"fmt"

	pq "github.com/apache/arrow-go/v18/parquet"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/schema"
)

var physicalKinds = map[pq.Type]schema.Kind{
	pq.Types.Boolean: schema.Bool, pq.Types.Int32: schema.Int32, pq.Types.Int64: schema.Int64,
	pq.Types.Int96: schema.TimestampTZ, pq.Types.Float: schema.Float32, pq.Types.Double: schema.Float64,
	pq.Types.ByteArray: schema.Binary, pq.Types.FixedLenByteArray: schema.Binary,
}

// These are by their width in bits.
var (
	signedKinds   = map[int8]schema.Kind{8: schema.Int8, 16: schema.Int16, 32: schema.Int32, 64: schema.Int64}
	unsignedKinds = map[int8]schema.Kind{8: schema.Int16, 16: schema.Int32, 32: schema.Int64, 64: schema.Uint64}
)

// leafType counts on arrow-go, which refuses a logical type on a physical one that cannot have it.
func leafType(column *pqschema.Column) (t schema.Type, err error) {
	physical, known := physicalKinds[column.PhysicalType()]
	if !known {
		return t, unsupported(fmt.Sprintf("the physical type %d", column.PhysicalType()), "with another type")
	}
	switch logical := column.LogicalType().(type) {
	case pqschema.StringLogicalType, pqschema.NullLogicalType:
		t.Kind = schema.String
	case pqschema.JSONLogicalType:
		t.Kind = schema.JSON
	case pqschema.EnumLogicalType:
		t.Kind = schema.Enum
	case pqschema.UUIDLogicalType:
		t.Kind = schema.UUID
	case pqschema.IntervalLogicalType:
		t.Kind = schema.Interval
	case pqschema.Float16LogicalType:
		t.Kind = schema.Float32
	case pqschema.DateLogicalType:
		t.Kind = schema.Date
	case pqschema.TimeLogicalType:
		t.Kind = schema.Time
	case pqschema.TimestampLogicalType:
		if t.Kind = schema.Timestamp; logical.IsAdjustedToUTC() {
			t.Kind = schema.TimestampTZ
		}
	case pqschema.IntLogicalType:
		if t.Kind = unsignedKinds[logical.BitWidth()]; logical.IsSigned() {
			t.Kind = signedKinds[logical.BitWidth()]
		}
	case pqschema.DecimalLogicalType:
		t = schema.Type{Kind: schema.Decimal, Precision: int(logical.Precision()), Scale: int(logical.Scale())}
	default:
		if t.Kind = physical; column.PhysicalType() == pq.Types.FixedLenByteArray {
			t.Length = column.TypeLength()
		}
	}
	return t, nil
}

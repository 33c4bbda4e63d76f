package source

import (
	"fmt"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/drivers/internal/infinity"
	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// appender appends one value of a column, and returns about how many bytes it took.
type appender func(row int, out *vector.Vector) int

// decoder reads one type. The statement casts to sqlType, so that bind can rely on the layout in memory.
type decoder struct {
	sqlType string
	// bind returns the appender for a column's values that are not NULL.
	bind func(column) appender
}

// appender returns the one for all of a column's values.
func (d decoder) appender(c column) appender {
	appendValue, nulls := d.bind(c), c.nulls()
	if nulls == nil {
		return appendValue
	}
	return func(row int, out *vector.Vector) int {
		if nulls.has(row) {
			out.AppendNull()
			return 0
		}
		return appendValue(row, out)
	}
}

// fixedSize is what a value of fixed width is taken to weigh.
const fixedSize = 8

// fixed returns the decoder of a type that is laid out as T.
func fixed[T any](sqlType string, add func(T, *vector.Vector)) decoder {
	return decoder{sqlType: sqlType, bind: func(c column) appender {
		values := valuesOf[T](c)
		return func(row int, out *vector.Vector) int {
			add(values[row], out)
			return fixedSize
		}
	}}
}

// variable returns the decoder of VARCHAR or BLOB.
func variable(sqlType string, add func([]byte, *vector.Vector)) decoder {
	return decoder{sqlType: sqlType, bind: func(c column) appender {
		values := valuesOf[varchar](c)
		return func(row int, out *vector.Vector) int {
			value := values[row].bytes()
			add(value, out)
			return len(value)
		}
	}}
}

type typePair struct {
	native string
	kind   schema.Kind
}

var fixedDecoders = map[typePair]decoder{
	{native: "boolean", kind: schema.Bool}:            fixed("BOOLEAN", appendBool),
	{native: "tinyint", kind: schema.Int8}:            fixed("TINYINT", appendInteger[int8]),
	{native: "smallint", kind: schema.Int16}:          fixed("SMALLINT", appendInteger[int16]),
	{native: "integer", kind: schema.Int32}:           fixed("INTEGER", appendInteger[int32]),
	{native: "bigint", kind: schema.Int64}:            fixed("BIGINT", appendInteger[int64]),
	{native: "utinyint", kind: schema.Int16}:          fixed("UTINYINT", appendInteger[uint8]),
	{native: "usmallint", kind: schema.Int32}:         fixed("USMALLINT", appendInteger[uint16]),
	{native: "uinteger", kind: schema.Int64}:          fixed("UINTEGER", appendInteger[uint32]),
	{native: "ubigint", kind: schema.Uint64}:          fixed("UBIGINT", appendInteger[uint64]),
	{native: "float", kind: schema.Float32}:           fixed("FLOAT", appendFloat[float32]),
	{native: "float", kind: schema.Float64}:           fixed("FLOAT", appendFloat[float32]),
	{native: "double", kind: schema.Float64}:          fixed("DOUBLE", appendFloat[float64]),
	{native: "date", kind: schema.Date}:               fixed("DATE", appendMoment[int32](math.MaxInt32)),
	{native: "timestamp", kind: schema.Timestamp}:     fixed("TIMESTAMP", appendMoment[int64](math.MaxInt64)),
	{native: "timestamp_s", kind: schema.Timestamp}:   fixed("TIMESTAMP", appendMoment[int64](math.MaxInt64)),
	{native: "timestamp_ms", kind: schema.Timestamp}:  fixed("TIMESTAMP", appendMoment[int64](math.MaxInt64)),
	{native: "timestamp_ns", kind: schema.Timestamp}:  fixed("TIMESTAMP_NS", appendNanoseconds),
	{native: "timestamptz", kind: schema.TimestampTZ}: fixed("TIMESTAMPTZ", appendMoment[int64](math.MaxInt64)),
	{native: "interval", kind: schema.Interval}:       fixed("INTERVAL", appendInterval),
}

// maxPrecision is that of DuckDB's decimals, which are 128 bits wide at most.
const maxPrecision = 38

// scalarDecoder goes by way of DuckDB's text for each pair of types that it has no quicker way for.
func scalarDecoder(t sqlType, wanted schema.Type) decoder {
	if d, found := fixedDecoders[typePair{native: t.Name, kind: wanted.Kind}]; found {
		return d
	}
	isOwnDecimal := t.Name == "decimal" && wanted.Precision == t.Precision && wanted.Scale == t.Scale
	switch {
	case isOwnDecimal && t.Precision <= vector.MaxSmallPrecision:
		return fixed(fmt.Sprintf("DECIMAL(%d,%d)", vector.MaxSmallPrecision, t.Scale), appendInteger[int64])
	case isOwnDecimal:
		return fixed(fmt.Sprintf("DECIMAL(%d,%d)", maxPrecision, t.Scale), appendWide)
	case t.Name == "blob":
		return variable("BLOB", dbfile.TextDecoder(wanted))
	}
	return variable("VARCHAR", dbfile.TextDecoder(wanted))
}

func appendBool(b uint8, out *vector.Vector) { out.AppendBool(b != 0) }

func appendInteger[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](n T, out *vector.Vector) {
	out.AppendInt(int64(n))
}

func appendFloat[T float32 | float64](f T, out *vector.Vector) { out.AppendFloat(float64(f)) }

func appendWide(n hugeint, out *vector.Vector) {
	out.AppendWide(decimal256.FromDecimal128(decimal128.New(n.upper, n.lower)))
}

func appendInterval(v interval, out *vector.Vector) {
	out.Bytes = convert.AppendInterval(out.Bytes, v.months, v.days, v.micros)
	out.EndBytes()
}

// appendMoment takes days or microseconds since 1970.
func appendMoment[T int32 | int64](largest T) func(T, *vector.Vector) {
	return func(count T, out *vector.Vector) {
		if !infinity.Reject(count, largest, out) {
			out.AppendInt(int64(count))
		}
	}
}

func appendNanoseconds(count int64, out *vector.Vector) {
	if infinity.Reject(count, math.MaxInt64, out) {
		return
	}
	if count%1000 != 0 {
		text := time.Unix(0, count).UTC().Format("2006-01-02T15:04:05.999999999")
		out.AppendReject(text, "is finer than a microsecond")
		return
	}
	out.AppendInt(count / 1000)
}

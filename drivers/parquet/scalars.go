package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal256"
	"github.com/apache/arrow-go/v18/arrow/float16"
	pq "github.com/apache/arrow-go/v18/parquet"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// scalarAppender appends value i of a leaf's run, and returns how many bytes it has beyond a number's.
type scalarAppender func(i int, out *vector.Vector) int

// newScalars returns room for a run of a leaf's values, and what appends them as its canonical type.
func newScalars(s *shape, runLength int) (leafValues, scalarAppender) {
	switch s.column.PhysicalType() {
	case pq.Types.Boolean:
		return newNumbers(runLength, func(b bool, out *vector.Vector) { out.AppendBool(b) })
	case pq.Types.Int32:
		return newNumbers(runLength, integerAppender[int32](s))
	case pq.Types.Int64:
		return newNumbers(runLength, integerAppender[int64](s))
	case pq.Types.Int96:
		return newNumbers(runLength, appendInt96)
	case pq.Types.Float:
		return newNumbers(runLength, func(f float32, out *vector.Vector) { out.AppendFloat(float64(f)) })
	case pq.Types.Double:
		return newNumbers(runLength, func(f float64, out *vector.Vector) { out.AppendFloat(f) })
	}
	values, appendBytes := make([]pq.ByteArray, runLength), bytesAppender(s.Type)
	return &byteArrays{values: values}, func(i int, out *vector.Vector) int {
		appendBytes(values[i], out)
		return len(values[i])
	}
}

func newNumbers[T any](runLength int, appendNumber func(T, *vector.Vector)) (leafValues, scalarAppender) {
	values := make([]T, runLength)
	return &numbers[T]{values: values}, func(i int, out *vector.Vector) int {
		appendNumber(values[i], out)
		return 0
	}
}

var timeUnits = map[pqschema.TimeUnitType]arrow.TimeUnit{
	pqschema.TimeUnitMillis: arrow.Millisecond,
	pqschema.TimeUnitMicros: arrow.Microsecond,
	pqschema.TimeUnitNanos:  arrow.Nanosecond,
}

func integerAppender[T int32 | int64](s *shape) func(T, *vector.Vector) {
	switch logical := s.column.LogicalType().(type) {
	case pqschema.DateLogicalType:
		return func(days T, out *vector.Vector) { appendDate(int64(days), out) }
	case pqschema.TemporalLogicalType:
		unit, kind := timeUnits[logical.TimeUnit()], s.Type.Kind
		return func(count T, out *vector.Vector) { appendMoment(int64(count), unit, kind, out) }
	case pqschema.DecimalLogicalType:
		return smallDecimalAppender[T](&s.Type)
	case pqschema.IntLogicalType:
		unused := uint8(64 - logical.BitWidth())
		if logical.IsSigned() {
			return func(n T, out *vector.Vector) { out.AppendInt(int64(n) << unused >> unused) }
		}
		return func(n T, out *vector.Vector) { out.AppendInt(int64(uint64(n) << unused >> unused)) }
	}
	return func(n T, out *vector.Vector) { out.AppendInt(int64(n)) }
}

func smallDecimalAppender[T int32 | int64](t *schema.Type) func(T, *vector.Vector) {
	bound := int64(math.Pow10(t.Precision)) // exact for the 18 digits that an integer may hold
	return func(n T, out *vector.Vector) {
		if unscaled := int64(n); -bound < unscaled && unscaled < bound {
			out.AppendInt(unscaled)
		} else {
			appendDecimal(decimal256.FromI64(unscaled), t, out)
		}
	}
}

func bytesAppender(t schema.Type) func([]byte, *vector.Vector) {
	switch t.Kind {
	case schema.Decimal:
		return func(value []byte, out *vector.Vector) { appendBigEndian(value, &t, out) }
	case schema.Interval:
		return appendInterval
	case schema.Float32:
		return appendFloat16
	}
	return func(value []byte, out *vector.Vector) { out.AppendBytes(value) }
}

// appendBigEndian reads a decimal's unscaled value, in two's complement of any length.
func appendBigEndian(value []byte, t *schema.Type, out *vector.Vector) {
	var wide [32]byte
	if len(value) == 0 || len(value) > len(wide) {
		out.AppendReject(hex.EncodeToString(value), "is not the bytes of a decimal")
		return
	}
	if isNegative := value[0] >= 0x80; isNegative {
		for i := range wide {
			wide[i] = 0xff
		}
	}
	copy(wide[len(wide)-len(value):], value)
	unscaled := decimal256.New(binary.BigEndian.Uint64(wide[:]), binary.BigEndian.Uint64(wide[8:]),
		binary.BigEndian.Uint64(wide[16:]), binary.BigEndian.Uint64(wide[24:]))
	appendDecimal(unscaled, t, out)
}

func appendDecimal(unscaled decimal256.Num, t *schema.Type, out *vector.Vector) {
	switch {
	case !unscaled.FitsInPrecision(int32(t.Precision)):
		out.AppendReject(unscaled.ToString(int32(t.Scale)), "has more digits than the file's own "+t.String())
	case t.Precision > vector.MaxSmallPrecision:
		out.AppendWide(unscaled)
	default:
		out.AppendInt(int64(unscaled.LowBits()))
	}
}

// appendFloat16 scales subnormal numbers itself, as arrow-go gets them wrong.
func appendFloat16(value []byte, out *vector.Vector) {
	const exponent, fraction, smallest = 0x7c00, 0x03ff, 0x1p-24
	bits := binary.LittleEndian.Uint16(value)
	number := float64(float16.FromBits(bits).Float32())
	if bits&exponent == 0 {
		number = math.Copysign(float64(bits&fraction)*smallest, number)
	}
	out.AppendFloat(number)
}

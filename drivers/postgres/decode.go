package postgres

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// decoder appends a value that is not NULL, given in the server's binary format.
type decoder func(value []byte, out *vector.Vector)

// PostgreSQL counts from 2000, and files from 1970.
const (
	epochDays    = 10957
	microsPerDay = 86_400_000_000
	epochMicros  = epochDays * microsPerDay
)

type typePair struct {
	native string
	kind   schema.Kind
}

var decoders = map[typePair]decoder{
	{"bool", schema.Bool}:               func(v []byte, out *vector.Vector) { out.AppendBool(v[0] != 0) },
	{"int2", schema.Int16}:              func(v []byte, out *vector.Vector) { out.AppendInt(int16At(v, 0)) },
	{"int4", schema.Int32}:              func(v []byte, out *vector.Vector) { out.AppendInt(int32At(v, 0)) },
	{"int8", schema.Int64}:              func(v []byte, out *vector.Vector) { out.AppendInt(int64At(v, 0)) },
	{"float4", schema.Float32}:          decodeFloat32,
	{"float8", schema.Float64}:          decodeFloat64,
	{"text", schema.String}:             decodeBytes,
	{"varchar", schema.String}:          decodeBytes,
	{"bpchar", schema.String}:           decodeBytes,
	{"name", schema.String}:             decodeBytes,
	{"enum", schema.Enum}:               decodeBytes,
	{"bytea", schema.Binary}:            decodeBytes,
	{"uuid", schema.UUID}:               decodeBytes,
	{"json", schema.JSON}:               decodeBytes,
	{"jsonb", schema.JSON}:              decodeJSONB,
	{"date", schema.Date}:               decodeDate,
	{"time", schema.Time}:               decodeTime,
	{"timestamp", schema.Timestamp}:     timestampDecoder("2006-01-02T15:04:05.999999"),
	{"timestamptz", schema.TimestampTZ}: timestampDecoder(time.RFC3339Nano),
	{"interval", schema.Interval}:       decodeInterval,
}

// binaryDecoder returns nil for a pair that must go by way of the server's text.
func (c *typeCatalog) binaryDecoder(t pgType, wanted schema.Type) decoder {
	isWideDecimal := wanted.Kind == schema.Decimal && wanted.Precision > vector.MaxSmallPrecision
	switch {
	case t.Name == "numeric" && (wanted.Kind == schema.Decimal || wanted.Kind == schema.String):
		return numericDecoder(wanted)
	case t.Name == "money" && isWideDecimal && wanted.Scale == c.moneyScale:
		return decodeMoney
	}
	return decoders[typePair{t.Name, wanted.Kind}]
}

func textDecoder(wanted schema.Type) decoder {
	if wanted.Kind == schema.String {
		return decodeBytes // the engine checks its length
	}
	return convert.NewDecoder(wanted)
}

func int16At(v []byte, at int) int64 { return int64(int16(binary.BigEndian.Uint16(v[at:]))) }
func int32At(v []byte, at int) int64 { return int64(int32(binary.BigEndian.Uint32(v[at:]))) }
func int64At(v []byte, at int) int64 { return int64(binary.BigEndian.Uint64(v[at:])) }

// decodeField decodes the length-prefixed value that starts data, and returns the rest.
func decodeField(data []byte, decode decoder, out *vector.Vector) (rest []byte, ok bool) {
	if len(data) < 4 {
		return nil, false
	}
	size, data := int(int32At(data, 0)), data[4:]
	switch {
	case size < 0:
		out.AppendNull()
		return data, true
	case size > len(data):
		return nil, false
	}
	decode(data[:size], out)
	return data[size:], true
}

func decodeBytes(v []byte, out *vector.Vector) { out.AppendBytes(v) }

// decodeJSONB drops the version byte that stands before the text.
func decodeJSONB(v []byte, out *vector.Vector) { out.AppendBytes(v[1:]) }

func decodeMoney(v []byte, out *vector.Vector) { out.AppendWide(decimal256.FromI64(int64At(v, 0))) }

func decodeFloat32(v []byte, out *vector.Vector) {
	out.AppendFloat(float64(math.Float32frombits(binary.BigEndian.Uint32(v))))
}

func decodeFloat64(v []byte, out *vector.Vector) {
	out.AppendFloat(math.Float64frombits(binary.BigEndian.Uint64(v)))
}

func rejectInfinity(positive bool, out *vector.Vector) {
	text := "-infinity"
	if positive {
		text = "infinity"
	}
	out.AppendReject(text, "is not finite")
}

func decodeDate(v []byte, out *vector.Vector) {
	if days := int32At(v, 0); days == math.MaxInt32 || days == math.MinInt32 {
		rejectInfinity(days > 0, out)
	} else {
		out.AppendInt(days + epochDays)
	}
}

func decodeTime(v []byte, out *vector.Vector) {
	if micros := int64At(v, 0); micros < microsPerDay {
		out.AppendInt(micros)
	} else {
		out.AppendReject("24:00:00", "is past the last time of day, 23:59:59.999999")
	}
}

func timestampDecoder(layout string) decoder {
	return func(v []byte, out *vector.Vector) {
		switch micros := int64At(v, 0); {
		case micros == math.MaxInt64 || micros == math.MinInt64:
			rejectInfinity(micros > 0, out)
		case micros >= math.MaxInt64-epochMicros:
			text := time.UnixMicro(micros).UTC().AddDate(0, 0, epochDays).Format(layout)
			out.AppendReject(text, "is past the last timestamp that Parquet holds")
		default:
			out.AppendInt(micros + epochMicros)
		}
	}
}

func decodeInterval(v []byte, out *vector.Vector) {
	micros, days, months := int64At(v, 0), int32At(v, 8), int32At(v, 12)
	if (micros == math.MaxInt64 && days == math.MaxInt32 && months == math.MaxInt32) ||
		(micros == math.MinInt64 && days == math.MinInt32 && months == math.MinInt32) {
		rejectInfinity(micros > 0, out)
		return
	}
	out.Bytes = convert.AppendInterval(out.Bytes, int32(months), int32(days), micros)
	out.EndBytes()
}

// An array starts with its dimensions, a flag and its element type, then the
// size and lower bound of each dimension.
const (
	arrayHeaderSize    = 12
	arrayDimensionSize = 8
)

func arrayDecoder(element decoder) decoder {
	return func(v []byte, out *vector.Vector) {
		dimensions := int(int32At(v, 0))
		switch {
		case dimensions > 1:
			out.AppendReject(arrayBounds(v, dimensions), "has more dimensions than a list (type: json keeps them)")
			return
		case dimensions == 1 && int32At(v, arrayHeaderSize+4) != 1:
			out.AppendReject(arrayBounds(v, dimensions), "does not start at index 1, as a list does")
			return
		}
		for rest := v[arrayHeaderSize+dimensions*arrayDimensionSize:]; len(rest) > 0; {
			rest, _ = decodeField(rest, element, out.Children[0])
		}
		out.EndList()
	}
}

// arrayBounds stands for an array in a message, as in [1:2][1:2]={...}.
func arrayBounds(v []byte, dimensions int) (text string) {
	for d := range dimensions {
		at := arrayHeaderSize + d*arrayDimensionSize
		size, lower := int32At(v, at), int32At(v, at+4)
		text += fmt.Sprintf("[%d:%d]", lower, lower+size-1)
	}
	return text + "={...}"
}

package mysql

import (
	"database/sql/driver"
	"math"
	"strconv"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// decoder appends a value that is not NULL, and returns about how many bytes it took.
type decoder func(value driver.Value, out *vector.Vector) int

// sridSize is what the server puts before a geometry's WKB.
const sridSize = 4

var integerRanges = map[schema.Kind][2]int64{
	schema.Bool:   {0, 1},
	schema.Int8:   {math.MinInt8, math.MaxInt8},
	schema.Int16:  {math.MinInt16, math.MaxInt16},
	schema.Int32:  {math.MinInt32, math.MaxInt32},
	schema.Int64:  {math.MinInt64, math.MaxInt64},
	schema.Uint64: {0, math.MaxInt64}, // the driver gives greater ones as text
}

// newDecoder takes numbers as the driver decoded them. Decimals, dates and
// times arrive as text, and the engine's decoder rejects those that are none.
func newDecoder(resultType string, wanted schema.Type) decoder {
	fromText := convert.NewDecoder(wanted)
	if wanted.Kind.HasLength() || wanted.Kind == schema.JSON {
		fromText = func(text []byte, out *vector.Vector) { out.AppendBytes(text) } // the engine checks these
	}
	if resultType == "GEOMETRY" {
		return func(value driver.Value, out *vector.Vector) int {
			stored, _ := value.([]byte)
			fromText(stored[min(sridSize, len(stored)):], out)
			return len(stored)
		}
	}
	limits, isInteger := integerRanges[wanted.Kind]
	var text []byte
	return func(value driver.Value, out *vector.Vector) int {
		switch v := value.(type) {
		case []byte:
			fromText(v, out)
			return len(v)
		case int64:
			if isInteger && v >= limits[0] && v <= limits[1] {
				out.AppendInt(v)
				return 0
			}
			text = strconv.AppendInt(text[:0], v, 10)
		case float32:
			if wanted.Kind.IsFloat() {
				out.AppendFloat(float64(v))
				return 0
			}
			text = strconv.AppendFloat(text[:0], float64(v), 'g', -1, 32)
		case float64:
			if wanted.Kind == schema.Float64 {
				out.AppendFloat(v)
				return 0
			}
			text = strconv.AppendFloat(text[:0], v, 'g', -1, 64)
		default:
			out.AppendReject("?", "has a type that the driver was not expected to give")
			return 0
		}
		fromText(text, out)
		return len(text)
	}
}

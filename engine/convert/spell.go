package convert

import (
	"encoding/hex"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/calendar"
	"github.com/typejig/typejig/internal/number"
)

// Speller appends the fixed spelling of value i of v, which is not NULL.
type Speller func(text []byte, v *vector.Vector, i int) []byte

// NewSpeller returns the speller for a type: exact decimals, ISO 8601 times,
// hex for binary, and JSON for lists and structs.
func NewSpeller(t schema.Type) Speller {
	switch t.Kind {
	case schema.Bool:
		return spellInts(func(text []byte, n int64) []byte { return strconv.AppendBool(text, n != 0) })
	case schema.Int8, schema.Int16, schema.Int32, schema.Int64:
		return spellInts(func(text []byte, n int64) []byte { return strconv.AppendInt(text, n, 10) })
	case schema.Uint64:
		return spellInts(func(text []byte, n int64) []byte { return strconv.AppendUint(text, uint64(n), 10) })
	case schema.Float32, schema.Float64:
		width := floatWidth(t.Kind)
		return func(text []byte, v *vector.Vector, i int) []byte { return appendFloat(text, v.Floats[i], width) }
	case schema.Decimal:
		if t.Precision > vector.MaxSmallPrecision {
			return func(text []byte, v *vector.Vector, i int) []byte {
				return number.AppendWide(text, v.Wide[i], t.Scale)
			}
		}
		return spellInts(func(text []byte, n int64) []byte { return number.AppendSmall(text, n, t.Scale) })
	case schema.Date:
		return spellInts(calendar.AppendDate)
	case schema.Time:
		return spellInts(calendar.AppendTime)
	case schema.Timestamp:
		return spellInts(calendar.AppendTimestamp)
	case schema.TimestampTZ:
		return spellInts(func(text []byte, n int64) []byte { return append(calendar.AppendTimestamp(text, n), 'Z') })
	case schema.Binary:
		return func(text []byte, v *vector.Vector, i int) []byte { return hex.AppendEncode(text, v.At(i)) }
	case schema.UUID:
		return spellUUID
	case schema.List, schema.Struct:
		return NewJSONSpeller(t)
	}
	return func(text []byte, v *vector.Vector, i int) []byte { return append(text, v.At(i)...) }
}

func spellInts(spell func([]byte, int64) []byte) Speller {
	return func(text []byte, v *vector.Vector, i int) []byte { return spell(text, v.Ints[i]) }
}

func appendFloat(text []byte, f float64, width int) []byte {
	switch {
	case math.IsNaN(f):
		return append(text, "NaN"...)
	case math.IsInf(f, 1):
		return append(text, "Infinity"...)
	case math.IsInf(f, -1):
		return append(text, "-Infinity"...)
	}
	return jsontext.AppendFloat(text, f, width)
}

func spellUUID(text []byte, v *vector.Vector, i int) []byte {
	id := v.At(i)
	for part, digits := range uuidParts {
		if part > 0 {
			text = append(text, '-')
		}
		text = hex.AppendEncode(text, id[:digits/2])
		id = id[digits/2:]
	}
	return text
}

// NewJSONSpeller returns a speller that writes values, NULL included, as JSON.
// What JSON has no type for is a string of its fixed spelling.
func NewJSONSpeller(t schema.Type) Speller {
	var spell Speller
	switch t.Kind {
	case schema.List:
		spell = listSpeller(NewJSONSpeller(*t.Elem))
	case schema.Struct:
		spell = structSpeller(t.Fields)
	default:
		spell = scalarJSONSpeller(t)
	}
	return func(text []byte, v *vector.Vector, i int) []byte {
		if !v.Null[i] {
			return spell(text, v, i)
		}
		if reject, found := v.RejectAt(i); found {
			text, _ = jsontext.AppendQuote(text, reject.Text)
			return text
		}
		return append(text, "null"...)
	}
}

func scalarJSONSpeller(t schema.Type) Speller {
	spell := NewSpeller(t)
	if t.Kind == schema.JSON || t.Kind == schema.Bool || (t.Kind.IsNumber() && !t.Kind.IsFloat()) {
		return spell
	}
	var plain []byte
	return func(text []byte, v *vector.Vector, i int) []byte {
		if t.Kind.IsFloat() && !math.IsNaN(v.Floats[i]) && !math.IsInf(v.Floats[i], 0) {
			return spell(text, v, i)
		}
		plain = spell(plain[:0], v, i)
		quoted, err := jsontext.AppendQuote(text, plain)
		if err != nil {
			// Keep the invalid bytes, so that the value is a misfit and not quietly mended.
			return append(text, plain...)
		}
		return quoted
	}
}

func listSpeller(element Speller) Speller {
	return func(text []byte, v *vector.Vector, i int) []byte {
		text = append(text, '[')
		for e := v.Offsets[i]; e < v.Offsets[i+1]; e++ {
			if e > v.Offsets[i] {
				text = append(text, ',')
			}
			text = element(text, v.Children[0], int(e))
		}
		return append(text, ']')
	}
}

func structSpeller(fields []schema.Field) Speller {
	keys, spellers := make([][]byte, len(fields)), make([]Speller, len(fields))
	for f, field := range fields {
		keys[f], _ = jsontext.AppendQuote(nil, field.Name)
		spellers[f] = NewJSONSpeller(field.Type)
	}
	return func(text []byte, v *vector.Vector, i int) []byte {
		text = append(text, '{')
		for f, spell := range spellers {
			if f > 0 {
				text = append(text, ',')
			}
			text = spell(append(append(text, keys[f]...), ':'), v.Children[f], i)
		}
		return append(text, '}')
	}
}

func jsonEncoder(from schema.Type) step {
	spell, store := NewJSONSpeller(from), fitLength(schema.Type{Kind: schema.String})
	var text []byte
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		text = spell(text[:0], in, i)
		return store(text, out)
	}
}

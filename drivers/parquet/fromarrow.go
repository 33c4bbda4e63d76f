package parquet

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// appender appends value i of an Arrow array, NULL included.
type appender func(values arrow.Array, i int, out *vector.Vector)

// newAppender reads what a file stores as one type into a vector of another that holds it.
func newAppender(stored, wanted schema.Type) appender {
	var present appender
	switch {
	case stored.Kind == schema.List && wanted.Kind == schema.List:
		present = listAppender(newAppender(*stored.Elem, *wanted.Elem))
	case stored.Kind == schema.Struct && wanted.Kind == schema.Struct:
		present = structAppender(stored, wanted)
	case stored.Equal(wanted), stored.Kind == schema.Binary && wanted.Kind == schema.Binary,
		stored.Kind.IsText() && (wanted.Kind.IsText() || wanted.Kind == schema.Interval):
		present = leafAppender(stored)
	default:
		present = widener(stored, wanted)
	}
	return func(values arrow.Array, i int, out *vector.Vector) {
		if values.IsNull(i) || values.DataType().ID() == arrow.NULL {
			out.AppendNull()
			return
		}
		if extension, ok := values.(array.ExtensionArray); ok {
			values = extension.Storage()
		}
		present(values, i, out)
	}
}

func listAppender(element appender) appender {
	return func(values arrow.Array, i int, out *vector.Vector) {
		list := values.(array.ListLike)
		for e, end := list.ValueOffsets(i); e < end; e++ {
			element(list.ListValues(), int(e), out.Children[0])
		}
		out.EndList()
	}
}

func structAppender(stored, wanted schema.Type) appender {
	places, fields := make([]int, len(wanted.Fields)), make([]appender, len(wanted.Fields))
	for f, field := range wanted.Fields {
		places[f] = slices.IndexFunc(stored.Fields, func(s schema.Field) bool { return s.Name == field.Name })
		if places[f] < 0 {
			inAnyCase := func(s schema.Field) bool { return strings.EqualFold(s.Name, field.Name) }
			places[f] = slices.IndexFunc(stored.Fields, inAnyCase)
		}
		if places[f] >= 0 {
			fields[f] = newAppender(stored.Fields[places[f]].Type, field.Type)
		}
	}
	return func(values arrow.Array, i int, out *vector.Vector) {
		for f, appendField := range fields {
			if appendField == nil {
				out.Children[f].AppendNull()
			} else {
				appendField(values.(*array.Struct).Field(places[f]), i, out.Children[f])
			}
		}
		out.EndStruct()
	}
}

// widener goes by a value's fixed spelling, which is exact for every type.
func widener(stored, wanted schema.Type) appender {
	read, value, spell := newAppender(stored, stored), vector.New(stored), convert.NewSpeller(stored)
	if wanted.Kind == schema.JSON {
		spell = convert.NewJSONSpeller(stored)
	}
	if stored.Kind == schema.Float32 && wanted.Kind == schema.Float64 {
		return read // its shortest spelling is another float64
	}
	decode := func(text []byte, out *vector.Vector) { out.AppendReject(string(text), "is not a "+string(wanted.Kind)) }
	if !wanted.Kind.IsNested() {
		decode = convert.NewDecoder(wanted)
	}
	var text []byte
	return func(values arrow.Array, i int, out *vector.Vector) {
		value.Truncate(0)
		read(values, i, value)
		if len(value.Rejects) > 0 {
			text = append(text[:0], value.Rejects[0].Text...)
		} else {
			text = spell(text[:0], value, 0)
		}
		decode(text, out)
	}
}

func leafAppender(t schema.Type) appender {
	return func(values arrow.Array, i int, out *vector.Vector) {
		switch values := values.(type) {
		case *array.Int64:
			out.AppendInt(values.Value(i))
		case *array.String:
			out.Bytes = append(out.Bytes, values.Value(i)...)
			out.EndBytes()
		case *array.Binary:
			out.AppendBytes(values.Value(i))
		case *array.Int32:
			out.AppendInt(int64(values.Value(i)))
		case *array.Int16:
			out.AppendInt(int64(values.Value(i)))
		case *array.Int8:
			out.AppendInt(int64(values.Value(i)))
		case *array.Uint64:
			out.AppendInt(int64(values.Value(i)))
		case *array.Uint32:
			out.AppendInt(int64(values.Value(i)))
		case *array.Uint16:
			out.AppendInt(int64(values.Value(i)))
		case *array.Uint8:
			out.AppendInt(int64(values.Value(i)))
		case *array.Boolean:
			out.AppendBool(values.Value(i))
		case *array.Float64:
			out.AppendFloat(values.Value(i))
		case *array.Float32:
			out.AppendFloat(float64(values.Value(i)))
		case *array.Float16:
			out.AppendFloat(float64(values.Value(i).Float32()))
		case *array.Decimal128:
			appendDecimal(decimal256.FromDecimal128(values.Value(i)), t, out)
		case *array.Decimal256:
			appendDecimal(values.Value(i), t, out)
		case *array.Date32:
			appendDate(int64(values.Value(i)), out)
		case *array.Time32:
			appendMoment(int64(values.Value(i)), arrow.Millisecond, t.Kind, out)
		case *array.Time64:
			appendMoment(int64(values.Value(i)), values.DataType().(*arrow.Time64Type).Unit, t.Kind, out)
		case *array.Timestamp:
			appendMoment(int64(values.Value(i)), values.DataType().(*arrow.TimestampType).Unit, t.Kind, out)
		case *array.FixedSizeBinary:
			appendFixed(values.Value(i), t.Kind, out)
		default:
			out.AppendReject(values.ValueStr(i), "has a type that typejig cannot read")
		}
	}
}

func appendDecimal(unscaled decimal256.Num, t schema.Type, out *vector.Vector) {
	switch {
	case !unscaled.FitsInPrecision(int32(t.Precision)):
		out.AppendReject(unscaled.ToString(int32(t.Scale)), "has more digits than the file's own "+t.String())
	case t.Precision > vector.MaxSmallPrecision:
		out.AppendWide(unscaled)
	default:
		out.AppendInt(int64(unscaled.LowBits()))
	}
}

func appendFixed(value []byte, kind schema.Kind, out *vector.Vector) {
	switch kind {
	case schema.Interval:
		appendInterval(value, out)
	case schema.TimestampTZ:
		appendInt96(value, out)
	default:
		out.AppendBytes(value)
	}
}

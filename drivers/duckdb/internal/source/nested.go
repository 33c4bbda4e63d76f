package source

import (
	"fmt"
	"strings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// newDecoder takes a type, and the canonical type that was made of it.
func newDecoder(t sqlType, wanted schema.Type) decoder {
	switch t.shape {
	case listShape:
		element := newDecoder(t.members[0].sqlType, *wanted.Elem)
		return listDecoder(element.sqlType+"[]", element)
	case structShape:
		fields := memberDecoders(t.members, wanted.Fields)
		return structDecoder("STRUCT"+fieldList(t.members, fields), fields)
	case mapShape: // which is laid out as a list of structs
		pair := memberDecoders(t.members, wanted.Elem.Fields)
		return listDecoder(fmt.Sprintf("MAP(%s, %s)", pair[0].sqlType, pair[1].sqlType), structDecoder("", pair))
	case unionShape: // which is laid out as a struct that starts with the index of its member
		fields := memberDecoders(t.members, wanted.Fields[1:])
		tag := fixed("", func(i uint8, out *vector.Vector) {
			out.Bytes = append(out.Bytes, t.members[i].name...)
			out.EndBytes()
		})
		return structDecoder("UNION"+fieldList(t.members, fields), append([]decoder{tag}, fields...))
	}
	return scalarDecoder(t, wanted)
}

func memberDecoders(members []member, wanted []schema.Field) []decoder {
	decoders := make([]decoder, len(members))
	for i, m := range members {
		decoders[i] = newDecoder(m.sqlType, wanted[i].Type)
	}
	return decoders
}

func fieldList(members []member, decoders []decoder) string {
	fields := make([]string, len(members))
	for i, m := range members {
		fields[i] = dbfile.Quote(m.name) + " " + decoders[i].sqlType
	}
	return "(" + strings.Join(fields, ", ") + ")"
}

func listDecoder(sqlType string, element decoder) decoder {
	return decoder{sqlType: sqlType, bind: func(c column) appender {
		lists := valuesOf[listEntry](c)
		appendElement := element.appender(c.elements())
		return func(row int, out *vector.Vector) (size int) {
			list := lists[row]
			for i := range list.length {
				size += appendElement(int(list.offset+i), out.Children[0])
			}
			out.EndList()
			return size
		}
	}}
}

func structDecoder(sqlType string, fields []decoder) decoder {
	return decoder{sqlType: sqlType, bind: func(c column) appender {
		appenders := make([]appender, len(fields))
		for i, field := range fields {
			appenders[i] = field.appender(c.field(i))
		}
		return func(row int, out *vector.Vector) (size int) {
			for i, appendField := range appenders {
				size += appendField(row, out.Children[i])
			}
			out.EndStruct()
			return size
		}
	}}
}

// jsonDecoder spells a nested value as the engine does, which keeps every digit, and the text of what is rejected.
func jsonDecoder(typed decoder, t schema.Type) decoder {
	scratch := vector.New(t)
	spell := convert.NewJSONSpeller(t)
	return decoder{sqlType: typed.sqlType, bind: func(c column) appender {
		appendTyped := typed.bind(c)
		return func(row int, out *vector.Vector) int {
			scratch.Truncate(0)
			appendTyped(row, scratch)
			before := len(out.Bytes)
			out.Bytes = spell(out.Bytes, scratch, 0)
			out.EndBytes()
			return len(out.Bytes) - before
		}
	}}
}

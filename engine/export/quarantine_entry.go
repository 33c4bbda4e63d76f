package export

import (
	"encoding/base64"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// entryWriter spells quarantined rows as lines of JSON. No dropped or redacted value gets into one.
type entryWriter struct {
	source  string
	columns []entryColumn
	// keys are the places in columns of those that name a row.
	keys []int
	// hidesValues is set if the layout hides a column or a field, which an unparsable row's text may hold.
	hidesValues bool
}

// entryColumn spells one of the layout's columns.
type entryColumn struct {
	name  string
	spell convert.Speller
	// hides is set if the source's value may not be shown. The converted value then stands for it.
	hides bool
}

func newEntryWriter(in Input, source string) *entryWriter {
	mappings := in.Layout.SourceColumns()
	w := &entryWriter{source: source, hidesValues: in.HidesBadRows || len(mappings) < len(in.Layout.Source.Columns)}
	for _, m := range mappings {
		column := entryColumn{name: m.Source.Name, spell: sourceSpeller(m), hides: m.Hides()}
		if column.hides {
			column.spell = convert.NewJSONSpeller(m.Type)
			w.hidesValues = true
		}
		w.columns = append(w.columns, column)
	}
	for _, key := range in.rowKey() {
		if key.index >= 0 {
			w.keys = append(w.keys, key.index)
		}
	}
	return w
}

// sourceSpeller writes a column's source values as JSON, with nothing lost.
func sourceSpeller(m schema.Mapping) convert.Speller {
	form := convert.ReadForm(m)
	stored := convert.ReadType(m.Source, form)
	switch form {
	case schema.JSONForm:
		stored.Kind = schema.JSON
	case schema.BinaryForm:
		stored.Kind = schema.Binary
	}
	return convert.NewJSONSpeller(stored)
}

// appendMisfit appends the entry of a row that was converted, but has a value that does not fit.
func (w *entryWriter) appendMisfit(text []byte, b *batch, out []*vector.Vector, cause culprit) []byte {
	value := func(text []byte, i int) []byte {
		column, values := w.columns[i], b.columns[i]
		if column.hides {
			values = out[i]
		}
		text = append(appendString(text, column.name), ':')
		return append(appendValue(text, column.spell(nil, values, cause.Row)), ',')
	}
	where, isInFile := b.placeOf(cause.Row)
	if isInFile {
		text = appendPlace(text, where)
	} else {
		text = appendString(append(text, `{"source":`...), w.source)
	}
	if !isInFile && len(w.keys) > 0 {
		text = append(text, `,"key":{`...)
		for _, i := range w.keys {
			text = value(text, i)
		}
		text[len(text)-1] = '}'
	}
	text = appendString(append(text, `,"column":`...), cause.Column)
	text = appendString(append(text, `,"reason":`...), cause.Value+" "+cause.Reason)
	text = append(text, `,"row":{`...)
	for i := range w.columns {
		text = value(text, i)
	}
	return append(text[:len(text)-1], "}}\n"...)
}

// appendBadRow appends the entry of a row that could not be parsed.
func (w *entryWriter) appendBadRow(text []byte, row badRow) []byte {
	text = appendPlace(text, row.place)
	text = appendString(append(text, `,"column":null,"reason":`...), "the row "+row.Reason)
	if !w.hidesValues {
		text = appendAnyBytes(append(text, `,"row":`...), []byte(row.Text))
	}
	return append(text, "}\n"...)
}

func appendPlace(text []byte, where place) []byte {
	text = appendString(append(text, `{"source":`...), where.file)
	return strconv.AppendInt(append(text, `,"line":`...), where.line, 10)
}

// appendString writes U+FFFD for any byte that is not UTF-8.
func appendString(text []byte, value string) []byte {
	text, _ = jsontext.AppendQuote(text, value)
	return text
}

// appendAnyBytes keeps bytes that no JSON string holds, as {"base64": "..."}.
func appendAnyBytes(text, value []byte) []byte {
	if utf8.Valid(value) {
		return appendString(text, string(value))
	}
	text = base64.StdEncoding.AppendEncode(append(text, `{"base64":"`...), value)
	return append(text, `"}`...)
}

// appendValue puts JSON on one line. What is not valid JSON, which may be why the row is here, is kept as text.
func appendValue(text []byte, value jsontext.Value) []byte {
	compact := value.Clone()
	if compact.Compact() != nil || !compact.IsValid(jsontext.AllowDuplicateNames(true)) {
		return appendAnyBytes(text, value)
	}
	return append(text, compact...)
}

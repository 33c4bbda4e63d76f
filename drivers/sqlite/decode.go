package sqlite

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// decoder has, for each storage class, what becomes of such a value in one column.
type decoder struct {
	integer    func(int64, *vector.Vector)
	real       func(float64, *vector.Vector)
	text, blob func([]byte, *vector.Vector)
}

// decode appends a value of a row, and returns about how many bytes it took.
func (d *decoder) decode(row statement, i int, out *vector.Vector) (size int) {
	switch row.class(i) {
	case integerClass:
		d.integer(row.integer(i), out)
	case realClass:
		d.real(row.real(i), out)
	case textClass:
		text := row.text(i)
		d.text(text, out)
		return len(text)
	case blobClass:
		blob := row.blob(i)
		d.blob(blob, out)
		return len(blob)
	case nullClass:
		out.AppendNull()
	}
	return 0
}

const uuidSize = 16

// textAffinity finds the declarations under which SQLite stores even a number as text.
var textAffinity = regexp.MustCompile(`char|clob|text`)

// newDecoder takes a value by way of its text, unless its class is the column's own.
func newDecoder(column export.ScanColumn) *decoder {
	wanted := dbfile.WantedType(column)
	fromText := dbfile.TextDecoder(wanted)
	d := &decoder{text: fromText, blob: rejectBlob}
	d.spellNumbers(fromText)
	if wanted.Kind.IsNumber() && !textAffinity.MatchString(column.Column.Native) {
		d.text = rejectAs("is stored as text, not as a number")
	}
	switch {
	case wanted.Kind == schema.Int64:
		d.integer = func(n int64, out *vector.Vector) { out.AppendInt(n) }
	case wanted.Kind == schema.Float64:
		d.real = func(f float64, out *vector.Vector) { out.AppendFloat(f) }
	case wanted.Kind == schema.Bool:
		d.text = rejectAs("is stored as text")
	case wanted.Kind == schema.Binary && column.Form == schema.BinaryForm: // the column declares no class
		d.blob = fromText
	case wanted.Kind == schema.Binary:
		d.blob = fromText
		d.text = rejectAs("is stored as text, not as a blob")
		d.spellNumbers(rejectAs("is stored as a number, not as a blob"))
	case wanted.Kind == schema.UUID:
		d.blob = decodeUUID
	case wanted.Kind.IsText() && column.Column.Type.Kind.IsText():
		d.blob = rejectAs("is stored as a blob")
	}
	return d
}

// spellNumbers has integers and reals go to a decoder of text.
func (d *decoder) spellNumbers(fromText func([]byte, *vector.Vector)) {
	var text []byte
	d.integer = func(n int64, out *vector.Vector) {
		text = strconv.AppendInt(text[:0], n, 10)
		fromText(text, out)
	}
	d.real = func(f float64, out *vector.Vector) {
		text = appendReal(text[:0], f)
		fromText(text, out)
	}
}

// appendReal gives the fewest digits that mean the real. As in SQLite, it is never spelled like an integer.
func appendReal(text []byte, f float64) []byte {
	switch {
	case math.IsInf(f, 1):
		return append(text, "Infinity"...)
	case math.IsInf(f, -1):
		return append(text, "-Infinity"...)
	}
	text = jsontext.AppendFloat(text, f, 64)
	if !bytes.ContainsAny(text, ".e") {
		text = append(text, ".0"...)
	}
	return text
}

func rejectAs(reason string) func([]byte, *vector.Vector) {
	return func(text []byte, out *vector.Vector) { out.AppendForeign(string(text), reason) }
}

// rejectBlob spells it as SQL does. Its own bytes could be taken for a number or a date.
func rejectBlob(blob []byte, out *vector.Vector) {
	out.AppendReject(fmt.Sprintf("X'%X'", blob), "is stored as a blob")
}

func decodeUUID(blob []byte, out *vector.Vector) {
	if len(blob) != uuidSize {
		rejectBlob(blob, out)
		return
	}
	out.AppendBytes(blob)
}

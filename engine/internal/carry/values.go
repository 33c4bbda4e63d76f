package carry

import (
	"encoding/hex"
	"regexp"
	"slices"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const emptyList = "[]"

// converted returns what an export would make of some of a column's values, without NULLs and repeats.
// It reports whether they all fit, and are literals in every target.
func converted(m schema.Mapping, texts ...string) (values []string, fit bool) {
	form := convert.ReadForm(m)
	if m.Source.Type.Kind.IsNested() || form != m.Source.Form {
		isEmptyList := slices.Equal(texts, []string{emptyList})
		return texts, isEmptyList && (m.Type.Kind == schema.List || m.Type.Kind == schema.JSON)
	}
	from := convert.ReadType(m.Source, form)
	in, decode := vector.New(from), convert.NewDecoder(from)
	for _, text := range texts {
		value := []byte(text)
		if from.Kind == schema.Binary {
			value, _ = hex.DecodeString(text) // a driver has encoded it
		}
		decode(value, in)
	}
	m.Nullable, m.Conversion.OnMisfit = true, schema.Fail
	converter, err := convert.New(m)
	if err != nil || len(in.Rejects) > 0 || m.Type.Kind.IsNested() {
		return nil, false
	}
	out, _, err := converter.Convert(in)
	if err != nil {
		return nil, false
	}
	spell, isSeen := convert.NewSpeller(m.Type), map[string]bool{}
	for i := range out.Len() {
		if out.Null[i] {
			continue
		}
		value := string(spell(nil, out, i))
		if !isLiteral(m.Type.Kind, value) {
			return nil, false
		}
		if !isSeen[value] {
			values, isSeen[value] = append(values, value), true
		}
	}
	return values, true
}

var (
	finiteNumber = regexp.MustCompile(`^-?\d`)
	usualYear    = regexp.MustCompile(`^\d{4}-`)
)

func isLiteral(kind schema.Kind, value string) bool {
	switch {
	case kind.IsFloat():
		return finiteNumber.MatchString(value)
	case kind == schema.Date || kind == schema.Timestamp || kind == schema.TimestampTZ:
		return usualYear.MatchString(value) && value >= "0001"
	}
	return true
}

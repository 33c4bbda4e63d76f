// Package infer finds the type that holds every value of a file's column. The
// result does not depend on the order of the values. Where a spelling has two
// readings, the column stays text and carries advice.
package infer

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// Empty is the native type of a column that has no values.
const Empty = "empty"

// Rules are what the columns of one set of files share.
type Rules struct {
	infers bool
	locale string
	// styles are the point's and the comma's, or else the locale's and its fallbacks.
	styles []style
	// order is how the locale writes dates, if that is known.
	order   dateOrder
	masks   []*mask
	iso     map[schema.Kind]*probe
	asFloat *probe
}

// NewRules takes a locale, which may be empty. Unless infers is set, every column is text.
func NewRules(locale string, infers bool) (*Rules, error) {
	r := &Rules{infers: infers, locale: locale, styles: []style{pointStyle, commaStyle}, iso: map[schema.Kind]*probe{}}
	if locale != "" {
		decimal, grouping, err := convert.NumberSymbols(locale)
		if err != nil {
			return nil, err
		}
		// Plain numbers are still read where the locale has no reading of them.
		r.styles, r.order = []style{{decimal, grouping}, {decimal: "."}}, orderOf(language.Make(locale))
		if decimal == "," && grouping != "." { // people who should group with spaces often use points
			r.styles = append(r.styles, commaStyle)
		}
	}
	for _, kind := range []schema.Kind{schema.Date, schema.Time, schema.Timestamp, schema.TimestampTZ} {
		r.iso[kind] = newProbe(kind, schema.Conversion{Mask: "iso8601"})
	}
	r.masks, r.asFloat = newMasks(locale), newProbe(schema.Float64, schema.Conversion{})
	return r, nil
}

// probe tries values on the converter that the export would use, so that the two cannot disagree.
type probe struct {
	converter *convert.Converter
	value     *vector.Vector
}

// newProbe returns nil for settings that cannot be used, such as month names in an unknown language.
func newProbe(kind schema.Kind, settings schema.Conversion) *probe {
	text := schema.Column{Type: schema.Type{Kind: schema.String}, Form: schema.TextForm}
	converter, err := convert.New(schema.Mapping{Source: text, Type: schema.Type{Kind: kind}, Conversion: settings})
	if err != nil {
		return nil
	}
	return &probe{converter, vector.New(text.Type)}
}

func (p *probe) reads(text []byte) bool {
	p.value.Truncate(0)
	p.value.AppendBytes(text)
	_, _, err := p.converter.Convert(p.value)
	return err == nil
}

func typed(kind schema.Kind) schema.Column { return schema.Column{Type: schema.Type{Kind: kind}} }

func advised(code, message, fix string) schema.Column {
	c := typed(schema.String)
	c.Advice = &schema.Finding{Severity: schema.Warning, Code: code, Message: message, Fix: fix}
	return c
}

// NativeOf is JSON's own word for the values of a type.
func NativeOf(t schema.Type) string {
	switch {
	case t.Kind == schema.Bool:
		return "boolean"
	case t.Kind.IsNumber():
		return "number"
	case t.Kind.IsNested():
		return strings.NewReplacer("list", "array", "struct", "object").Replace(string(t.Kind))
	case t.Kind == schema.JSON:
		return "mixed"
	}
	return "string"
}

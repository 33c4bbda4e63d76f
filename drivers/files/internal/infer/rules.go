// Package infer finds the type that holds every value of a file's column. The
// result does not depend on the order of the values. Where a spelling has two
// readings, the column stays text and carries advice. Numbers and dates are read by the parsers that convert them,
// and what is learnt from several runs of rows can be merged.
package infer

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/locale"
)

// Empty is the native type of a column that has no values.
const Empty = "empty"

// Rules are what the columns of one set of files share. They are safe for concurrent use.
type Rules struct {
	infers bool
	locale string
	// styles are the point's and the comma's, or else the locale's and its fallbacks.
	styles []style
	// order is how the locale writes dates, if that is known.
	order dateOrder
	masks masks
}

// NewRules takes a locale, which may be empty. Unless infers is set, every column is text.
func NewRules(tag string, infers bool) (*Rules, error) {
	in, err := locale.Parse(tag)
	if err != nil {
		return nil, err
	}
	r := &Rules{infers: infers, locale: tag, styles: []style{pointStyle, commaStyle}, masks: newMasks(in)}
	if tag == "" {
		return r, nil
	}
	decimal, grouping := in.Symbols()
	r.order = orderOf(language.Make(tag))
	// Plain numbers are still read where the locale has no reading of them.
	r.styles = []style{newStyle(decimal, grouping), plainStyle}
	if decimal == "," && grouping != "." { // people who should group with spaces often use points
		r.styles = append(r.styles, commaStyle)
	}
	return r, nil
}

func typed(kind schema.Kind) schema.Column { return schema.Column{Type: schema.Type{Kind: kind}} }

func advised(code, message, fix string) schema.Column {
	c := typed(schema.String)
	c.Advice = &schema.Finding{Severity: schema.Warning, Code: code, Message: message, Fix: fix}
	return c
}

// nativeOf is JSON's own word for the values of a type.
func nativeOf(t schema.Type) string {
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

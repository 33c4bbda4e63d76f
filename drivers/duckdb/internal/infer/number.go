package infer

import (
	"bytes"
	"strconv"
	"unsafe"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/ascii"
)

// A decimal gets one of two precisions, so that the next file fits too.
const (
	smallPrecision = 18
	widePrecision  = 38
	// floatDigits always survive a float64.
	floatDigits = 15
)

// style is one way of writing numbers.
type style struct{ decimal, grouping string }

var (
	pointStyle = style{".", ","}
	commaStyle = style{",", "."}
)

// numbers is what is known of a column's values under one style.
type numbers struct {
	refuted                             bool
	whole, scale                        int
	grouped, exponent, pastInt, inexact bool
}

// observe takes only the spellings that a number would be given back in: a
// leading zero or plus marks a code or a telephone number.
func (n *numbers) observe(text []byte, s style, rules *Rules) {
	if n.refuted {
		return
	}
	rest := text
	if rest[0] == '-' {
		rest = rest[1:]
	}
	whole, scale := ascii.LeadingDigits(rest), 0
	padded := whole > 0 && rest[0] == '0'
	n.refuted, rest = padded && whole > 1, rest[whole:]
	if len(rest) > 0 && whole > 0 && whole <= 3 && !padded {
		for after, ok := s.cutGroup(rest); ok; after, ok = s.cutGroup(rest) {
			rest, whole, n.grouped = after, whole+3, true
		}
	}
	if after, ok := cutPrefix(rest, s.decimal); ok {
		scale = ascii.LeadingDigits(after)
		n.refuted, rest = n.refuted || scale == 0, after[scale:]
	}
	hasExponent := len(rest) > 0
	n.refuted = n.refuted || whole+scale == 0 || (hasExponent && !isExponent(rest, scale > 0))
	if n.refuted {
		return
	}
	if padded {
		whole = 0
	}
	n.whole, n.scale, n.exponent = max(n.whole, whole), max(n.scale, scale), n.exponent || hasExponent
	if hasExponent || whole+scale > floatDigits {
		n.observeLong(text, s, whole, rules)
	}
}

func (n *numbers) observeLong(text []byte, s style, whole int, rules *Rules) {
	if whole > smallPrecision && !n.pastInt {
		_, err := strconv.ParseInt(unsafe.String(&text[0], len(text)), 10, 64)
		n.pastInt = err != nil
	}
	if n.inexact {
		return
	}
	if s.decimal != "." {
		text = bytes.Replace(text, []byte(s.decimal), []byte("."), 1)
	}
	n.inexact = !rules.asFloat.reads(text)
}

func (s style) cutGroup(text []byte) ([]byte, bool) {
	rest, found := cutPrefix(text, s.grouping)
	for _, lookAlike := range lookAlikes[s.grouping] {
		if !found {
			rest, found = cutPrefix(text, lookAlike)
		}
	}
	if !found || ascii.LeadingDigits(rest) != 3 {
		return text, false
	}
	return rest[3:], true
}

// lookAlikes are what keyboards give for a locale's grouping symbol.
var lookAlikes = map[string][]string{"\u00a0": {" ", "\u202f"}, "\u202f": {" ", "\u00a0"}, "’": {"'"}}

// isExponent needs a point or a sign, because 12E3 is as likely a code.
func isExponent(text []byte, afterPoint bool) bool {
	if len(text) < 2 || text[0]|0x20 != 'e' {
		return false
	}
	digits := text[1:]
	signed := digits[0] == '-' || digits[0] == '+'
	if signed {
		digits = digits[1:]
	}
	return (signed || afterPoint) && len(digits) > 0 && ascii.LeadingDigits(digits) == len(digits)
}

func cutPrefix(text []byte, prefix string) ([]byte, bool) {
	if prefix == "" || len(text) < len(prefix) || string(text[:len(prefix)]) != prefix {
		return text, false
	}
	return text[len(prefix):], true
}

// column returns text for numbers that no type holds.
func (n *numbers) column(s style) schema.Column {
	c := typed(schema.Decimal)
	switch digits := n.whole + n.scale; {
	case (n.exponent || digits > widePrecision) && n.inexact:
		return typed(schema.String)
	case n.exponent || digits > widePrecision:
		c.Type.Kind = schema.Float64
	case n.scale == 0 && !n.pastInt:
		c.Type.Kind = schema.Int64
	case digits > smallPrecision:
		c.Type.Precision, c.Type.Scale = widePrecision, n.scale
	default:
		c.Type.Precision, c.Type.Scale = smallPrecision, n.scale
	}
	if s.decimal != "." || n.grouped {
		c.Spelling.DecimalSymbol = s.decimal
	}
	if n.grouped {
		c.Spelling.GroupingSymbol = s.grouping
	}
	return c
}

package infer

import (
	"bytes"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/number"
)

// A decimal gets one of two precisions, so that the next file fits too.
const (
	smallPrecision = 18
	widePrecision  = 38
	// floatDigits always survive a float64.
	floatDigits = 15
	// amountScale is the most decimals of an amount. A telephone number such as +1.4155550123 has more.
	amountScale = 6
	// maxWrittenScale is past any price or rate: longer fractions in JSON or a workbook were printed from floats.
	maxWrittenScale = 9
)

// style is a decimal symbol, with the symbols that may group digits before it. The first of those is its own.
type style struct {
	decimal   string
	groupings []grouping
}

type grouping struct {
	symbol string
	syntax *number.Syntax
}

var (
	pointStyle = newStyle(".", ",")
	commaStyle = newStyle(",", ".")
	plainStyle = newStyle(".", "")
)

// newStyle adds spaces and apostrophes, which cannot be mistaken for a decimal symbol.
func newStyle(decimal, own string) style {
	s := style{decimal: decimal}
	symbols := []string{own}
	if own == "" || !strings.Contains(" \u00a0\u202f", own) {
		symbols = append(symbols, " ")
	}
	if own != "'" && own != "’" {
		symbols = append(symbols, "'")
	}
	for _, symbol := range symbols {
		if syntax, err := number.NewSyntax(number.Options{Decimal: decimal, Grouping: symbol}); err == nil {
			s.groupings = append(s.groupings, grouping{symbol: symbol, syntax: syntax})
		}
	}
	return s
}

// traits are what some value of a column has shown.
type traits uint8

const (
	hasExponent traits = 1 << iota
	hasPlus
	hasMinus
	// hasPlainSpaces is for groups that a space parts, where the style has another symbol. A code may have them too.
	hasPlainSpaces
	pastInt
	// inexact is for a number that no float64 keeps.
	inexact
	nonFinite
	refuted
)

// numbers is what is known of a column's values under one style.
type numbers struct {
	whole, scale int
	traits
	// grouped has a bit for each of the style's groupings that a value has used.
	grouped uint8
}

func (t traits) has(some traits) bool { return t&some != 0 }

func (n *numbers) merge(other numbers) {
	n.whole = max(n.whole, other.whole)
	n.scale = max(n.scale, other.scale)
	n.traits |= other.traits
	n.grouped |= other.grouped
}

// observe takes a CSV cell, and only in a spelling that a number would be given back in. It returns the cell's scale.
func (n *numbers) observe(text []byte, s *style) (scale int) {
	unsigned := n.cutSign(text)
	if number.IsCode(unsigned) || (text[0] == '+' && number.IsPhone(unsigned)) {
		n.traits |= refuted
		return 0
	}
	var shape number.Shape
	for i, g := range s.groupings {
		if !g.syntax.Measure(unsigned, &shape) || shape.Unusual || (shape.Grouped && shape.HasExponent) {
			continue
		}
		if shape.Grouped {
			n.grouped |= 1 << i
		}
		if i > 0 && bytes.IndexByte(unsigned, ' ') >= 0 {
			n.traits |= hasPlainSpaces
		}
		n.observeShape(text, unsigned, &shape, g.syntax)
		return shape.Scale
	}
	n.traits |= refuted
	return 0
}

// observeTyped takes what JSON or a workbook says is a number.
func (n *numbers) observeTyped(text []byte) {
	unsigned := n.cutSign(text)
	var shape number.Shape
	if number.Plain.Measure(unsigned, &shape) {
		n.observeShape(text, unsigned, &shape, number.Plain)
	}
}

func (n *numbers) cutSign(text []byte) (unsigned []byte) {
	switch text[0] {
	case '-':
		n.traits |= hasMinus
	case '+':
		n.traits |= hasPlus
	default:
		return text
	}
	return text[1:]
}

func (n *numbers) observeShape(text, unsigned []byte, shape *number.Shape, syntax *number.Syntax) {
	whole := shape.Whole
	if unsigned[0] == '0' {
		whole = 0
	}
	n.whole = max(n.whole, whole)
	n.scale = max(n.scale, shape.Scale)
	if shape.HasExponent {
		n.traits |= hasExponent
	}
	if whole > smallPrecision && !n.has(pastInt) {
		if _, err := strconv.ParseInt(unsafe.String(&text[0], len(text)), 10, 64); err != nil {
			n.traits |= pastInt
		}
	}
	mayBeRounded := shape.HasExponent || whole+shape.Scale > floatDigits
	if mayBeRounded && !n.has(inexact) && !syntax.FitsFloat(unsigned) {
		n.traits |= inexact
	}
}

// areNumbers reports whether every value is one, now that all have been seen.
func (n *numbers) areNumbers() bool {
	areAmounts := n.scale > 0 && (n.scale <= amountScale || n.has(hasMinus))
	mayBeCodes := (n.has(hasPlus) && !areAmounts) || (n.has(hasPlainSpaces) && n.scale == 0)
	return !n.has(refuted) && !mayBeCodes && bits.OnesCount8(n.grouped) <= 1
}

// usesOwnGrouping reports whether a value has the style's own symbol, which in another style starts the decimals.
func (n *numbers) usesOwnGrouping() bool { return n.grouped&1 != 0 }

// typedColumn is column for the values of observeTyped.
func (n *numbers) typedColumn() schema.Column {
	if n.scale > maxWrittenScale && !n.has(inexact) {
		return typed(schema.Float64)
	}
	return n.column(&plainStyle)
}

// column returns text for numbers that no type holds.
func (n *numbers) column(s *style) schema.Column {
	c := typed(schema.Decimal)
	digits := n.whole + n.scale
	switch needsFloat := n.has(hasExponent|nonFinite) || digits > widePrecision; {
	case needsFloat && n.has(inexact):
		return typed(schema.String)
	case needsFloat:
		c.Type.Kind = schema.Float64
	case n.scale == 0 && !n.has(pastInt):
		c.Type.Kind = schema.Int64
	case digits > smallPrecision:
		c.Type.Precision, c.Type.Scale = widePrecision, n.scale
	default:
		c.Type.Precision, c.Type.Scale = smallPrecision, n.scale
	}
	if s.decimal != "." || n.grouped != 0 {
		c.Spelling.DecimalSymbol = s.decimal
	}
	if n.grouped != 0 {
		c.Spelling.GroupingSymbol = s.groupings[bits.TrailingZeros8(n.grouped)].symbol
	}
	return c
}

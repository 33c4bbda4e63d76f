package infer

import (
	"bytes"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/ascii"
)

// Cells is what is known of one column of a CSV file or a sheet. The zero value has seen nothing.
type Cells struct {
	// kinds has a bit for each grid.Kind among the values that are not blank.
	kinds                             uint8
	padded, blank, notBool, hasErrors bool
	// isText is set once nothing else is possible.
	isText bool
	// integerDigits is the most of any plain integer, which every style reads alike.
	integerDigits int
	numbers       styled
	moments       moments
	strays        strays
	spellings     spellings
}

// Reset forgets the values, and keeps the memory.
func (c *Cells) Reset() {
	*c = Cells{
		strays:    strays{example: c.strays.example[:0]},
		spellings: spellings{recent: c.spellings.recent[:0]},
	}
}

// Merge adds what is known of other values.
func (c *Cells) Merge(other *Cells) {
	c.kinds |= other.kinds
	c.padded = c.padded || other.padded
	c.blank = c.blank || other.blank
	c.hasErrors = c.hasErrors || other.hasErrors
	c.notBool = c.notBool || other.notBool
	c.isText = c.isText || other.isText
	c.integerDigits = max(c.integerDigits, other.integerDigits)
	c.numbers.merge(&other.numbers)
	c.moments.merge(other.moments)
	c.strays.merge(&other.strays)
	if !c.isText {
		c.spellings.merge(&other.spellings)
	}
}

// IsEmpty reports whether there has been no value at all, not even a blank one.
func (c *Cells) IsEmpty() bool { return c.kinds == 0 && !c.blank && !c.hasErrors }

// Observe takes a cell that is not NULL.
func (c *Cells) Observe(kind grid.Kind, cell []byte, rules *Rules) {
	switch {
	case !rules.infers:
		c.kinds |= 1 << kind
	case kind != grid.Written:
		c.observeTyped(kind, cell, rules)
	case isPlainInteger(cell):
		c.kinds |= 1 << kind
		c.notBool = true
		c.moments = noMoments
		c.integerDigits = max(c.integerDigits, len(cell))
		c.strays.numbers++
	case c.isText:
		c.strays.observe(bytes.TrimSpace(cell), rules)
	default:
		c.observeWritten(cell, rules)
	}
}

// isPlainInteger finds the commonest cell.
func isPlainInteger(cell []byte) bool {
	return len(cell) > 0 && len(cell) <= floatDigits && cell[0] != '0' && ascii.LeadingDigits(cell) == len(cell)
}

func (c *Cells) observeWritten(cell []byte, rules *Rules) {
	text := bytes.TrimSpace(cell)
	c.padded = c.padded || len(text) < len(cell)
	if len(text) == 0 {
		c.blank = true
		return
	}
	c.kinds |= 1 << grid.Written
	c.notBool = c.notBool || (!bytes.EqualFold(text, []byte("true")) && !bytes.EqualFold(text, []byte("false")))
	scale, mayBeNumbers := c.numbers.observe(text, rules)
	c.moments.observe(text, rules, rules.masks.every)
	if mayBeNumbers {
		c.spellings.observe(text, scale)
	}
	c.strays.observe(text, rules)
	c.isText = c.notBool && !mayBeNumbers && c.moments.isRefuted()
}

// observeTyped takes a workbook's cell, whose kind is not in doubt.
func (c *Cells) observeTyped(kind grid.Kind, cell []byte, rules *Rules) {
	switch text := bytes.TrimSpace(cell); {
	case kind == grid.Error: // it is a misfit in any type
		c.hasErrors = true
		return
	case len(text) == 0: // as a formula gives for nothing
		c.blank = true
		c.padded = c.padded || len(cell) > 0
		return
	case kind == grid.Number:
		c.numbers[0].observeTyped(cell)
		c.strays.numbers++
	case kind == grid.Moment:
		c.moments.observe(cell, rules, 0)
		c.strays.dates++
	case kind == grid.Text:
		c.strays.codes = c.strays.codes || looksLikeCode(text)
		c.strays.observeOther(text)
	}
	c.kinds |= 1 << kind
}

// allNumbers adds the plain integers to the other values.
func (c *Cells) allNumbers() *styled {
	all := c.numbers
	for i := range all {
		all[i].whole = max(all[i].whole, c.integerDigits)
	}
	return &all
}

func (c *Cells) writtenColumn(rules *Rules, commaCountry bool) schema.Column {
	if !c.notBool {
		return typed(schema.Bool)
	}
	if numbers := c.allNumbers(); numbers.firstStyle(rules) >= 0 {
		column := numbers.column(rules, commaCountry)
		if column.Type.Kind.IsNumber() {
			column.Advice = c.spellings.advice()
		}
		return column
	}
	if column, found := c.moments.column(rules); found {
		return column
	}
	return c.strays.column("is not", rules)
}

// typedColumn also gives the workbook's word for the values.
func (c *Cells) typedColumn(rules *Rules) (column schema.Column, native string) {
	const durations, moments = 1 << grid.Duration, 1 << grid.Moment
	switch {
	case c.kinds == 1<<grid.Number:
		return c.numbers[0].typedColumn(), "number"
	case c.kinds == 1<<grid.Bool:
		return typed(schema.Bool), "boolean"
	case c.kinds == 1<<grid.Text:
		return typed(schema.String), "text"
	case c.kinds == moments && c.moments.isoKind != "":
		return typed(c.moments.isoKind), "date"
	case c.kinds == durations, c.kinds == durations|moments && c.moments.isoKind == schema.Time:
		return typed(schema.Interval), "duration"
	}
	return c.strays.column("is text", rules), "mixed"
}

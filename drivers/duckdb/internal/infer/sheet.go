package infer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/ascii"
)

// Sheet infers the columns of CSV files.
type Sheet struct {
	rules   *Rules
	columns []*Cells
	byName  map[string]*Cells
	// semicolons is set if a file has the delimiter of countries that write decimal commas.
	semicolons bool
}

// NewSheet returns a sheet with no columns.
func NewSheet(rules *Rules) *Sheet { return &Sheet{rules: rules, byName: map[string]*Cells{}} }

// AddFile returns the column of each name, ignoring case.
func (s *Sheet) AddFile(names []string, delimiter rune) []*Cells {
	s.semicolons = s.semicolons || delimiter == ';'
	columns := make([]*Cells, len(names))
	for i, name := range names {
		key := strings.ToLower(name)
		if s.byName[key] == nil {
			s.byName[key] = &Cells{
				name: name, rules: s.rules, isText: !s.rules.infers,
				numbers: make([]numbers, len(s.rules.styles)),
			}
			s.columns = append(s.columns, s.byName[key])
		}
		columns[i] = s.byName[key]
		columns[i].files++
	}
	return columns
}

// Forget removes a column, unless an earlier file has it too.
func (s *Sheet) Forget(column *Cells) bool {
	if column.files > 1 {
		return false
	}
	s.columns = slices.DeleteFunc(s.columns, func(c *Cells) bool { return c == column })
	delete(s.byName, strings.ToLower(column.name))
	return true
}

// Columns returns the columns as the cells so far show them.
func (s *Sheet) Columns() []schema.Column {
	commaCountry := s.semicolons || slices.ContainsFunc(s.columns, func(c *Cells) bool {
		return !c.isText && c.numbers[0].refuted && !c.numbers[1].refuted && c.numbers[1].scale > 0
	})
	columns := make([]schema.Column, len(s.columns))
	for i, cells := range s.columns {
		c := cells.column(commaCountry)
		if c.Type.Kind != schema.String {
			c.Spelling.Trim = cells.padded
			if cells.blank {
				c.Spelling.NullValues = []string{""}
			}
		}
		c.Name, c.Nullable, c.Form, c.Fidelity, c.Native = cells.name, true, schema.TextForm, schema.Exact, "text"
		if !cells.filled && s.rules.infers {
			c.Native = Empty
		}
		columns[i] = c
	}
	return columns
}

// Cells is what is known of one column.
type Cells struct {
	name  string
	rules *Rules
	files int

	filled, padded, blank, notBool bool
	// isText is set once nothing else is possible.
	isText  bool
	numbers []numbers // for each style
	moments moments
	strays  strays
}

// Observe takes a cell, of which nil is NULL.
func (c *Cells) Observe(cell []byte) {
	if cell == nil {
		return
	}
	if !c.isText && c.observeInteger(cell) {
		return
	}
	text := bytes.TrimSpace(cell)
	c.strays.observe(text)
	if c.isText {
		return
	}
	c.padded = c.padded || len(text) < len(cell)
	if len(text) == 0 {
		c.blank = true
		return
	}
	c.filled = true
	c.notBool = c.notBool || (!bytes.EqualFold(text, []byte("true")) && !bytes.EqualFold(text, []byte("false")))
	for i, s := range c.rules.styles {
		c.numbers[i].observe(text, s, c.rules)
	}
	c.moments.observe(text, c.rules, c.rules.masks)
	c.isText = c.notBool && c.firstStyle() < 0 && c.moments.isoKind == "" && len(c.moments.masks) == 0
}

// firstStyle returns the first that reads every value, or -1.
func (c *Cells) firstStyle() int {
	for i := range c.numbers {
		if !c.numbers[i].refuted {
			return i
		}
	}
	return -1
}

// observeInteger is the short way for the commonest cell, which every style reads alike.
func (c *Cells) observeInteger(cell []byte) bool {
	if len(cell) == 0 || len(cell) > floatDigits || cell[0] == '0' || ascii.LeadingDigits(cell) < len(cell) {
		return false
	}
	c.filled, c.notBool, c.moments = true, true, moments{started: true}
	for i := range c.numbers {
		c.numbers[i].whole = max(c.numbers[i].whole, len(cell))
	}
	c.strays.numbers++
	c.isText = c.firstStyle() < 0
	return true
}

func (c *Cells) column(commaCountry bool) schema.Column {
	switch {
	case !c.filled:
		return typed(schema.String)
	case c.isText:
		return c.strays.column()
	case !c.notBool:
		return typed(schema.Bool)
	case c.firstStyle() >= 0:
		return c.numberColumn(commaCountry)
	}
	if column, found := c.moments.column(c.rules); found {
		return column
	}
	return typed(schema.String)
}

func (c *Cells) numberColumn(commaCountry bool) schema.Column {
	const twoReadings = "in numbers such as 1,234 or 1.234 the mark could group thousands or start the decimals, " +
		"so they stay text"
	chosen := c.firstStyle()
	if c.rules.locale == "" {
		point, comma := &c.numbers[0], &c.numbers[1]
		bothFit := !point.refuted && !comma.refuted && (point.grouped || (comma.grouped && commaCountry))
		if bothFit || (point.refuted && comma.scale == 0) {
			const fix = "set read.locale, such as en-US or de, or give the column a type and a locale"
			return advised("ambiguous_number", twoReadings, fix)
		}
	} else if chosen == 1 && len(c.numbers) > 2 && !c.numbers[2].refuted {
		const fix = `%s writes neither with a point: give the column a type, and decimal_symbol or grouping_symbol: "."`
		return advised("ambiguous_number", twoReadings, fmt.Sprintf(fix, c.rules.locale))
	}
	s := c.rules.styles[chosen]
	column := c.numbers[chosen].column(s)
	if c.rules.locale != "" && chosen == 0 && column.Type.Kind.IsNumber() { // the next file may have larger numbers
		column.Spelling.DecimalSymbol, column.Spelling.GroupingSymbol = s.decimal, s.grouping
	}
	return column
}

package infer

import (
	"bytes"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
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
			s.byName[key] = &Cells{name: name, rules: s.rules, isText: !s.rules.infers}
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
			if c.Spelling.Trim = cells.padded; cells.blank {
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
	numbers [2]numbers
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
	if c.strays.observe(text); c.isText {
		return
	}
	if c.padded = c.padded || len(text) < len(cell); len(text) == 0 {
		c.blank = true
		return
	}
	c.filled = true
	c.notBool = c.notBool || (!bytes.EqualFold(text, []byte("true")) && !bytes.EqualFold(text, []byte("false")))
	c.numbers[0].observe(text, c.rules.styles[0], c.rules)
	c.numbers[1].observe(text, c.rules.styles[1], c.rules)
	c.moments.observe(text, c.rules, c.rules.masks)
	c.isText = c.notBool && c.numbers[0].refuted && c.numbers[1].refuted && c.moments.isoKind == "" && len(c.moments.masks) == 0
}

// observeInteger is the short way for the commonest cell, which every style reads alike.
func (c *Cells) observeInteger(cell []byte) bool {
	if len(cell) == 0 || len(cell) > floatDigits || cell[0] == '0' || countDigits(cell) < len(cell) {
		return false
	}
	c.filled, c.notBool, c.moments = true, true, moments{started: true}
	c.numbers[0].whole, c.numbers[1].whole = max(c.numbers[0].whole, len(cell)), max(c.numbers[1].whole, len(cell))
	c.strays.numbers++
	c.isText = c.numbers[0].refuted && c.numbers[1].refuted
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
	case !c.numbers[0].refuted || !c.numbers[1].refuted:
		return c.numberColumn(commaCountry)
	}
	if column, found := c.moments.column(c.rules); found {
		return column
	}
	return typed(schema.String)
}

func (c *Cells) numberColumn(commaCountry bool) schema.Column {
	first, second := &c.numbers[0], &c.numbers[1]
	if c.rules.locale == "" {
		point, comma := first, second
		bothFit := !point.refuted && !comma.refuted && (point.grouped || (comma.grouped && commaCountry))
		if bothFit || (point.refuted && comma.scale == 0) {
			return advised("ambiguous_number", "in numbers such as 1,234 or 1.234 the mark could group thousands or start the decimals, so they stay text",
				"set read.locale, such as en-US or de, or give the column a type and a locale")
		}
	}
	if !first.refuted {
		return first.column(c.rules.styles[0])
	}
	return second.column(c.rules.styles[1])
}

package infer

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Sheet infers the columns of CSV files or of workbooks, which it matches by name, ignoring case.
type Sheet struct {
	rules   *Rules
	kind    schema.SourceKind
	columns []*namedCells
	byName  map[string]*namedCells
	// semicolons is set if a file has the delimiter of countries that write decimal commas.
	semicolons bool
	// otherDelimiters is set if a file has another one than the comma.
	otherDelimiters bool
}

type namedCells struct {
	Cells
	name string
	// hasPoints is set if a file with commas between its cells, read alone, has decimal points here.
	hasPoints bool
}

// NewSheet returns a sheet with no columns.
func NewSheet(rules *Rules, kind schema.SourceKind) *Sheet {
	return &Sheet{rules: rules, kind: kind, byName: map[string]*namedCells{}}
}

// Has reports whether a file has had a column.
func (s *Sheet) Has(name string) bool { return s.byName[strings.ToLower(name)] != nil }

// Add takes a column of a file that has a delimiter.
func (s *Sheet) Add(name string, cells *Cells, delimiter string) {
	s.semicolons = s.semicolons || delimiter == ";"
	s.otherDelimiters = s.otherDelimiters || delimiter != ","
	key := strings.ToLower(name)
	if s.byName[key] == nil {
		s.byName[key] = &namedCells{name: name}
		s.columns = append(s.columns, s.byName[key])
	}
	column := s.byName[key]
	column.Merge(cells)
	column.hasPoints = column.hasPoints || (delimiter == "," && cells.numbers.haveDecimalPoints())
}

// Columns returns the columns as the files so far show them.
func (s *Sheet) Columns() []schema.Column {
	commaCountry := s.semicolons || slices.ContainsFunc(s.columns, func(c *namedCells) bool {
		return c.numbers.needDecimalComma()
	})
	columns := make([]schema.Column, len(s.columns))
	for i, cells := range s.columns {
		c := s.column(&cells.Cells, commaCountry)
		if cells.hasPoints && s.otherDelimiters && s.rules.locale == "" && c.Spelling.GroupingSymbol == "." {
			c = advised("ambiguous_number", "some files write its decimals with a point and others with a comma, "+
				"so they stay text", "export them apart, or set read.locale if one locale is right for all")
			c.Native = "text"
		}
		if c.Type.Kind != schema.String {
			c.Spelling.Trim = cells.padded
			if cells.blank {
				c.Spelling.NullValues = []string{""}
			}
		}
		c.Name, c.Nullable, c.Fidelity, c.Proven = cells.name, true, c.Type.Fidelity(), true
		// As JSON, a workbook's numbers stand apart from its text, so that no locale or mask can misread them.
		if c.Form = schema.TextForm; s.kind == schema.XLSXSource {
			c.Form = schema.JSONForm
		}
		columns[i] = c
	}
	return columns
}

func (s *Sheet) column(cells *Cells, commaCountry bool) schema.Column {
	c, native := typed(schema.String), "text"
	switch {
	case !s.rules.infers:
	case cells.kinds == 0:
		native = Empty
	case s.kind == schema.XLSXSource:
		c, native = cells.typedColumn(s.rules)
	default:
		c = cells.writtenColumn(s.rules, commaCountry)
	}
	c.Native = native
	return c
}

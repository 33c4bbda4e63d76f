package xlsx

import "bytes"

// cellType is a cell's t attribute.
type cellType string

const (
	typeUnstated cellType = ""
	typeNumber   cellType = "n"
	typeShared   cellType = "s"
	typeInline   cellType = "inlineStr"
	typeString   cellType = "str"
	typeBool     cellType = "b"
	typeError    cellType = "e"
	typeISO      cellType = "d"
)

// storedCell is a cell as its XML has it. Its buffers are reused from one cell to the next.
type storedCell struct {
	cellType cellType
	style    string
	value    []byte
	formula  []byte
	// hasValue is false for a value that is blank, unless it is text.
	hasValue   bool
	hasFormula bool
}

// read reads the cell that has just started, and leaves its element.
func (c *storedCell) read(s *scanner) {
	*c = storedCell{
		cellType: cellType(s.attribute("t")),
		style:    s.attribute("s"),
		value:    c.value[:0],
		formula:  c.formula[:0],
	}
	var hasV, hasInline bool
	for s.nextChild() {
		switch {
		case s.name == "v" && !hasV && !hasInline:
			hasV = true
			c.readValue(s)
		case s.name == "is" && !hasInline:
			hasInline = true
			c.readInline(s)
		case s.name == "f" && !c.hasFormula:
			c.hasFormula = true
			c.formula = s.appendText(c.formula)
		case s.name == "extLst", s.name == "v" && !hasV:
			s.skip()
		default:
			s.unexpected()
		}
	}
}

func (c *storedCell) readValue(s *scanner) {
	c.value = s.appendText(c.value)
	if c.cellType == typeString || c.cellType == typeInline {
		c.value = unescape(c.value)
		c.hasValue = true
		return
	}
	c.value = append(c.value[:0], bytes.Trim(c.value, xmlSpace)...)
	c.hasValue = len(c.value) > 0
}

// readInline reads an inline string. It is the cell's value unless another type of value came before it.
func (c *storedCell) readInline(s *scanner) {
	if c.hasValue && c.cellType != typeInline {
		s.skip()
		return
	}
	c.cellType = typeInline
	c.value = appendString(c.value[:0], s)
	c.hasValue = true
}

// hasContent is false for a cell that has only a style.
func (c *storedCell) hasContent() bool { return c.hasValue || c.hasFormula }

package xlsx

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// cursor walks the rows and cells of a sheet, and checks their order.
type cursor struct {
	*scanner
	sheet string
	// row and column count from 1. The column is 0 before a row's first cell.
	row, column int
	cell        storedCell

	// isNumbered is set if the row states its number.
	isNumbered            bool
	inData, inRow, inCell bool
}

func openCursor(p parts, from sheet) (*cursor, error) {
	s, err := p.scan(from.part, anySize)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", from.name, err)
	}
	if s.name != "worksheet" {
		_ = s.Close()
		return nil, fmt.Errorf("sheet %q: %s is not a worksheet", from.name, from.part)
	}
	return &cursor{scanner: s, sheet: from.name}, nil
}

// nextRow enters the next row. After the last, it reads the part to its end and returns false.
func (c *cursor) nextRow() bool {
	for c.inData || c.enterData() {
		if c.inData = c.nextChild(); c.inData {
			c.startRow()
			return c.err == nil
		}
	}
	c.finish()
	return false
}

func (c *cursor) enterData() bool {
	for c.nextChild() {
		switch c.name {
		case "sheetData":
			return true
		case "row", "c":
			c.unexpected()
		default:
			c.skip()
		}
	}
	return false
}

func (c *cursor) startRow() {
	if c.name != "row" {
		c.unexpected()
		return
	}
	stated := c.attribute("r")
	c.isNumbered = stated != ""
	number := c.row + 1
	var err error
	if c.isNumbered {
		number, err = strconv.Atoi(stated)
	}
	switch {
	case err != nil || number < 1 || number > maxRowNumber:
		c.fail(fmt.Errorf("%.40q is not a row number", stated))
	case number <= c.row:
		c.fail(fmt.Errorf("row %d is repeated or out of order", number))
	default:
		c.row = number
		c.column = 0
		c.inRow = true
	}
}

// nextCell reads the row's next cell. After the last, it leaves the row and returns false.
func (c *cursor) nextCell() bool {
	c.inCell = false
	for c.nextChild() {
		switch c.name {
		case "c":
			c.readCell()
			return c.err == nil
		case "extLst":
			c.skip()
		default:
			c.unexpected()
		}
	}
	c.inRow = c.err != nil
	return false
}

func (c *cursor) readCell() {
	c.fail(c.placeCell(c.attribute("r")))
	c.inCell = c.err == nil
	c.cell.read(c.scanner)
	if errors.Is(c.err, errLongText) {
		c.err = errLongRow
	}
}

func (c *cursor) placeCell(reference string) error {
	if reference == "" {
		if c.column == excelize.MaxColumns {
			return fmt.Errorf("the row has more than the limit of %d cells", excelize.MaxColumns)
		}
		c.column++
		return nil
	}
	column, row, ok := parseReference(reference)
	if !ok {
		return fmt.Errorf("%.40q is not a cell reference", reference)
	}
	// A row with no number takes that of its first cell.
	if isFirst := c.column == 0; isFirst && !c.isNumbered {
		c.row = max(c.row, row)
	}
	if row != c.row || column <= c.column {
		return fmt.Errorf("cell %.40s is repeated or out of order", reference)
	}
	c.column = column
	return nil
}

func parseReference(reference string) (column, row int, ok bool) {
	letters, row, err := excelize.SplitCellName(reference)
	if err != nil {
		return 0, 0, false
	}
	column, err = excelize.ColumnNameToNumber(letters)
	return column, row, err == nil && row <= maxRowNumber
}

// failure returns any error, with the place where the cursor stopped.
func (c *cursor) failure() error {
	if c.err == nil {
		return nil
	}
	err := c.err
	// No failure may pass for the end of the rows.
	if errors.Is(err, io.EOF) {
		err = errors.New(err.Error())
	}
	switch {
	case c.inCell:
		letters, _ := excelize.ColumnNumberToName(c.column)
		return fmt.Errorf("sheet %q, cell %s%d: %w", c.sheet, letters, c.row, err)
	case c.inRow:
		return fmt.Errorf("sheet %q, row %d: %w", c.sheet, c.row, err)
	case c.row > 0:
		return fmt.Errorf("sheet %q, after row %d: %w", c.sheet, c.row, err)
	}
	return fmt.Errorf("sheet %q: %w", c.sheet, err)
}

package xlsx

import (
	"cmp"
	"io"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// Rows reads the rows of a sheet that have a value. A row's first cell is in the range's first column, and its last is
// the last with a value.
type Rows struct {
	workbook *Workbook
	cursor   *cursor
	within   Range
	// end is io.EOF or the failure, once the cursor has stopped.
	end error
}

// Rows starts to read a range of a worksheet. Whatever the range, the sheet is checked to its end.
func (w *Workbook) Rows(sheet string, within Range) (*Rows, error) {
	found, err := w.find(sheet)
	if err != nil {
		return nil, err
	}
	cursor, err := openCursor(w.parts, found)
	if err != nil {
		return nil, err
	}
	return &Rows{workbook: w, cursor: cursor, within: within}, nil
}

// Read implements grid.Reader. It gives the rows that come before a failure first, and then the failure.
func (r *Rows) Read(block *grid.Block) error {
	block.Reset()
	for r.end == nil && !isFull(block) {
		if r.cursor.nextRow() {
			r.readRow(block)
		} else {
			r.end = cmp.Or(r.cursor.failure(), io.EOF)
		}
	}
	if len(block.Rows) > 0 {
		return nil
	}
	return r.end
}

func isFull(block *grid.Block) bool {
	return len(block.Text) >= grid.BlockBytes || block.CellCount() >= grid.BlockCells
}

func (r *Rows) readRow(block *grid.Block) {
	cursor := r.cursor
	start := len(block.Text)
	for cursor.nextCell() {
		if !cursor.cell.hasContent() || !r.within.holds(cursor.column, cursor.row) {
			continue
		}
		cursor.fail(r.addCell(block))
		if len(block.Text)-start > maxRowBytes {
			cursor.fail(errLongRow)
		}
		if cursor.err != nil {
			break
		}
	}
	if r.end = cursor.failure(); r.end != nil {
		block.DiscardUnfinished()
		block.Text = block.Text[:start]
	} else if block.Unfinished() > 0 {
		block.EndRow(grid.Row{Line: int64(cursor.row)})
	}
}

func (r *Rows) addCell(block *grid.Block) error {
	start := len(block.Text)
	text, kind, err := r.workbook.appendValue(block.Text, &r.cursor.cell)
	if err != nil {
		return err
	}
	block.Text = text
	for range r.within.index(r.cursor.column) - block.Unfinished() {
		block.AddCell(grid.Empty, start, start)
	}
	block.AddCell(kind, start, len(text))
	return nil
}

// Close closes the sheet.
func (r *Rows) Close() error { return r.cursor.Close() }

// Package grid holds rows of cells, as the readers of CSV files and workbooks give them.
package grid

import "fmt"

// The limits of a file.
const (
	MaxRowBytes = 32 << 20
	MaxColumns  = 20_000
)

// TooLongError is the fault of a row that is past MaxRowBytes.
type TooLongError struct{ Line int64 }

func (TooLongError) Error() string {
	return fmt.Sprintf("the row is longer than the limit of %d MiB", MaxRowBytes>>20)
}

// Kind says what a cell holds. CSV has only Empty and Written.
type Kind uint8

// The kinds.
const (
	// Empty is NULL. It has text only if the file spells it out, as \N.
	Empty Kind = iota
	// Written is a CSV cell: text that may spell a value of any type.
	Written
	// Text is a workbook's text, which stays text whatever it spells.
	Text
	// Number is spelled as in JSON, and Bool is true or false.
	Number
	Bool
	// Moment is an ISO 8601 date, time of day or both, with no offset.
	Moment
	// Duration is hours, minutes and seconds, as in 36:30:00.
	Duration
	// Error is a workbook's cell that has no value, such as #DIV/0!. Its text says what it has instead.
	Error
)

// Span is a part of a block's Text.
type Span struct{ Start, End int32 }

// Cell is one value of a row.
type Cell struct {
	Span
	Kind Kind
}

// Fault is why a row could not be split into cells.
type Fault uint8

// The faults.
const (
	Sound Fault = iota
	// StrayQuote is a quoted value that text follows.
	StrayQuote
	// EndlessQuote is one that is not closed before the file ends, or within the limit on a row.
	EndlessQuote
	// TooWide is a row of far more cells than a table may have.
	TooWide
)

// Row is a record of a file.
type Row struct {
	// Line is the row's first line in its file, or its number in its sheet, from 1.
	Line int64
	// Raw is the row as it was written, without its line ending. A workbook's is empty.
	Raw   Span
	Fault Fault
	// HasReturn is set if a carriage return stands inside a value that is not quoted.
	HasReturn bool
	// SpansLines is set if a quoted value has a line ending.
	SpansLines bool

	firstCell, endCell int32
}

// Block is a run of rows. It is reused from one run to the next.
type Block struct {
	// Text holds the bytes of the cells.
	Text []byte
	Rows []Row

	cells []Cell
	// ended counts the cells of the rows that have ended.
	ended int32
}

// Reader gives the rows of a file in order.
type Reader interface {
	// Read replaces the rows of a block with the next ones, at least one. After the last, it returns io.EOF.
	Read(block *Block) error
}

// A block should end once it has this many bytes of text, or this many cells.
const (
	BlockBytes = 512 << 10
	BlockCells = 64 << 10
)

// Reset empties the block.
func (b *Block) Reset() {
	b.Text = b.Text[:0]
	b.Rows = b.Rows[:0]
	b.cells = b.cells[:0]
	b.ended = 0
}

// CellCount counts the cells of all the rows.
func (b *Block) CellCount() int { return len(b.cells) }

// AddCell adds a part of Text to the unfinished row.
func (b *Block) AddCell(kind Kind, start, end int) {
	b.cells = append(b.cells, Cell{Span: Span{Start: int32(start), End: int32(end)}, Kind: kind})
}

// AppendCell adds a copy of some text to the unfinished row.
func (b *Block) AppendCell(kind Kind, text []byte) {
	b.Text = append(b.Text, text...)
	b.AddCell(kind, len(b.Text)-len(text), len(b.Text))
}

// Unfinished counts the cells of the unfinished row.
func (b *Block) Unfinished() int { return len(b.cells) - int(b.ended) }

// DiscardUnfinished removes the cells of the unfinished row.
func (b *Block) DiscardUnfinished() { b.cells = b.cells[:b.ended] }

// EndRow makes a row of the cells that were added since the last.
func (b *Block) EndRow(row Row) {
	row.firstCell, row.endCell = b.ended, int32(len(b.cells))
	b.ended = row.endCell
	b.Rows = append(b.Rows, row)
}

// Cells returns the cells of one of the block's rows.
func (b *Block) Cells(row *Row) []Cell { return b.cells[row.firstCell:row.endCell] }

// Bytes returns a part of Text.
func (b *Block) Bytes(span Span) []byte { return b.Text[span.Start:span.End] }

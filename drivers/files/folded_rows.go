package files

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
)

// A stray quote that starts one cell, and another that ends a later one, fold the rows between them into one value.
// That is valid CSV, so it gets a warning, and only if each of the value's lines would have made a whole row.

const lineEndings = "\r\n"

// spanningRows counts the rows in which a quoted value spans lines.
type spanningRows struct {
	// folded rows have a value that looks like rows, and ordinary ones have not.
	folded, ordinary int64
	firstFoldedLine  int64
}

func (s *spanningRows) add(later spanningRows) {
	s.folded += later.folded
	s.ordinary += later.ordinary
	s.firstFoldedLine = cmp.Or(s.firstFoldedLine, later.firstFoldedLine)
}

// suggestStrayQuotes is false for a file of free text, in which a few values look like rows by chance.
func (s *spanningRows) suggestStrayQuotes() bool { return s.folded > 0 && s.folded >= s.ordinary }

func (f *cellFile) foldedRowsWarning(line int64) schema.Finding {
	const fix = `if its quotes are stray ones, set read: {quote: ""}; to confirm that it is one value, set {quote: '"'}`
	message := fmt.Sprintf("line %d starts a quoted value whose lines look like rows of their own", line)
	return warning(f.in.Name, "folded_rows", message, fix)
}

// mayFoldRows is false once the user has said how the file is quoted. In a single column, any line looks like a row.
func (f *cellFile) mayFoldRows() bool { return f.written.Quote == nil && f.width() > 1 && !f.isSheet() }

func (f *cellFile) headerFoldsRows() bool {
	if !f.HasHeader || !f.mayFoldRows() {
		return false
	}
	for place, name := range f.First.Cells {
		if f.looksLikeRows([]byte(name), place, f.width()) {
			return true
		}
	}
	return false
}

func (f *cellFile) judgeSpanning(block *grid.Block, row *grid.Row) spanningRows {
	cells := block.Cells(row)
	for place, cell := range cells {
		value := block.Bytes(cell.Span)
		if !f.looksLikeRows(value, place, len(cells)) {
			continue
		}
		// An address has a space after each comma, which the row around it has not.
		isProse := f.spacesEachDelimiter(value) && !f.spacesEachDelimiter(block.Bytes(row.Raw))
		if !isProse {
			return spanningRows{folded: 1, firstFoldedLine: row.Line}
		}
	}
	return spanningRows{ordinary: 1}
}

// looksLikeRows reports whether a value has several lines, which without its quotes would each be a whole row.
// The value stands at a place in a row of so many cells.
func (f *cellFile) looksLikeRows(value []byte, place, cells int) bool {
	firstEnd := bytes.IndexAny(value, lineEndings)
	if firstEnd < 0 {
		return false
	}
	lastStart := bytes.LastIndexAny(value, lineEndings) + 1
	isWholeRow := func(line []byte, otherCells int) bool {
		count := otherCells + bytes.Count(line, []byte(f.delimiter)) + 1
		return count == f.width() || count == max(cells, f.width()) // a delimiter may end each row
	}
	if !isWholeRow(value[:firstEnd], place) || !isWholeRow(value[lastStart:], cells-place-1) {
		return false
	}
	endsLine := func(r rune) bool { return r == '\r' || r == '\n' }
	for line := range bytes.FieldsFuncSeq(value[firstEnd:lastStart], endsLine) {
		if !isWholeRow(line, 0) {
			return false
		}
	}
	return true
}

func (f *cellFile) spacesEachDelimiter(text []byte) bool {
	return bytes.Count(text, []byte(f.delimiter)) == bytes.Count(text, []byte(f.delimiter+" "))
}

package files

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
)

// A stray quote that starts one cell, and another that ends a later one, fold the rows between them into one value.
// That is valid CSV, so it gets a warning, and only if the value's lines would have made whole rows.

const strayQuoteAdvice = `if its quotes are stray ones and the file quotes no value, set read: {quote: ""}`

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
	const fix = strayQuoteAdvice + `; if they are real, set read: {quote: '"'}`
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

// judgeSpanning counts one row that has a value of several lines.
func (f *cellFile) judgeSpanning(block *grid.Block, row *grid.Row) spanningRows {
	cells, raw := block.Cells(row), block.Bytes(row.Raw)
	for place, cell := range cells {
		value := block.Bytes(cell.Span)
		if !f.looksLikeRows(value, place, len(cells)) {
			continue
		}
		// An address has a space after each comma, which the row around it has not.
		isProse := f.spacesEachDelimiter(value) && !f.spacesEachDelimiter(raw)
		quotesEachCell := len(cells) > 1 && bytes.Count(raw, []byte(`"`+f.delimiter+`"`)) >= len(cells)-1
		if !isProse && !quotesEachCell {
			return spanningRows{folded: 1, firstFoldedLine: row.Line}
		}
	}
	return spanningRows{ordinary: 1}
}

// judgeFooter is stricter, since the row is left out: a quote may have joined a row of data to the footer below it.
func (f *cellFile) judgeFooter(block *grid.Block, row *grid.Row) spanningRows {
	firstLine, _, _ := cutLine(block.Bytes(row.Raw))
	if len(block.Cells(row)) > 1 && f.cellsWithoutQuoting(firstLine) == f.width() {
		return spanningRows{folded: 1, firstFoldedLine: row.Line}
	}
	return f.judgeSpanning(block, row)
}

// looksLikeRows reports whether a value has several lines, most of which would be whole rows without its quotes.
// The value stands at a place in a row of so many cells.
func (f *cellFile) looksLikeRows(value []byte, place, cells int) bool {
	first, rest, hasLines := cutLine(value)
	if !hasLines {
		return false
	}
	var whole, odd int
	count := func(line []byte, otherCells int) {
		if f.isWholeRow(line, otherCells, cells) {
			whole++
		} else {
			odd++
		}
	}
	count(first, place)
	for {
		line, after, isInner := cutLine(rest)
		if !isInner {
			break
		}
		rest = after
		isComment := f.Comment != "" && bytes.HasPrefix(line, []byte(f.Comment))
		if len(line) > 0 && !isComment {
			count(line, 0)
		}
	}
	count(rest, cells-place-1)
	// Quotes inside it were escaped by something that knows CSV, so then a few whole rows are chance.
	hasQuotes := bytes.IndexByte(value, '"') >= 0
	return odd == 0 || (whole > odd && !hasQuotes)
}

// cutLine is bytes.Cut at the first CR or LF. CR LF thus leaves an empty line between the two.
func cutLine(text []byte) (line, rest []byte, isCut bool) {
	for i, c := range text {
		if c == '\n' || c == '\r' {
			return text[:i], text[i+1:], true
		}
	}
	return text, nil, false
}

// isWholeRow reports whether a line of a value, with the other cells on it, has as many cells as the header or as the
// row that holds the value. As in any row, one more delimiter may end it.
func (f *cellFile) isWholeRow(line []byte, otherCells, rowCells int) bool {
	cells := otherCells + f.cellsWithoutQuoting(line)
	hasEmptySurplus := cells == f.width()+1 && bytes.HasSuffix(line, []byte(f.delimiter))
	return cells == f.width() || (cells == rowCells && cells > 1) || hasEmptySurplus
}

func (f *cellFile) cellsWithoutQuoting(line []byte) int {
	return bytes.Count(line, []byte(f.delimiter)) + 1
}

func (f *cellFile) spacesEachDelimiter(text []byte) bool {
	return bytes.Count(text, []byte(f.delimiter)) == bytes.Count(text, []byte(f.delimiter+" "))
}

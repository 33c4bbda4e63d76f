package files

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/drivers/files/internal/json"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
)

// tally counts what was met among a file's rows.
type tally struct {
	rows, emptyRows int64
	// totalLines counts the lines from a row of totals to the end.
	totalLines int64
	// These are the first lines with a cell \N, and with a value where there was taken to be no column.
	escapedNullLine, spareLine int64
	// surplusLine is the first that ends in more delimiters than most others.
	surplusLine int64
	spanning    spanningRows
}

// add takes the tally of later rows.
func (t *tally) add(later tally) {
	t.rows += later.rows
	t.emptyRows += later.emptyRows
	t.totalLines += later.totalLines
	t.escapedNullLine = cmp.Or(t.escapedNullLine, later.escapedNullLine)
	t.spareLine = cmp.Or(t.spareLine, later.spareLine)
	t.surplusLine = cmp.Or(t.surplusLine, later.surplusLine)
	t.spanning.add(later.spanning)
}

// rowFindings say which rows were not taken as they might have been meant.
func (f *cellFile) rowFindings(t tally) (findings []schema.Finding) {
	warn := func(code, fix, format string, args ...any) {
		findings = append(findings, warning(f.in.Name, code, fmt.Sprintf(format, args...), fix))
	}
	if t.emptyRows > 0 {
		warn("empty_rows", "to export them as rows of NULL, set read: {keep_empty_rows: true}",
			"rows with nothing in them are skipped: %d", t.emptyRows)
	}
	if t.totalLines > 0 {
		warn("footer_rows", fmt.Sprintf("to leave it out, set read: {skip_footer: %d}", t.totalLines),
			"the file ends in what looks like a row of totals, which is exported as data")
	}
	if t.escapedNullLine > 0 && f.written.Escape == 0 {
		warn("backslash_escapes", `if the file is a database's dump, set read: {escape: '\'}`,
			`line %d has \N, which is read as that text and not as NULL`, t.escapedNullLine)
	}
	if t.surplusLine > 0 {
		warn("surplus_cells", orQuarantine, "line %d ends in more delimiters than most lines; "+
			"if one of them is part of a value, the values after it are in the wrong columns", t.surplusLine)
	}
	if t.spanning.suggestStrayQuotes() {
		findings = append(findings, f.foldedRowsWarning(t.spanning.firstFoldedLine))
	}
	if t.spareLine > 0 {
		warn("new_column", "review it with typejig diff, and publish again",
			"%s %d has a value in a column without a name, which stays out until it is published",
			f.unit(), t.spareLine)
	}
	return findings
}

func (f *cellFile) isNull(kind grid.Kind, text []byte) bool {
	return kind == grid.Empty || (len(f.NullValues) > 0 && json.IsAmong(f.NullValues, text))
}

// eachRow passes on a piece's rows of data, whose missing last cells are NULL. A row that cannot be parsed is given
// to setAside if the settings allow, and is otherwise the error.
func (f *cellFile) eachRow(
	p piece, use func(cells []grid.Cell, line int64) error, setAside func(badRow) error,
) (t tally, err error) {
	mayBeInvalid := !f.isSheet() && !utf8.Valid(p.raw())
	mayHaveEscapedNull := !f.isSheet() && bytes.Contains(p.raw(), []byte(escapedNull))
	looksForFolds := f.mayFoldRows() && !f.isObserved
	takeEmpty := func(cells []grid.Cell, line int64) error {
		if !f.KeepEmptyRows {
			t.emptyRows++
			return nil
		}
		t.rows++
		return use(cells[:min(len(cells), f.width())], line)
	}
	previous := p.previousLine
	for i := 0; err == nil && i < len(p.Rows); i++ {
		row := &p.Rows[i]
		for previous++; f.isSheet() && err == nil && previous < row.Line; previous++ { // a sheet stores no empty row
			err = takeEmpty(nil, previous)
		}
		cells := p.Cells(row)
		if err != nil || f.isBlankLine(row) {
			continue
		}
		if f.isEmptyRow(p.Block, row) {
			err = takeEmpty(cells, row.Line)
			continue
		}
		switch fault := f.faultOf(p.Block, row, mayBeInvalid); {
		case fault == sound:
			t.rows++
			if t.surplusLine == 0 && f.hasOddSurplus(cells) {
				t.surplusLine = row.Line
			}
			if looksForFolds && row.SpansLines {
				t.spanning.add(f.judgeSpanning(p.Block, row))
			}
			if mayHaveEscapedNull && t.escapedNullLine == 0 && f.hasEscapedNull(p.Block, cells) {
				t.escapedNullLine = row.Line
			}
			err = use(cells[:min(len(cells), f.width())], row.Line)
		case f.setsRowsAside:
			err = setAside(badRow{piece: p, Row: row, fault: fault})
		default:
			err = f.refuse(badRow{piece: p, Row: row, fault: fault})
		}
	}
	return t, err
}

// escapedNull is how databases dump NULL.
const escapedNull = `\N`

func (f *cellFile) hasEscapedNull(block *grid.Block, cells []grid.Cell) bool {
	return slices.ContainsFunc(cells, func(cell grid.Cell) bool {
		text := block.Bytes(cell.Span)
		return string(text) == escapedNull && !f.isNull(cell.Kind, text)
	})
}

// hasOddSurplus reports whether a line has more cells than the header, though most lines have not.
func (f *cellFile) hasOddSurplus(cells []grid.Cell) bool {
	return len(cells) > f.width() && !f.RowsAreWider && !f.isSheet()
}

func (f *cellFile) givesNoRow(block *grid.Block, row *grid.Row) bool {
	return f.isBlankLine(row) || (!f.KeepEmptyRows && f.isEmptyRow(block, row))
}

// isBlankLine is false in a file of one column, where that is how a NULL is written.
func (f *cellFile) isBlankLine(row *grid.Row) bool {
	return row.Raw.Start == row.Raw.End && f.width() > 1 && !f.isSheet()
}

// isEmptyRow is false for a quoted "", which is a value, and for \N, which is meant.
func (f *cellFile) isEmptyRow(block *grid.Block, row *grid.Row) bool {
	if row.Fault != grid.Sound {
		return false
	}
	for i, cell := range block.Cells(row) {
		isBlank := cell.Start == cell.End && (cell.Kind == grid.Empty || f.isSheet())
		mayBeIndent := i == 0 && f.width() > 1 && cell.Start < cell.End
		isIndent := mayBeIndent && len(bytes.TrimSpace(block.Bytes(cell.Span))) == 0
		if !isBlank && !isIndent {
			return false
		}
	}
	return true
}

// fault is why a row cannot be taken apart into the file's columns.
type fault uint8

const (
	sound fault = iota
	badQuote
	badBytes
	strayReturn
	tooFewCells
	tooManyCells
	repeatedHeader
)

func (f *cellFile) faultOf(block *grid.Block, row *grid.Row, mayBeInvalid bool) fault {
	cells, width := block.Cells(row), f.width()
	hasValue := func(c grid.Cell) bool { return c.Kind != grid.Empty || c.Start < c.End }
	switch {
	case mayBeInvalid && !utf8.Valid(block.Bytes(row.Raw)):
		return badBytes
	case row.Fault == grid.StrayQuote, row.Fault == grid.EndlessQuote:
		return badQuote
	// It is part of a value only if, as a line ending, it would leave rows that are too short.
	case row.HasReturn && (len(cells) != width || width == 1 || f.padsShortRows):
		return strayReturn
	case row.Fault == grid.TooWide, len(cells) > width && slices.ContainsFunc(cells[width:], hasValue):
		return tooManyCells
	case f.setsRowsAside && f.hasOddSurplus(cells):
		return tooManyCells
	case len(cells) < width && !f.padsShortRows && !f.isSheet() && !f.endsInDelimiter(len(cells)):
		return tooFewCells
	case f.repeatsHeader(block, cells):
		return repeatedHeader
	}
	return sound
}

// repeatsHeader finds where files were joined. In a single column, the header's word may well be a value too.
func (f *cellFile) repeatsHeader(block *grid.Block, cells []grid.Cell) bool {
	if !f.HasHeader || len(cells) < 2 {
		return false
	}
	named := 0
	for i, name := range f.First.Cells {
		var text []byte
		if i < len(cells) {
			text = block.Bytes(cells[i].Span)
		}
		if string(text) != name && (i > 0 || !isAfterMark(text, name)) {
			return false
		}
		if name != "" {
			named++
		}
	}
	return named > 1
}

// isAfterMark reports whether a cell is a name after the byte order mark of a file that was appended.
func isAfterMark(cell []byte, name string) bool {
	rest, hasMark := bytes.CutPrefix(cell, []byte("\ufeff"))
	return hasMark && strings.Trim(string(rest), `"`) == name
}

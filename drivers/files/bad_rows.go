package files

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/ascii"
)

const (
	orQuarantine = "to set such rows aside, set read: {on_bad_row: quarantine}"
	nameEncoding = "name the file's encoding with --encoding or read: {encoding: ...}, such as windows-1252"
	brokenQuote  = "a quoted value is not closed, or text follows it"
)

func notValid(in *input.Input) string { return "is not valid " + in.Encoding }

// badRow is a row of a CSV file or a sheet that cannot be parsed.
type badRow struct {
	piece piece
	*grid.Row
	fault fault
}

// quarantined returns a bad row as the engine takes it.
func (f *cellFile) quarantined(row badRow) export.BadRow {
	text := row.piece.Bytes(row.Raw)
	if f.isSheet() {
		text = row.asCSV()
	}
	isUnclosed := row.Fault == grid.EndlessQuote
	return export.BadRow{Line: row.Line, Reason: f.reason(row), Text: string(text), MayGoOn: isUnclosed}
}

// asCSV spells a sheet's row, which has no text of its own.
func (row badRow) asCSV() []byte {
	var cells []string
	for _, cell := range row.piece.Cells(row.Row) {
		cells = append(cells, string(row.piece.Bytes(cell.Span)))
	}
	var line bytes.Buffer
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a buffer takes any bytes
	return bytes.TrimSuffix(line.Bytes(), []byte("\n"))
}

// reason completes a sentence about a bad row.
func (f *cellFile) reason(row badRow) string {
	switch row.fault {
	case badQuote:
		return "has a quoted value that is not closed, or that text follows"
	case badBytes:
		return notValid(f.in)
	case strayReturn:
		return "has a carriage return outside quotes, which may end a line or be part of a value"
	case repeatedHeader:
		return "repeats the header"
	}
	count := english.Plural(len(row.piece.Cells(row.Row)), "cell", "")
	if row.Fault == grid.TooWide {
		count = fmt.Sprintf("over %d cells", grid.MaxColumns)
	}
	return fmt.Sprintf("has %s, but %s %d has %d", count, f.unit(), f.First.Line, f.width())
}

// refuse returns the error for a bad row, with the settings that would get past it.
func (f *cellFile) refuse(row badRow) error {
	var advice []string
	if f.mayStartFooter(row) {
		lines := row.piece.lastLine - row.Line + 1
		advice = append(advice, fmt.Sprintf("if it starts a footer, set read: {skip_footer: %d}", lines))
	}
	advice = append(advice, f.adviceFor(row)...)
	advice = append(advice, orQuarantine)
	if row.fault == badQuote {
		return f.in.Faultf("line %d: %s%s: %s", row.Line, brokenQuote, row.limitNote(), strings.Join(advice, "; "))
	}
	return f.in.Faultf("%s %d %s: %s", f.unit(), row.Line, f.reason(row), strings.Join(advice, "; "))
}

// mayStartFooter is false for a short row that starts as a row of data would, with an id or a date.
func (f *cellFile) mayStartFooter(row badRow) bool {
	last := row.piece.lastLine
	if isNearEnd := last > 0 && last-row.Line < int64(f.SkipFooter+tailLines); !isNearEnd || row.fault != tooFewCells {
		return false
	}
	text := row.piece.Bytes(row.Raw)
	return len(row.piece.Cells(row.Row)) == 1 || !ascii.IsDigit(text[0])
}

// limitNote says if a quote was given up at the limit on a row, and not at the file's end.
func (row badRow) limitNote() string {
	if row.Fault == grid.EndlessQuote && len(row.piece.Text) > grid.MaxRowBytes {
		return ", or " + grid.TooLongError{}.Error()
	}
	return ""
}

func (f *cellFile) adviceFor(row badRow) (advice []string) {
	text := row.piece.Bytes(row.Raw)
	switch {
	case row.fault == badQuote:
		return []string{f.quoteAdvice(text)}
	case row.fault == badBytes:
		return []string{nameEncoding}
	case row.fault == strayReturn:
		return []string{"put the value in quotes, or give all lines one ending"}
	case row.fault == repeatedHeader:
		return []string{"if files were joined, read them by a glob"}
	case f.isSheet():
		return []string{"to leave out what stands beside the table, set a range under read, such as A:F"}
	case f.OtherHeader >= row.Line:
		line := f.OtherHeader
		advice = append(advice, fmt.Sprintf("if line %d is the header, set read: {skip: %d}", line, line-1))
	case bytes.HasPrefix(text, []byte("#")) && f.Comment == "":
		advice = append(advice, "if it is a comment, set read: {comment: '#'}")
	case f.written.Escape == 0 && (bytes.Contains(text, []byte(`\`+f.delimiter)) || bytes.HasSuffix(text, []byte(`\`))):
		advice = append(advice, escapeAdvice)
	}
	if row.fault == tooFewCells && f.cellsWithoutQuoting(text) == f.width() {
		advice = append(advice, strayQuoteAdvice)
	}
	if row.fault == tooFewCells {
		advice = append(advice, "if the missing cells are NULL, set read: {short_rows: pad}")
	}
	const checkHead = "set delimiter or skip under read if %q is not the delimiter or line %d not the header"
	return append(advice, fmt.Sprintf(checkHead, f.delimiter, f.First.Line))
}

const escapeAdvice = `if a backslash escapes what follows it, set read: {escape: '\'}`

func (f *cellFile) quoteAdvice(row []byte) string {
	hasBackslashes := bytes.Contains(row, []byte(`\"`)) || bytes.Contains(row, []byte(`\'`))
	if f.written.Escape == 0 && hasBackslashes {
		return escapeAdvice
	}
	return `write a quote inside a value twice, or set read: {quote: ""} if the file has no quoting`
}

// Package csvtext splits delimited text into rows and cells. It is the only code that knows how CSV is quoted,
// escaped and ended. It tells an empty cell from "", and goes on after a broken row, which encoding/csv cannot.
package csvtext

import (
	"cmp"
	"errors"
	"io"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/drivers/internal/window"
)

// Dialect says how a file is written.
type Dialect struct {
	// Delimiter is not empty, and holds no quote, escape or line ending.
	Delimiter string
	// Quote and Escape are 0 for a file that has none.
	Quote, Escape byte
	// Comment, if set, starts the lines to leave out.
	Comment string
	// Skip counts the lines to leave out at the top.
	Skip int
	// ReturnEndsLine is set for a file whose lines end in a carriage return alone.
	ReturnEndsLine bool
}

// Reader is a grid.Reader of delimited text. A blank line is a row of one empty cell.
type Reader struct {
	// BlockBytes and MaxRowBytes may be set before the first Read. By default they are those of package grid.
	BlockBytes, MaxRowBytes int

	window  *window.Window
	scanner scanner
}

// NewReader starts at line 1.
func NewReader(text io.Reader, d Dialect) *Reader {
	return &Reader{window: window.New(text), scanner: newScanner(d)}
}

// Read fails with a grid.TooLongError for a row that is past the limit.
func (r *Reader) Read(block *grid.Block) error {
	s := &r.scanner
	s.maxRowBytes = cmp.Or(r.MaxRowBytes, grid.MaxRowBytes)
	for size := cmp.Or(r.BlockBytes, grid.BlockBytes); ; {
		text, err := r.window.Peek(size)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(text) == 0 {
			return io.EOF
		}
		block.Reset()
		block.Text = append(block.Text, text...)
		used := s.scan(text, err != nil, block)
		r.window.Discard(used)
		switch {
		case len(block.Rows) > 0:
			return nil
		case s.isTooLong:
			return grid.TooLongError{Line: s.line}
		case used == 0:
			size = min(2*size, s.maxRowBytes+lookAhead)
		}
	}
}

// LastLeftOut returns the latest line that was a comment or skipped, or 0.
func (r *Reader) LastLeftOut() int64 { return r.scanner.lastLeftOut }

// EndsInReturn reports whether the first line of a file ends in a carriage return alone.
func EndsInReturn(start []byte, quote byte) bool {
	isQuoted, hasReturn := false, false
	for _, c := range start {
		switch {
		case hasReturn && c != '\r':
			return c != '\n'
		case c == quote && quote != 0:
			isQuoted = !isQuoted
		case isQuoted:
		case c == '\n':
			return false
		case c == '\r':
			hasReturn = true
		}
	}
	return hasReturn
}

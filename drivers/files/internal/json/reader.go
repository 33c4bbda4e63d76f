// Package json cuts JSON Lines, any other run of objects, or arrays of them into blocks of rows that can be read at
// the same time. All of its parsing is jsontext's.
package json

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/drivers/internal/window"
)

// Reader gives a file's rows in order.
type Reader struct {
	// BlockBytes may be set before the first Read. By default it is that of package grid.
	BlockBytes int

	text    *window.Window
	records string
	// line is the one at which the text that is left starts.
	line      int64
	isStarted bool
	// arrays is set if the rows are the elements of arrays.
	arrays  *arrays
	decoder Decoder
}

// NewReader takes the rows from the arrays at a path of keys such as data.items, if that is not empty.
func NewReader(text io.Reader, records string) *Reader {
	return &Reader{text: window.New(&quoter{source: window.New(text)}), records: records, line: 1}
}

// HasArrays reports whether the rows that have been read were the elements of arrays.
func (r *Reader) HasArrays() bool { return r.arrays != nil }

// Read replaces the rows of a block with the next ones. After the last, it returns io.EOF.
// It fails with a LineError for a fault that no row can be set aside for.
func (r *Reader) Read(block *Block) error {
	block.reset()
	size := cmp.Or(r.BlockBytes, grid.BlockBytes)
	if !r.isStarted {
		r.isStarted = true
		if first := r.skipSpace(); (first == '[' && !r.startsWithLogLine()) || r.records != "" {
			r.arrays = newArrays(r.text, r.line, r.records)
		}
	}
	if r.arrays != nil {
		return r.arrays.read(block, size)
	}
	return r.readRun(block, size)
}

// logLine is one such as "[INFO] start", above a line that starts an object.
var logLine = regexp.MustCompile(`^\[[^\s{\]][^\n]*\n\{`)

func (r *Reader) startsWithLogLine() bool {
	text, _ := r.text.Peek(1 << 10) // an error stays for the next call
	return logLine.Match(text)
}

// skipSpace returns the first byte that is no space, or 0.
func (r *Reader) skipSpace() byte {
	for {
		text, _ := r.text.Peek(1 << 10) // an error stays for the next call
		at := skipSpace(text, 0)
		r.discard(text[:at])
		if at < len(text) {
			return text[at]
		}
		if at == 0 {
			return 0
		}
	}
}

func (r *Reader) discard(text []byte) {
	r.line += countLines(text)
	r.text.Discard(len(text))
}

// LineError is a fault at a line of a file.
type LineError struct {
	Line int64
	Err  error
	// Records is the path of an array that may hold the rows, if the fault is a row that is too long.
	Records string
}

func (e LineError) Error() string { return e.Err.Error() }

func (e LineError) Unwrap() error { return e.Err }

func (r *Reader) readRun(block *Block, size int) error {
	const longest = grid.MaxRowBytes + len("\r\n{")
	for ; ; size = min(2*size, longest) {
		text, err := r.text.Peek(size)
		if err != nil && (len(text) == 0 || !errors.Is(err, io.EOF)) {
			return err
		}
		end := len(text)
		if err == nil {
			end = r.lastRowEnd(text)
		}
		if end > 0 {
			block.add(text[:end], r.line)
			r.discard(text[:end])
			return nil
		}
		if size >= longest {
			start := skipSpace(text, 0)
			line := r.line + countLines(text[:start])
			return LineError{Line: line, Err: grid.TooLongError{Line: line}, Records: FindRecords(text)}
		}
	}
}

// lastRowEnd returns a place near the end of some text at which no row is under way, or else 0.
func (r *Reader) lastRowEnd(text []byte) int {
	// Nowhere but between two rows does a line end with } and the next one start with {.
	for end := len(text); end > 0; {
		end = max(bytes.LastIndexByte(text[:end], '\n'), 0)
		before := bytes.TrimRight(text[:end], " \t\r\n")
		after := skipSpace(text, end)
		if bytes.HasSuffix(before, []byte("}")) && after < len(text) && text[after] == '{' {
			return end + 1
		}
		end = len(before)
	}
	// The objects share a line, or the lines are broken.
	last := 0
	for start := skipSpace(text, 0); start < len(text); start = skipSpace(text, last) {
		end, err := endOfRow(&r.decoder, text, start)
		if errors.Is(err, io.ErrUnexpectedEOF) || skipSpace(text, end) == len(text) {
			return last
		}
		last = end
	}
	return len(text) // which is all spaces
}

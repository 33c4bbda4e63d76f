package json

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Block is a run of whole rows. It is reused from one run to the next.
type Block struct {
	Text []byte
	// marks say on which line of the file some places of the text lie. The first is its start.
	marks []mark
}

type mark struct {
	offset int
	line   int64
}

func (b *Block) reset() { b.Text, b.marks = b.Text[:0], b.marks[:0] }

// add appends text that starts on a line of the file.
func (b *Block) add(text []byte, line int64) {
	b.marks = append(b.marks, mark{offset: len(b.Text), line: line})
	b.Text = append(append(b.Text, text...), '\n')
}

// lineFinder gives the lines of rising places in a block.
type lineFinder struct {
	text  []byte
	marks []mark
	last  mark
}

func (f *lineFinder) lineAt(offset int) int64 {
	for len(f.marks) > 0 && f.marks[0].offset <= offset {
		f.last, f.marks = f.marks[0], f.marks[1:]
	}
	f.last = mark{offset: offset, line: f.last.line + countLines(f.text[f.last.offset:offset])}
	return f.last.line
}

func countLines(text []byte) int64 { return int64(bytes.Count(text, []byte("\n"))) }

// Decoder reads text that lies in memory, and leaves repeated keys to its caller.
type Decoder struct {
	jsontext.Decoder
	input bytes.Buffer
}

var (
	strict = jsontext.AllowDuplicateNames(true)
	// lenient finds where a row ends, even if it has bytes that are not UTF-8.
	lenient = jsontext.AllowInvalidUTF8(true)
)

func (d *Decoder) open(text []byte, options ...jsontext.Options) {
	d.input = *bytes.NewBuffer(text)
	d.Reset(&d.input, options...)
}

// ErrBadRow is what a reader of a block returns for a row that Sift would take out.
var ErrBadRow = errors.New("a row cannot be parsed")

// Each calls take at the start of each row, which is an object. Take reads it, and no more.
// It wraps ErrBadRow if it meets a bad row, and may have passed on a part of that.
func (b *Block) Each(d *Decoder, take func(line int64) error) error {
	d.open(b.Text, strict)
	lines := lineFinder{text: b.Text, marks: b.marks}
	for {
		start := skipSpace(b.Text, int(d.InputOffset()))
		if start == len(b.Text) {
			return nil
		}
		if b.Text[start] != '{' {
			return ErrBadRow
		}
		err := take(lines.lineAt(start))
		if _, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
			return fmt.Errorf("%w: %w", ErrBadRow, err)
		}
		if err != nil {
			return err
		}
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func skipSpace(text []byte, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

// Fault is what is wrong with a row.
type Fault uint8

// The faults.
const (
	Sound Fault = iota
	Malformed
	NotUTF8
	NotObject
	RepeatsKey
)

// BadRow is a row that cannot be taken apart into columns.
type BadRow struct {
	Line  int64
	Text  string
	Fault Fault
	// Detail is the syntax error, or the key that is repeated.
	Detail string
}

// Sift takes the bad rows out of the block, and returns them in order.
func (b *Block) Sift() (bad []BadRow) {
	d := &Decoder{}
	lines := lineFinder{text: b.Text, marks: b.marks}
	keys := map[string]bool{}
	for start := skipSpace(b.Text, 0); start < len(b.Text); {
		end, err := endOfRow(d, b.Text, start)
		text := b.Text[start:end]
		row := BadRow{Line: lines.lineAt(start)}
		if row.Fault, row.Detail = judge(d, text, err, keys); row.Fault != Sound {
			row.Text = asWritten(bytes.TrimRight(text, "\r\n"))
			bad = append(bad, row)
			blank(text)
		}
		start = skipSpace(b.Text, end)
	}
	return bad
}

// endOfRow returns where the value at start ends. If it is broken, or is no object, it takes the rest of its line,
// and the lines after that which cannot start a row.
func endOfRow(d *Decoder, text []byte, start int) (end int, err error) {
	d.open(text[start:], strict, lenient)
	_, err = d.ReadValue()
	end = start
	if err == nil {
		end += int(d.InputOffset())
		if text[start] == '{' && !isFollowedByJunk(text, end) {
			return end, nil
		}
		if text[start] == '{' {
			err = errors.New("text follows the object")
		}
	}
	indent := indentOf(text, start)
	for {
		lineEnd := bytes.IndexByte(text[end:], '\n')
		if lineEnd < 0 {
			return len(text), err
		}
		end += lineEnd + 1
		if !continuesRow(text, end, indent) {
			return end, err
		}
	}
}

// isFollowedByJunk reports whether the rest of an object's line starts with anything but another object.
func isFollowedByJunk(text []byte, end int) bool {
	for end < len(text) && text[end] != '\n' && isSpace(text[end]) {
		end++
	}
	return end < len(text) && text[end] != '\n' && text[end] != '{'
}

func indentOf(text []byte, start int) (indent int) {
	for start > indent && (text[start-indent-1] == ' ' || text[start-indent-1] == '\t') {
		indent++
	}
	return indent
}

// continuesRow reports whether a line is indented more than a row's first, or closes something.
func continuesRow(text []byte, lineStart, indent int) bool {
	at := lineStart
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at < len(text) && (at-lineStart > indent || text[at] == '}' || text[at] == ']')
}

func judge(d *Decoder, row []byte, err error, keys map[string]bool) (fault Fault, detail string) {
	if !utf8.Valid(row) {
		return NotUTF8, ""
	}
	if err == nil && row[0] != '{' {
		return NotObject, ""
	}
	if err == nil {
		var key string
		if key, err = repeatedKey(d, row, keys); errors.Is(err, jsontext.ErrDuplicateName) {
			return RepeatsKey, key
		}
	}
	if err == nil {
		return Sound, ""
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = syntax.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return Malformed, "it is cut off"
	}
	if message := err.Error(); strings.Contains(message, "escape sequence") || strings.Contains(message, "surrogate") {
		return Malformed, "it has a broken escape" // the message quotes the value, which may be one to drop
	}
	return Malformed, err.Error()
}

// repeatedKey looks only at an object's own keys: a repeat further in makes that value json, which keeps both.
func repeatedKey(d *Decoder, object []byte, keys map[string]bool) (string, error) {
	clear(keys)
	d.open(object, strict)
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		var token jsontext.Token
		if token, err = d.ReadToken(); err != nil {
			break
		}
		key := token.String()
		if keys[key] {
			return key, jsontext.ErrDuplicateName
		}
		keys[key] = true
		err = d.SkipValue()
	}
	return "", err
}

// blank keeps the line endings, so that the rows after it keep their lines.
func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

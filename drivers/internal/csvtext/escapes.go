package csvtext

import (
	"strings"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// The letters that PostgreSQL and MySQL write after a backslash, and what they stand for.
const (
	escapeLetters = "0bfnrtvZ"
	escapedBytes  = "\x00\b\f\n\r\t\v\x1a"
	nullLetter    = 'N'
)

// addEscaped adds a cell that has doubled quotes or escapes.
func (s *scanner) addEscaped(written []byte, isQuoted bool) {
	if isNull := !isQuoted && len(written) == 2 && written[0] == s.Escape && written[1] == nullLetter; isNull {
		s.block.AppendCell(grid.Empty, written)
		return
	}
	// The value is no longer than it was written, so it is put together in a copy of that.
	start := len(s.block.Text)
	text := append(s.block.Text, written...)
	value, size := text[start:], 0
	for at := 0; at < len(written); at++ {
		c := written[at]
		switch {
		case c == s.Quote && isQuoted:
			at++
		case c == s.Escape && s.Escape != 0 && at+1 < len(written):
			if meant, isKnown := s.unescape(written[at+1]); isKnown {
				c = meant
				at++
			}
		}
		value[size] = c
		size++
	}
	s.block.Text = text[:start+size]
	s.block.AddCell(grid.Written, start, start+size)
}

// unescape knows only the escapes that a writer has a use for. In any other, the backslash is part of the value.
func (d *Dialect) unescape(c byte) (meant byte, isKnown bool) {
	if i := strings.IndexByte(escapeLetters, c); i >= 0 {
		return escapedBytes[i], true
	}
	isQuote := c == '"' || c == '\'' || (c == d.Quote && c != 0)
	return c, isQuote || c == d.Escape || c == '\n' || c == '\r' || strings.IndexByte(d.Delimiter, c) >= 0
}

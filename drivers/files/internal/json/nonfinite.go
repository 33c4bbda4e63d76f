package json

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/typejig/typejig/drivers/internal/window"
)

// Python writes NaN and Infinity bare, which JSON does not allow. They are passed on as strings of those words, as
// PostgreSQL writes them in JSON and as a float column reads them. An escape that no writer uses marks them.
var nonFinite = []struct{ bare, quoted string }{
	{"NaN", `"\u004eaN"`},
	{"Infinity", `"\u0049nfinity"`},
	{"-Infinity", `"-\u0049nfinity"`},
}

// IsNonFinite reports whether a string stands for a bare NaN or Infinity.
func IsNonFinite(quoted []byte) bool {
	for _, word := range nonFinite {
		if string(quoted) == word.quoted {
			return true
		}
	}
	return false
}

// asWritten gives back the text that a quoter has read.
func asWritten(text []byte) string {
	written := string(text)
	for _, word := range nonFinite {
		written = strings.ReplaceAll(written, word.quoted, word.bare)
	}
	return written
}

// quoter is text in which those words are strings.
type quoter struct {
	source *window.Window
	// ready is what is left of the last stretch. It lies in buffer, or else in the source's window.
	ready, buffer []byte
	inString      bool
}

const (
	stretchBytes = 64 << 10
	longestWord  = len("-Infinity")
)

func (q *quoter) Read(into []byte) (int, error) {
	if len(q.ready) == 0 {
		text, err := q.source.Peek(stretchBytes)
		if len(text) == 0 || (err != nil && !errors.Is(err, io.EOF)) {
			return 0, err
		}
		end := len(text)
		if err == nil {
			end -= longestWord // so that a word which starts before the end is whole
		}
		q.source.Discard(q.quote(text, end))
	}
	n := copy(into, q.ready)
	q.ready = q.ready[n:]
	return n, nil
}

// quote makes ready the text up to end or a little further, and returns how far.
func (q *quoter) quote(text []byte, end int) (at int) {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		if lineEnd := bytes.LastIndexByte(text[:end], '\n'); lineEnd >= 0 {
			at = lineEnd // only the last line bears on what follows
		}
	}
	q.buffer = q.buffer[:0]
	copied := 0
	for ; at < end; at++ {
		switch c := text[at]; {
		case c == '\n':
			q.inString = false // no string holds one, so a broken line spoils no other
		case c == '"':
			q.inString = !q.inString
		case q.inString && c == '\\' && at+1 < len(text) && text[at+1] != '\n':
			at++
		case !q.inString && (c == 'N' || c == 'I' || c == '-'):
			if bare, quoted := nonFiniteAt(text[at:]); bare != "" {
				q.buffer = append(append(q.buffer, text[copied:at]...), quoted...)
				copied = at + len(bare)
				at = copied - 1
			}
		}
	}
	q.ready = text[:at]
	if copied > 0 {
		q.buffer = append(q.buffer, text[copied:at]...)
		q.ready = q.buffer
	}
	return at
}

func nonFiniteAt(text []byte) (bare, quoted string) {
	for _, word := range nonFinite {
		if bytes.HasPrefix(text, []byte(word.bare)) {
			return word.bare, word.quoted
		}
	}
	return "", ""
}

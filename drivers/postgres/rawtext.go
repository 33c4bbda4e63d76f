package postgres

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/typejig/typejig/engine/vector"
)

// A SQL_ASCII database stores whatever bytes it is given. We take them as they are, and decode them here if the
// user names their encoding. Otherwise they are taken for UTF-8, and those that are not are misfits.

var windowsName = regexp.MustCompile(`(?i)^win(\d+)$`)

// textDecoding returns the encoding of the database's text, or nil if it needs no decoding.
func (s *server) textDecoding(setting string) (encoding.Encoding, error) {
	name := cmp.Or(setting, s.textEncoding)
	if !s.rawText || name == "" || strings.EqualFold(name, "SQL_ASCII") {
		return nil, nil
	}
	chosen, err := htmlindex.Get(windowsName.ReplaceAllString(name, "windows-$1"))
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q: write a name such as latin1, windows-1252 or shift_jis", name)
	}
	if chosen == unicode.UTF8 {
		return nil, nil
	}
	return chosen, nil
}

// recoded returns a decoder of text that first makes UTF-8 of it.
func recoded(decode decoder, from encoding.Encoding) decoder {
	transformer := from.NewDecoder()
	var text []byte
	return func(value []byte, out *vector.Vector) {
		if most := utf8.UTFMax * len(value); len(text) < most {
			text = make([]byte, most)
		}
		transformer.Reset()
		size, _, err := transformer.Transform(text, value, true)
		if err != nil || bytes.ContainsRune(text[:size], utf8.RuneError) {
			out.AppendReject(string(value), "is not in the encoding that was named")
			return
		}
		decode(text[:size], out)
	}
}

// requireUTF8 rejects raw text that is not UTF-8, and names the setting that reads it.
func requireUTF8(decode decoder) decoder {
	return func(value []byte, out *vector.Vector) {
		if utf8.Valid(value) {
			decode(value, out)
			return
		}
		out.AppendReject(string(value), "is not UTF-8, and the database is SQL_ASCII: name its encoding, as in "+
			"--encoding latin1 or read: {encoding: latin1}")
	}
}

// readableComment makes UTF-8 of a comment.
func (s *server) readableComment(comment string) string {
	if from, _ := s.textDecoding(""); from != nil { // a bad name fails the read
		comment, _ = from.NewDecoder().String(comment)
	}
	return strings.ToValidUTF8(comment, "\uFFFD")
}

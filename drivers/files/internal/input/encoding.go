package input

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/typejig/typejig/drivers/internal/window"
)

const utf8Mark = "\ufeff"

// findEncoding returns nil for UTF-8.
func findEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	found, _ := ianaindex.IANA.Encoding(name)
	// Projects also have the web's names, such as cp1252 and utf8. Its utf-16 is little-endian, as Windows writes it.
	if found == nil || strings.EqualFold(name, "utf-16") {
		found, _ = htmlindex.Get(name)
	}
	switch found {
	case nil:
		const examples = "windows-1252, iso-8859-1, utf-16le or shift_jis"
		return nil, fmt.Errorf("unknown encoding %q: write a name such as %s", name, examples)
	case unicode.UTF8:
		return nil, nil
	}
	return found, nil
}

func hasUTF16Mark(start []byte) bool { return hasPrefix(start, "\xff\xfe", "\xfe\xff") }

// decode lets a byte order mark outrank the encoding that was named.
func decode(content *window.Window, from encoding.Encoding) io.Reader {
	start, _ := content.Peek(len(utf8Mark))
	switch {
	case hasPrefix(start, utf8Mark):
		content.Discard(len(utf8Mark))
		return content
	case hasUTF16Mark(start):
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case from == nil:
		return content
	}
	return transform.NewReader(content, strict{from.NewDecoder()})
}

// strict puts bytes that are not UTF-8 where a decoder writes U+FFFD, so that the row is refused and not mended.
type strict struct{ transform.Transformer }

func (s strict) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = s.Transformer.Transform(dst, src, atEOF)
	if replacement := []byte("\ufffd"); bytes.Contains(dst[:written], replacement) {
		written = copy(dst, bytes.ReplaceAll(dst[:written], replacement, []byte{0xff}))
	}
	return written, read, err
}

func hasPrefix(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(text, []byte(prefix)) {
			return true
		}
	}
	return false
}

package xlsx

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

const (
	bufferBytes = 32 << 10
	xmlSpace    = " \t\r\n"
	// A byte order mark may stand before the root element.
	ignoredText = xmlSpace + "\ufeff"
)

var errCutOff = errors.New("the XML is cut off")

// scanner walks the elements of a part in bounded memory. It ignores namespaces, which differ between strict and
// transitional files. After its first failure, it finds nothing more.
type scanner struct {
	io.Closer
	meter    *meter
	buffered *bufio.Reader
	decoder  *xml.Decoder

	// open holds the elements that have started and not ended, as RawToken does not match them.
	open []xml.Name
	// name and attributes are those of the element that started last.
	name       string
	attributes []xml.Attr
	// elements counts the elements that have started.
	elements int
	err      error
}

// meter fails with tooLong once limit bytes have been read, which stops the decoder in the middle of a token.
type meter struct {
	source       io.Reader
	count, limit int64
	tooLong      error
}

func (m *meter) Read(buffer []byte) (int, error) {
	if m.count >= m.limit {
		return 0, m.tooLong
	}
	n, err := m.source.Read(buffer)
	m.count += int64(n)
	return n, err
}

func newScanner(content io.ReadCloser) *scanner {
	s := &scanner{Closer: content, meter: &meter{source: content, limit: maxTagBytes, tooLong: errLongTag}}
	s.buffered = bufio.NewReaderSize(s.meter, bufferBytes)
	s.decoder = xml.NewDecoder(s.buffered)
	s.decoder.CharsetReader = func(string, io.Reader) (io.Reader, error) {
		return nil, errors.New("only UTF-8 is supported")
	}
	return s
}

// fail keeps the first error.
func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// next returns the next token, or nil after a failure.
func (s *scanner) next() xml.Token {
	if s.err != nil {
		return nil
	}
	s.limitToken()
	token, err := s.decoder.RawToken()
	if err != nil {
		s.fail(describe(err))
		return nil
	}
	switch token := token.(type) {
	case xml.StartElement:
		s.push(token)
	case xml.EndElement:
		s.pop(token)
	}
	if s.err != nil {
		return nil
	}
	return token
}

// describe rewords an error in reading a part.
func describe(err error) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	case isSyntax && syntax.Msg == "unexpected EOF":
		return errCutOff
	case isSyntax:
		return fmt.Errorf("the XML is damaged: %.200s", syntax.Msg)
	}
	return err
}

func (s *scanner) limitToken() {
	start := s.decoder.InputOffset()
	s.meter.limit = start + maxTextBytes
	s.meter.tooLong = errLongText
	if s.isAtTag() {
		s.meter.limit = start + maxTagBytes
		s.meter.tooLong = errLongTag
	}
}

// isAtTag reports whether the next token is a tag rather than text, CDATA or a comment.
func (s *scanner) isAtTag() bool {
	// The decoder meets any error again.
	ahead, _ := s.buffered.Peek(2)
	taken := s.meter.count - int64(s.buffered.Buffered())
	// The decoder finds the end of a text by taking the bracket after it.
	hasBracket := taken > s.decoder.InputOffset()
	if !hasBracket {
		ahead, hasBracket = bytes.CutPrefix(ahead, []byte("<"))
	}
	return hasBracket && !bytes.HasPrefix(ahead, []byte("!"))
}

func (s *scanner) push(start xml.StartElement) {
	if len(s.open) == maxDepth {
		s.fail(fmt.Errorf("the XML is nested deeper than the limit of %d elements", maxDepth))
	}
	if len(start.Name.Space)+len(start.Name.Local) > maxNameBytes {
		s.fail(fmt.Errorf("an XML name is longer than the limit of %d bytes", maxNameBytes))
	}
	s.open = append(s.open, start.Name)
	s.name = start.Name.Local
	s.attributes = start.Attr
	s.elements++
}

func (s *scanner) pop(end xml.EndElement) {
	last := len(s.open) - 1
	if last < 0 || s.open[last] != end.Name {
		s.fail(fmt.Errorf("the XML is damaged: unexpected </%.40s>", end.Name.Local))
		return
	}
	s.open = s.open[:last]
}

// attribute returns an attribute of the element that has just started, or "".
func (s *scanner) attribute(name string) string {
	for _, attribute := range s.attributes {
		if attribute.Name.Local == name && attribute.Name.Space != "xmlns" {
			return attribute.Value
		}
	}
	return ""
}

// nextChild enters the next child of the current element. If there is none, it leaves the element and returns false.
func (s *scanner) nextChild() bool {
	for {
		switch token := s.next().(type) {
		case xml.StartElement:
			return true
		case xml.EndElement, nil:
			return false
		case xml.CharData:
			if stray := bytes.Trim(token, ignoredText); len(stray) > 0 {
				s.fail(fmt.Errorf("the XML is damaged: unexpected text %.40q", stray))
			}
		}
	}
}

// unexpected fails at the element that has just started.
func (s *scanner) unexpected() {
	s.fail(fmt.Errorf("the XML is damaged: unexpected <%.40s>", s.name))
}

// skip leaves the current element.
func (s *scanner) skip() {
	depth := len(s.open)
	for s.err == nil && len(s.open) >= depth {
		s.next()
	}
}

// appendText appends the text of the current element, and leaves it.
func (s *scanner) appendText(text []byte) []byte {
	for {
		switch token := s.next().(type) {
		case xml.StartElement:
			s.unexpected()
		case xml.EndElement, nil:
			return text
		case xml.CharData:
			if len(text)+len(token) > maxRowBytes {
				s.fail(errLongText)
				return text
			}
			text = append(text, token...)
		}
	}
}

// finish reads what follows the root element, since archive/zip verifies the checksum only at the end of a part.
func (s *scanner) finish() {
	for s.err == nil {
		s.limitToken()
		token, err := s.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			s.fail(describe(err))
		}
		switch token.(type) {
		case xml.StartElement, xml.EndElement:
			s.fail(errors.New("the XML is damaged: a tag follows its end"))
		}
	}
}

package json

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/engine/schema"
)

// ErrUnexpected is the fault of rows that have a key, an object or an array where Expect has not said so.
var ErrUnexpected = errors.New("a row has other keys than were expected")

// Expect names a column that rows may have, whether or not its values are wanted. Once it has been called, Split
// takes rows that nothing has checked: it fails with ErrUnexpected or ErrBadRow before it passes on a wrong one.
func (c *Columns) Expect(path []string, t schema.Type) {
	c.branchAt(path).shape = newShape(t)
	c.checks = true
}

// HasMetAll reports whether each expected key has stood in some row.
func (c *Columns) HasMetAll() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !slices.Contains(c.met, false)
}

// noteMet takes, for each branch, the number of the last object that had it.
func (c *Columns) noteMet(lastObjects []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, object := range lastObjects {
		c.met[id] = c.met[id] || object > 0
	}
}

// shape is how a value may be nested. Any value may also be a scalar, which conversion then judges.
type shape struct {
	fields  map[string]*shape
	element *shape
}

func newShape(t schema.Type) *shape {
	s := &shape{}
	if t.Elem != nil {
		s.element = newShape(*t.Elem)
	}
	if t.Kind == schema.Struct {
		s.fields = make(map[string]*shape, len(t.Fields))
	}
	for _, field := range t.Fields {
		s.fields[field.Name] = newShape(field.Type)
	}
	return s
}

// meet checks the key of a branch, which is nil if there is none, before its value is read.
func (s *splitter) meet(parent, b *branch, object int) error {
	switch {
	case b == nil:
		return ErrUnexpected
	case s.lastObjects[b.id] == object && parent == &s.root:
		return ErrBadRow
	case s.lastObjects[b.id] == object:
		return ErrUnexpected
	}
	s.lastObjects[b.id] = object
	if b.keys == nil {
		return nil
	}
	if kind := s.decoder.PeekKind(); kind != '{' && kind != 'n' {
		return ErrUnexpected
	}
	return nil
}

// nestedValue returns the text of an object or array that follows a key.
func (s *splitter) nestedValue(expected *shape) ([]byte, error) {
	start := int(s.decoder.InputOffset())
	start += bytes.IndexAny(s.text[start:], "{[")
	if err := s.skipShaped(expected); err != nil {
		return nil, err
	}
	return s.text[start:s.decoder.InputOffset()], nil
}

func (s *splitter) skipShaped(expected *shape) error {
	switch kind := s.decoder.PeekKind(); {
	case kind == '{' && expected.fields != nil:
		return s.skipFields(expected.fields)
	case kind == '[' && expected.element != nil:
		return s.skipElements(expected.element)
	case kind == '{' || kind == '[':
		return ErrUnexpected
	}
	_, err := s.decoder.ReadValue()
	return err
}

func (s *splitter) skipFields(fields map[string]*shape) error {
	_, err := s.decoder.ReadToken()
	for err == nil && s.decoder.PeekKind() != '}' {
		var quoted jsontext.Value
		if quoted, err = s.decoder.ReadValue(); err != nil {
			break
		}
		field := fields[string(Unquote(quoted, &s.buffer))]
		if field == nil {
			return ErrUnexpected
		}
		err = s.skipShaped(field)
	}
	if err == nil {
		_, err = s.decoder.ReadToken()
	}
	return err
}

func (s *splitter) skipElements(element *shape) error {
	_, err := s.decoder.ReadToken()
	for err == nil && s.decoder.PeekKind() != ']' {
		err = s.skipShaped(element)
	}
	if err == nil {
		_, err = s.decoder.ReadToken()
	}
	return err
}

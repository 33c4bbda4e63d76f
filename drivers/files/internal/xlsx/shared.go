package xlsx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
)

const endBytes = 8

// sharedStrings is the table in which a workbook's cells look up their text. It is read at the first look-up.
type sharedStrings struct {
	load func() error
	// text holds the strings one after another. ends holds a zero, and then where each of them ends.
	text, ends spool
	count      uint64
}

func newSharedStrings(p parts, name string) *sharedStrings {
	shared := &sharedStrings{text: spool{inMemory: sharedTextInMemory}, ends: spool{inMemory: sharedEndsInMemory}}
	shared.load = sync.OnceValue(func() error { return shared.read(p, name) })
	return shared
}

func (t *sharedStrings) read(p parts, name string) error {
	if name == "" {
		return nil
	}
	s, err := p.scan(name, anySize)
	if err != nil {
		return err
	}
	defer s.Close()
	s.fail(t.markEnd())
	var text []byte
	for s.nextChild() {
		if s.name != "si" {
			s.skip()
			continue
		}
		if text = appendString(text[:0], s); s.err == nil {
			s.fail(t.add(text))
		}
	}
	if s.finish(); s.err != nil {
		return fmt.Errorf("%s, after %d strings: %w", name, t.count, s.err)
	}
	return errors.Join(t.text.flush(), t.ends.flush())
}

func (t *sharedStrings) add(text []byte) error {
	if err := t.text.write(text); err != nil {
		return err
	}
	t.count++
	return t.markEnd()
}

func (t *sharedStrings) markEnd() error {
	var end [endBytes]byte
	binary.LittleEndian.PutUint64(end[:], uint64(t.text.size))
	return t.ends.write(end[:])
}

// appendTo appends the string of an index to some text.
func (t *sharedStrings) appendTo(text []byte, index uint64) ([]byte, error) {
	if err := t.load(); err != nil {
		return text, err
	}
	if index >= t.count {
		return text, fmt.Errorf("shared string %d is out of range: the workbook has %d", index, t.count)
	}
	var bounds [2 * endBytes]byte
	if err := t.ends.readAt(bounds[:], int64(index)*endBytes); err != nil {
		return text, err
	}
	start := binary.LittleEndian.Uint64(bounds[:endBytes])
	size := int(binary.LittleEndian.Uint64(bounds[endBytes:]) - start)
	before := len(text)
	text = slices.Grow(text, size)[:before+size]
	return text, t.text.readAt(text[before:], int64(start))
}

// Close removes the temporary files.
func (t *sharedStrings) Close() error { return errors.Join(t.text.Close(), t.ends.Close()) }

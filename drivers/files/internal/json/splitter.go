package json

import (
	"bytes"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Unquote returns the text of a string that a decoder has checked. It uses buffer if the string has escapes.
func Unquote(quoted []byte, buffer *[]byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	*buffer, _ = jsontext.AppendUnquote((*buffer)[:0], quoted)
	return *buffer
}

// IsAmong reports whether some text is one of several.
func IsAmong(values []string, text []byte) bool {
	return slices.ContainsFunc(values, func(value string) bool { return value == string(text) })
}

// branch is a key that holds a column, or an object of further keys.
type branch struct {
	key string
	// id numbers the branches from 0.
	id int
	// column is the place of its values among the cells, or unwanted.
	column int
	// shape is set for a column that is expected.
	shape *shape
	keys  map[string]*branch
	// inOrder has the keys as the columns have them, which is how most rows do.
	inOrder []*branch
}

const unwanted = -1

// Columns says where in a row each column's value lies.
type Columns struct {
	root       branch
	count      int
	nullValues []string
	// checks is set once columns are expected.
	checks bool

	mu sync.Mutex
	// met says for each branch whether a row has had it.
	met []bool
}

// NewColumns takes the keys that lead to each column. A column's strings that are among nullValues are NULL.
func NewColumns(paths [][]string, nullValues []string) *Columns {
	c := &Columns{count: len(paths), nullValues: nullValues}
	for column, path := range paths {
		c.branchAt(path).column = column
	}
	return c
}

// branchAt adds the branches that are not there yet.
func (c *Columns) branchAt(path []string) *branch {
	b := &c.root
	for _, key := range path {
		if b.keys == nil {
			b.keys = map[string]*branch{}
		}
		if b.keys[key] == nil {
			b.keys[key] = &branch{key: key, id: len(c.met), column: unwanted}
			b.inOrder = append(b.inOrder, b.keys[key])
			c.met = append(c.met, false)
		}
		b = b.keys[key]
	}
	return b
}

// Split calls use with the text of each column's value in each row of a block, or nil for NULL.
// Unless columns are expected, the block must have no bad row.
func (c *Columns) Split(block *Block, use func(cells [][]byte, line int64) error) error {
	s := splitter{Columns: c, text: block.Text, cells: make([][]byte, c.count), lastObjects: make([]int, len(c.met))}
	err := block.Each(&s.decoder, func(line int64) error {
		clear(s.cells)
		if err := s.splitObject(&c.root); err != nil {
			return err
		}
		return use(s.cells, line)
	})
	if err == nil {
		c.noteMet(s.lastObjects)
	}
	return err
}

type splitter struct {
	*Columns
	text    []byte
	decoder Decoder
	cells   [][]byte
	buffer  []byte
	// objects counts those so far, and lastObjects has for each branch the number of the last that had it.
	objects     int
	lastObjects []int
}

func (s *splitter) splitObject(parent *branch) error {
	s.objects++
	object := s.objects
	_, err := s.decoder.ReadToken()
	for place := 0; err == nil && s.decoder.PeekKind() != '}'; place++ {
		var quoted jsontext.Value
		if quoted, err = s.decoder.ReadValue(); err != nil {
			break
		}
		b := parent.find(Unquote(quoted, &s.buffer), place)
		if s.checks {
			err = s.meet(parent, b, object)
		}
		switch {
		case err != nil:
		case b != nil && b.column != unwanted:
			s.cells[b.column], err = s.value(b.shape)
		case b != nil && b.shape != nil:
			err = s.skipShaped(b.shape)
		case b != nil && s.decoder.PeekKind() == '{':
			err = s.splitObject(b)
		default:
			err = s.decoder.SkipValue()
		}
	}
	if err == nil {
		_, err = s.decoder.ReadToken()
	}
	return err
}

func (b *branch) find(key []byte, place int) *branch {
	if place < len(b.inOrder) && b.inOrder[place].key == string(key) {
		return b.inOrder[place]
	}
	return b.keys[string(key)]
}

func (s *splitter) value(expected *shape) ([]byte, error) {
	if expected != nil {
		if kind := s.decoder.PeekKind(); kind == '{' || kind == '[' {
			return s.nestedValue(expected)
		}
	}
	value, err := s.decoder.ReadValue()
	if err != nil || value[0] == 'n' {
		return nil, err
	}
	if value[0] == '"' && len(s.nullValues) > 0 && IsAmong(s.nullValues, Unquote(value, &s.buffer)) {
		return nil, nil
	}
	end := int(s.decoder.InputOffset()) // the value itself is valid only until the next read
	return s.text[end-len(value) : end], nil
}

package infer

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/drivers/files/internal/json"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
)

// maxKeys bounds the memory for keys at all depths. It is well past the limit on columns, since the keys of
// what stays json are kept too.
const maxKeys = 500_000

var (
	errTooDeep     = fmt.Errorf("the row is nested deeper than the limit of %d", schema.MaxDepth)
	errTooWide     = fmt.Errorf("the rows have more than the limit of %d keys", grid.MaxColumns)
	errTooManyKeys = fmt.Errorf("the rows have more than the limit of %d different keys at all depths", maxKeys)
)

// Shaping says how JSON rows become columns.
type Shaping struct {
	// NullValues are the strings that mean NULL in a column.
	NullValues []string
	// Flatten makes columns of the fields of objects.
	Flatten bool
}

// Documents infers the columns of JSON rows.
type Documents struct {
	Shaping
	rules *Rules
	root  value
	// Rows counts those that have been observed.
	Rows int64
	// keys counts the fields at all depths, and objects numbers each object read.
	keys, objects int64

	decoder json.Decoder
	buffer  []byte
}

// NewDocuments returns documents with no columns.
func NewDocuments(rules *Rules, shaping Shaping) *Documents {
	return &Documents{Shaping: shaping, rules: rules}
}

// Observe takes the rows of a block. After an error, which wraps json.ErrBadRow or is a json.LineError,
// the documents are of no use.
func (d *Documents) Observe(block *json.Block) error {
	return block.Each(&d.decoder, func(line int64) error {
		d.Rows++
		err := d.observeObject(&d.root, position{isColumn: true})
		if err != nil && isPastLimit(err) {
			return json.LineError{Line: line, Err: err}
		}
		return err
	})
}

func isPastLimit(err error) bool {
	return errors.Is(err, errTooDeep) || errors.Is(err, errTooWide) || errors.Is(err, errTooManyKeys)
}

// position is where in a row a value stands.
type position struct {
	depth int
	// isColumn is set if it is a column's value, or may be flattened into one.
	isColumn bool
}

func (d *Documents) observe(v *value, at position) error {
	kind := d.decoder.PeekKind()
	switch {
	case (kind == '{' || kind == '[') && at.depth > schema.MaxDepth:
		return errTooDeep
	case kind == '{':
		return d.observeObject(v, at)
	case kind == '[':
		return d.observeArray(v, at)
	}
	text, err := d.decoder.ReadValue()
	switch {
	case err != nil || kind == 'n':
	case kind == '"':
		d.observeString(v, text, at)
	case kind == '0':
		v.sorts |= isNumber
		v.numbers.observeTyped(text)
	default:
		v.sorts |= isBool
	}
	return err
}

func (d *Documents) observeString(v *value, quoted []byte, at position) {
	mayBeMarked := len(quoted) > 3 && (quoted[1] == '\\' || quoted[2] == '\\')
	if mayBeMarked && json.IsNonFinite(quoted) {
		v.sorts |= isNumber
		v.numbers.traits |= nonFinite
		return
	}
	if at.isColumn && len(d.NullValues) > 0 && json.IsAmong(d.NullValues, json.Unquote(quoted, &d.buffer)) {
		return
	}
	v.sorts |= isString
	if v.moments.isRefuted() {
		return
	}
	var masks maskSet
	if at.depth == 1 { // a nested field has no place for a mask
		masks = d.rules.masks.every
	}
	v.moments.observe(json.Unquote(quoted, &d.buffer), d.rules, masks)
}

func (d *Documents) observeArray(v *value, at position) error {
	v.sorts |= isArray
	if v.element == nil {
		v.element = &value{}
	}
	_, err := d.decoder.ReadToken()
	for err == nil && d.decoder.PeekKind() != ']' {
		err = d.observe(v.element, position{depth: at.depth + 1})
	}
	if err == nil {
		_, err = d.decoder.ReadToken()
	}
	return err
}

func (d *Documents) observeObject(v *value, at position) error {
	v.sorts |= isObject
	d.objects++
	object := d.objects
	within := position{depth: at.depth + 1, isColumn: at.depth == 0 || (at.isColumn && d.Flatten)}
	_, err := d.decoder.ReadToken()
	for place := 0; err == nil && d.decoder.PeekKind() != '}'; place++ {
		var quoted jsontext.Value
		if quoted, err = d.decoder.ReadValue(); err != nil {
			return err
		}
		key := json.Unquote(quoted, &d.buffer)
		f := v.find(key, place)
		if f == nil {
			if f, err = d.addField(v, string(key)); err != nil {
				return err
			}
		}
		switch {
		case f == nil:
			err = d.decoder.SkipValue()
		case f.lastObject == object && v == &d.root:
			return json.ErrBadRow
		default:
			v.irregular = v.irregular || f.lastObject == object
			f.lastObject, f.place = object, max(f.place, place)
			err = d.observe(&f.value, within)
		}
	}
	if err == nil {
		_, err = d.decoder.ReadToken()
	}
	return err
}

// addField returns nil for an object that has too many keys to be a struct.
func (d *Documents) addField(v *value, key string) (*field, error) {
	switch {
	case v == &d.root && len(v.fields) >= grid.MaxColumns:
		return nil, errTooWide
	case v != &d.root && len(v.fields) > maxFields:
		return nil, nil
	case d.keys >= maxKeys:
		return nil, errTooManyKeys
	case v.fields == nil:
		v.fields = map[string]*field{}
	}
	f := &field{key: key}
	v.fields[key] = f
	v.inOrder = append(v.inOrder, f)
	d.keys++
	return f, nil
}

// Merge adds what is known of other rows, and may keep a part of it. It fails past a limit on keys.
func (d *Documents) Merge(other *Documents) error {
	d.Rows += other.Rows
	if d.keys == 0 {
		d.root, d.keys = other.root, other.keys
		return nil
	}
	return d.merge(&d.root, &other.root)
}

func (d *Documents) merge(into, from *value) (err error) {
	into.sorts |= from.sorts
	into.irregular = into.irregular || from.irregular
	into.numbers.merge(from.numbers)
	into.moments.merge(from.moments)
	if from.element != nil {
		if into.element == nil {
			into.element = &value{}
		}
		err = d.merge(into.element, from.element)
	}
	for i := 0; err == nil && i < len(from.inOrder); i++ {
		added := from.inOrder[i]
		f := into.fields[added.key]
		if f == nil {
			f, err = d.addField(into, added.key)
		}
		if f != nil {
			f.place = max(f.place, added.place)
			err = d.merge(&f.value, &added.value)
		}
	}
	return err
}

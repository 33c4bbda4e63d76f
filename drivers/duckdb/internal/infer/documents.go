package infer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/engine/schema"
)

// ErrNoObject is the fault of a row that is an array or a single value.
var ErrNoObject = errors.New(`a row must be a JSON object, such as {"id": 1}`)

// Documents infers the columns of JSON rows.
type Documents struct {
	rules      *Rules
	maxColumns int
	nullValues []string
	root       value
	// objects numbers each object read, and fileStart is the last before the current file.
	objects, fileStart int64

	input   bytes.Buffer
	decoder jsontext.Decoder
	plain   []byte
}

// NewDocuments returns documents with no columns. A column's strings that are among nullValues are NULL.
func NewDocuments(rules *Rules, maxColumns int, nullValues []string) *Documents {
	return &Documents{rules: rules, maxColumns: maxColumns, nullValues: nullValues}
}

// Observe takes the text of a row.
func (d *Documents) Observe(row []byte) error {
	d.input = *bytes.NewBuffer(row)
	d.decoder.Reset(&d.input, jsontext.AllowDuplicateNames(true))
	if d.decoder.PeekKind() != '{' {
		if err := d.decoder.SkipValue(); err != nil && len(row) > 0 {
			return err
		}
		return ErrNoObject
	}
	return d.observe(&d.root, 0)
}

// EndFile returns the keys of the rows since it was last called.
func (d *Documents) EndFile() (keys []string) {
	for key, f := range d.root.fields {
		if f.lastObject > d.fileStart {
			keys = append(keys, key)
		}
	}
	d.fileStart = d.objects
	return keys
}

func (d *Documents) observe(v *value, depth int) error {
	kind := d.decoder.PeekKind()
	if (kind == '{' || kind == '[') && depth > schema.MaxDepth {
		return fmt.Errorf("the row is nested deeper than the limit of %d", schema.MaxDepth)
	}
	switch kind {
	case '{':
		return d.observeObject(v, depth)
	case '[':
		return d.observeArray(v, depth)
	}
	text, err := d.decoder.ReadValue()
	switch {
	case err != nil || kind == 'n':
	case kind == '"':
		d.observeString(v, text, depth)
	case kind == '0':
		v.sorts |= isNumber
		v.observeNumber(text, d.rules)
	default:
		v.sorts |= isBool
	}
	return err
}

func (d *Documents) observeString(v *value, quoted []byte, depth int) {
	d.plain, _ = jsontext.AppendUnquote(d.plain[:0], quoted) // the decoder has checked it
	var masks []*mask
	if depth == 1 { // a nested field has no place for a mask
		if slices.ContainsFunc(d.nullValues, func(null string) bool { return null == string(d.plain) }) {
			return
		}
		masks = d.rules.masks
	}
	v.sorts |= isString
	v.moments.observe(d.plain, d.rules, masks)
}

func (d *Documents) observeArray(v *value, depth int) error {
	v.sorts |= isArray
	if v.element == nil {
		v.element = &value{}
	}
	_, err := d.decoder.ReadToken()
	for err == nil && d.decoder.PeekKind() != ']' {
		err = d.observe(v.element, depth+1)
	}
	if err == nil {
		_, err = d.decoder.ReadToken()
	}
	return err
}

func (d *Documents) observeObject(v *value, depth int) error {
	v.sorts |= isObject
	d.objects++
	object := d.objects
	_, err := d.decoder.ReadToken()
	for place := 0; err == nil && d.decoder.PeekKind() != '}'; place++ {
		var key jsontext.Value
		if key, err = d.decoder.ReadValue(); err != nil {
			break
		}
		d.plain, _ = jsontext.AppendUnquote(d.plain[:0], key)
		f := v.field(d.plain, depth > 0)
		switch {
		case depth == 0 && len(v.fields) > d.maxColumns:
			return fmt.Errorf("the rows have more than the limit of %d keys", d.maxColumns)
		case depth == 0 && f.lastObject == object:
			return fmt.Errorf("the key %q stands twice in the row, and a column holds one value", d.plain)
		}
		v.irregular = v.irregular || f.lastObject == object
		f.lastObject, f.place = object, max(f.place, place)
		err = d.observe(&f.value, depth+1)
	}
	if err == nil {
		_, err = d.decoder.ReadToken()
	}
	return err
}

// Columns returns the columns as the rows so far show them.
func (d *Documents) Columns() []schema.Column {
	keys := d.root.keys()
	columns := make([]schema.Column, len(keys))
	for i, key := range keys {
		v := &d.root.fields[key].value
		c := v.column(d.rules)
		if !d.rules.infers {
			c = typed(schema.String)
		}
		c.Name, c.Nullable, c.Form, c.Fidelity, c.Native = key, true, schema.JSONForm, c.Type.Fidelity(), v.native()
		c.Keys = v.appendKeys(nil, "", d.rules)
		columns[i] = c
	}
	return columns
}

package duckdb

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/drivers/duckdb/internal/infer"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

type jsonFileSet struct {
	inputs  []input
	options Options
	files   []*jsonFile
	// keys leads from a row to the value of each column, by the column's name.
	keys   map[string][]string
	counts rowCounts
}

func (f *jsonFileSet) Describe(ctx context.Context) (schema.Table, error) {
	table := schema.Table{Kind: schema.JSONSource, NullValues: f.options.NullValues}
	rules, err := infer.NewRules(f.options.Locale, f.options.infers())
	if err != nil {
		return table, fmt.Errorf("read: %w", err)
	}
	documents := infer.NewDocuments(rules, maxColumns, f.options.NullValues)
	var differences differences
	for _, in := range f.inputs {
		file, err := openJSON(in)
		if err != nil {
			return table, err
		}
		err = file.scan(ctx, func(object []byte) error {
			if err := documents.Observe(object); err != nil {
				return rowError{err}
			}
			return nil
		})
		if err != nil {
			return table, err
		}
		f.files, f.counts = append(f.files, file), append(f.counts, file.rows)
		differences.note(in.name, documents.EndFile(), documents.Columns())
	}
	table.Columns, table.Findings = f.name(documents.Columns())
	if len(table.Columns) == 0 {
		return table, fmt.Errorf("%s has no object with a key, so it has no columns", f.inputs[0].name)
	}
	table.Findings, table.EstimatedRows = append(table.Findings, differences.findings()...), f.counts.total()
	return table, nil
}

// name flattens structs if asked to, and gives the columns distinct names.
func (f *jsonFileSet) name(found []schema.Column) (columns []schema.Column, findings []schema.Finding) {
	var written []string
	var paths [][]string
	var add func(c schema.Column, path []string)
	add = func(c schema.Column, path []string) {
		path = append(path[:len(path):len(path)], c.Name)
		if !f.options.Flatten || c.Type.Kind != schema.Struct {
			columns, written, paths = append(columns, c), append(written, strings.Join(path, "_")), append(paths, path)
			return
		}
		for _, field := range c.Members() {
			field.Native = infer.NativeOf(field.Type)
			add(field, path)
		}
	}
	for _, c := range found {
		add(c, nil)
	}
	names, findings := distinctNames(f.inputs[0].name, written)
	f.keys = make(map[string][]string, len(names))
	for i, name := range names {
		columns[i].Name, f.keys[name] = name, paths[i]
		if len(paths[i]) > 1 || name != written[i] {
			columns[i].Origin = paths[i]
		}
	}
	return columns, findings
}

func (f *jsonFileSet) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	splitter := splitter{root: &branch{}, cells: make([][]byte, len(scan.Columns)), options: f.options}
	for i, c := range scan.Columns {
		splitter.root.add(f.keys[c.Column.Name], i)
	}
	for n, file := range f.files {
		err := file.scan(ctx, func(object []byte) error {
			if err := splitter.split(object); err != nil {
				return rowError{err}
			}
			return appendRow(splitter.cells, rows)
		})
		if err != nil {
			return err
		}
		if file.rows != f.counts[n] {
			return changedError(file.input)
		}
	}
	return nil
}

func (f *jsonFileSet) Locate(_ context.Context, row int64) string {
	file, row := f.counts.find(row)
	return f.files[file].locate(row)
}

// branch is a key that holds a column, or an object of further keys.
type branch struct {
	column int
	keys   map[string]*branch
}

func (b *branch) add(path []string, column int) {
	for _, key := range path {
		if b.keys == nil {
			b.keys = map[string]*branch{}
		}
		if b.keys[key] == nil {
			b.keys[key] = &branch{}
		}
		b = b.keys[key]
		if len(b.keys) == 0 {
			b.column = column
		}
	}
}

// splitter finds the text of each column's value in a row.
type splitter struct {
	root    *branch
	options Options
	cells   [][]byte
	input   bytes.Buffer
	decoder jsontext.Decoder
	plain   []byte
}

func (s *splitter) split(object []byte) error {
	clear(s.cells)
	s.input = *bytes.NewBuffer(object)
	s.decoder.Reset(&s.input, jsontext.AllowDuplicateNames(true))
	return s.splitObject(s.root, object)
}

func (s *splitter) splitObject(parent *branch, row []byte) error {
	if s.decoder.PeekKind() != '{' {
		return s.decoder.SkipValue()
	}
	_, err := s.decoder.ReadToken()
	for err == nil && s.decoder.PeekKind() != '}' {
		var key jsontext.Value
		if key, err = s.decoder.ReadValue(); err != nil {
			break
		}
		s.plain, _ = jsontext.AppendUnquote(s.plain[:0], key) // the decoder has checked it
		switch b := parent.keys[string(s.plain)]; {
		case b == nil:
			err = s.decoder.SkipValue()
		case b.keys != nil:
			err = s.splitObject(b, row)
		default:
			s.cells[b.column], err = s.value(row)
		}
	}
	if err == nil {
		_, err = s.decoder.ReadToken()
	}
	return err
}

func (s *splitter) value(row []byte) ([]byte, error) {
	value, err := s.decoder.ReadValue()
	if err != nil || value.Kind() == 'n' {
		return nil, err
	}
	if value.Kind() == '"' && len(s.options.NullValues) > 0 {
		s.plain, _ = jsontext.AppendUnquote(s.plain[:0], value)
		if s.options.meansNull(s.plain) {
			return nil, nil
		}
	}
	end := int(s.decoder.InputOffset()) // the value itself is valid only until the next read
	return row[end-len(value) : end], nil
}

// Package catalog keeps published layouts, compares them with today's, and
// renders the ALTER statements between the two.
package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

const formatVersion = 1

// Entry is an export's published layout.
type Entry struct {
	Name, Namespace, TargetTable string
	// From is the source as the project names it, without secrets.
	From string
	// View and Qualified say that the table is a view, and that it is found only with its schema.
	View, Qualified bool
	Layout          schema.Layout
}

// file is an Entry as JSON.
type file struct {
	Version     int      `json:"version"`
	Name        string   `json:"name"`
	Namespace   string   `json:"namespace,omitempty"`
	TargetTable string   `json:"target_table"`
	Comment     string   `json:"comment,omitempty"`
	PrimaryKey  []string `json:"primary_key,omitempty"`
	Columns     []column `json:"columns"`
	Source      source   `json:"source"`
}

// typed keeps an enum's length, which its type does not spell.
type typed struct {
	Type   schema.Type `json:"type"`
	Length int         `json:"length,omitempty"`
}

func (t typed) whole() schema.Type {
	if t.Type.Kind == schema.Enum {
		t.Type.Length = t.Length
	}
	return t.Type
}

type column struct {
	Name       string `json:"name"`
	SourceName string `json:"source_name"`
	typed
	Nullable   bool              `json:"nullable"`
	Comment    string            `json:"comment,omitempty"`
	Fidelity   schema.Fidelity   `json:"fidelity"`
	Conversion schema.Conversion `json:"conversion,omitzero"`
	SQLType    map[string]string `json:"sql_type,omitempty"`
	DecidedBy  map[string]string `json:"decided_by,omitempty"`
	Members    []column          `json:"members,omitempty"`
}

type source struct {
	From       string            `json:"from"`
	Kind       schema.SourceKind `json:"kind"`
	Schema     string            `json:"schema,omitempty"`
	Table      string            `json:"table"`
	View       bool              `json:"view,omitempty"`
	Qualified  bool              `json:"qualified,omitempty"`
	PrimaryKey []string          `json:"primary_key,omitempty"`
	Delimiter  string            `json:"delimiter,omitempty"`
	NullValues []string          `json:"null_values,omitempty"`
	Columns    []sourceColumn    `json:"columns"`
}

type sourceColumn struct {
	Name       string `json:"name"`
	Native     string `json:"native_type"`
	NativeBase string `json:"native_base,omitempty"`
	typed
	Nullable bool              `json:"nullable"`
	Comment  string            `json:"comment,omitempty"`
	Fidelity schema.Fidelity   `json:"fidelity"`
	Form     schema.Form       `json:"form,omitempty"`
	Spelling schema.Conversion `json:"spelling,omitzero"`
	Origin   []string          `json:"origin,omitempty"`
}

// Marshal returns the entry's file. The same layout always gives the same bytes.
func (e *Entry) Marshal() ([]byte, error) {
	table := e.Layout.Source
	f := file{
		formatVersion, e.Name, e.Namespace, e.TargetTable, table.Comment, e.Layout.PrimaryKey, columnsOf(e.Layout.Columns),
		source{e.From, table.Kind, table.Schema, table.Name, e.View, e.Qualified, table.PrimaryKey, table.Delimiter, table.NullValues, nil},
	}
	for _, c := range table.Columns {
		f.Source.Columns = append(f.Source.Columns, sourceColumn{c.Name, c.Native, c.NativeBase, typed{c.Type, c.Type.Length}, c.Nullable, c.Comment, c.Fidelity, c.Form, c.Spelling, c.Origin})
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(f)
	return text.Bytes(), err
}

func columnsOf(mappings []schema.Mapping) (columns []column) {
	for _, m := range mappings {
		columns = append(columns, column{m.Name, m.Source.Name, typed{m.Type, m.Type.Length}, m.Nullable, m.Comment, m.Fidelity, m.Conversion, m.SQLType, m.DecidedBy, columnsOf(m.Members)})
	}
	return columns
}

// Parse reads what Marshal wrote.
func Parse(data []byte) (*Entry, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err == nil && header.Version > formatVersion {
		return nil, fmt.Errorf("it has version %d: upgrade typejig to read it", header.Version)
	}
	var f file
	e, err := &Entry{}, json.Unmarshal(data, &f)
	if err == nil {
		e, err = f.entry()
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w): restore it, or remove it and publish again", err)
	}
	return e, nil
}

func (f file) entry() (e *Entry, err error) {
	if f.Version < 1 || f.Name == "" || len(f.Columns) == 0 {
		return nil, errors.New("it needs a version, a name and columns")
	}
	s := f.Source
	table := schema.Table{Kind: s.Kind, Schema: s.Schema, Name: s.Table, Comment: f.Comment, PrimaryKey: s.PrimaryKey, Delimiter: s.Delimiter, NullValues: s.NullValues}
	for _, c := range s.Columns {
		if err := c.Type.Validate(); err != nil {
			return nil, fmt.Errorf("source column %q: %w", c.Name, err)
		}
		table.Columns = append(table.Columns, schema.Column{
			Name: c.Name, Type: c.whole(), Nullable: c.Nullable, Comment: c.Comment, Fidelity: c.Fidelity,
			Native: c.Native, NativeBase: c.NativeBase, Form: c.Form, Spelling: c.Spelling, Origin: c.Origin,
		})
	}
	e = &Entry{f.Name, f.Namespace, f.TargetTable, s.From, s.View, s.Qualified, schema.Layout{Source: table, PrimaryKey: f.PrimaryKey}}
	e.Layout.Columns, err = mappingsOf(f.Columns, table.Columns, false)
	return e, err
}

func mappingsOf(columns []column, sources []schema.Column, nested bool) (mappings []schema.Mapping, err error) {
	bySource := byName(sources)
	for _, c := range columns {
		m := schema.Mapping{
			Name: c.Name, Type: c.whole(), Nullable: c.Nullable, Comment: c.Comment, Fidelity: c.Fidelity,
			Conversion: c.Conversion, SQLType: c.SQLType, DecidedBy: c.DecidedBy,
		}
		var found bool
		if m.Source, found = bySource[c.SourceName]; !found && !nested {
			return nil, fmt.Errorf("column %q has no source column", c.Name)
		} else if !found {
			m.Source = schema.MemberOfJSON(c.SourceName)
		}
		if m.Members, err = mappingsOf(c.Members, m.Source.Members(), true); err != nil {
			return nil, err
		}
		agree := slices.EqualFunc(m.Members, (schema.Column{Type: m.Type}).Members(), func(a schema.Mapping, b schema.Column) bool { return a.Type.String() == b.Type.String() })
		if err := m.Type.Validate(); err != nil || !agree {
			return nil, fmt.Errorf("the type of column %q is not valid", c.Name)
		}
		mappings = append(mappings, m)
	}
	return mappings, nil
}

func byName(columns []schema.Column) map[string]schema.Column {
	named := make(map[string]schema.Column, len(columns))
	for _, c := range columns {
		named[c.Name] = c
	}
	return named
}

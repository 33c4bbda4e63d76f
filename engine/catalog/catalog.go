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

// An entry has the later version only if it needs it. A reader of the first would export a redacted column as it is,
// and know nothing of added columns, rewritten text or a target schema.
const (
	firstVersion  = 1
	latestVersion = 2
)

// Entry is an export's published layout.
type Entry struct {
	Name, Namespace, TargetTable string
	TargetSchema                 string
	// OwnName is the name that the export would have had, if it is named after its target table instead.
	OwnName string
	// From is the source as the project names it, without secrets.
	From string
	// View and Qualified say that the table is a view, and that it is found only with its schema.
	View, Qualified bool
	Layout          schema.Layout
}

// file is an Entry as JSON.
type file struct {
	Version      int                 `json:"version"`
	Name         string              `json:"name"`
	OwnName      string              `json:"own_name,omitempty"`
	Namespace    string              `json:"namespace,omitempty"`
	TargetTable  string              `json:"target_table"`
	TargetSchema string              `json:"target_schema,omitempty"`
	Comment      string              `json:"comment,omitempty"`
	PrimaryKey   []string            `json:"primary_key,omitempty"`
	Columns      []column            `json:"columns"`
	Constraints  *schema.Constraints `json:"constraints,omitempty"`
	Source       source              `json:"source"`
}

// typed is a type as JSON. It keeps an enum's length, which the type's text does not spell.
type typed struct {
	Type   schema.Type `json:"type"`
	Length int         `json:"length,omitempty"`
}

func typedOf(t schema.Type) typed { return typed{Type: t, Length: t.Length} }

// withLength returns the type that typedOf was given.
func (t typed) withLength() schema.Type {
	if t.Type.Kind == schema.Enum {
		t.Type.Length = t.Length
	}
	return t.Type
}

type column struct {
	Name       string `json:"name"`
	SourceName string `json:"source_name"`
	typed
	Nullable      bool              `json:"nullable"`
	Comment       string            `json:"comment,omitempty"`
	Tags          []string          `json:"tags,omitempty"`
	Added         *schema.Addition  `json:"added,omitempty"`
	MayHoldHidden bool              `json:"may_hold_hidden,omitempty"`
	DroppedFields []string          `json:"dropped_fields,omitempty"`
	Fidelity      schema.Fidelity   `json:"fidelity"`
	Conversion    schema.Conversion `json:"conversion,omitzero"`
	SQLType       map[string]string `json:"sql_type,omitempty"`
	DecidedBy     map[string]string `json:"decided_by,omitempty"`
	Members       []column          `json:"members,omitempty"`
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
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(e.file())
	return text.Bytes(), err
}

func (e *Entry) file() file {
	table := e.Layout.Source
	return file{
		Version:      e.version(),
		Name:         e.Name,
		OwnName:      e.OwnName,
		TargetSchema: e.TargetSchema,
		Namespace:    e.Namespace,
		TargetTable:  e.TargetTable,
		Comment:      table.Comment,
		PrimaryKey:   e.Layout.PrimaryKey,
		Columns:      columnsOf(e.Layout.Columns),
		Constraints:  e.Layout.Constraints,
		Source: source{
			From:       e.From,
			Kind:       table.Kind,
			Schema:     table.Schema,
			Table:      table.Name,
			View:       e.View,
			Qualified:  e.Qualified,
			PrimaryKey: table.PrimaryKey,
			Delimiter:  table.Delimiter,
			NullValues: table.NullValues,
			Columns:    sourceColumnsOf(table.Columns),
		},
	}
}

func (e *Entry) version() int {
	if e.TargetSchema != "" || slices.ContainsFunc(e.Layout.Columns, needsLatestVersion) {
		return latestVersion
	}
	return firstVersion
}

func needsLatestVersion(m schema.Mapping) bool {
	c := m.Conversion
	isRewritten := c.Via != nil || c.Case != "" || c.Redact != ""
	return isRewritten || m.Added != nil || slices.ContainsFunc(m.Members, needsLatestVersion)
}

func columnsOf(mappings []schema.Mapping) (columns []column) {
	for _, m := range mappings {
		columns = append(columns, column{
			Name:          m.Name,
			SourceName:    m.Source.Name,
			typed:         typedOf(m.Type),
			Nullable:      m.Nullable,
			Comment:       m.Comment,
			Tags:          m.Tags,
			Added:         m.Added,
			MayHoldHidden: m.MayHoldHidden && m.Type.Kind != m.Source.Type.Kind,
			DroppedFields: m.DroppedFields,
			Fidelity:      m.Fidelity,
			Conversion:    m.Conversion,
			SQLType:       m.SQLType,
			DecidedBy:     m.DecidedBy,
			Members:       columnsOf(m.Members),
		})
	}
	return columns
}

func sourceColumnsOf(columns []schema.Column) (stored []sourceColumn) {
	for _, c := range columns {
		stored = append(stored, sourceColumn{
			Name:       c.Name,
			Native:     c.Native,
			NativeBase: c.NativeBase,
			typed:      typedOf(c.Type),
			Nullable:   c.Nullable,
			Comment:    c.Comment,
			Fidelity:   c.Fidelity,
			Form:       c.Form,
			Spelling:   c.Spelling,
			Origin:     c.Origin,
		})
	}
	return stored
}

// Parse reads what Marshal wrote. It refuses a damaged file, and one of a later version.
// Its errors call the file "it", so that the caller can put the path before them.
func Parse(data []byte) (*Entry, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err == nil && header.Version > latestVersion {
		return nil, fmt.Errorf("it has version %d: upgrade typejig to read it", header.Version)
	}
	e, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w): restore it, or remove it and publish again", err)
	}
	return e, nil
}

func decode(data []byte) (*Entry, error) {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, err
	}
	if f.Version < 1 || f.Name == "" || len(f.Columns) == 0 {
		return nil, errors.New("it needs a version, a name and columns")
	}
	table, err := f.table()
	if err != nil {
		return nil, err
	}
	mappings, err := mappingsOf(f.Columns, table.Columns, false)
	if err != nil {
		return nil, err
	}
	return &Entry{
		Name:         f.Name,
		OwnName:      f.OwnName,
		TargetSchema: f.TargetSchema,
		Namespace:    f.Namespace,
		TargetTable:  f.TargetTable,
		From:         f.Source.From,
		View:         f.Source.View,
		Qualified:    f.Source.Qualified,
		Layout: schema.Layout{
			Source: table, Columns: mappings, PrimaryKey: f.PrimaryKey, Constraints: f.Constraints,
		},
	}, nil
}

func (f file) table() (schema.Table, error) {
	table := schema.Table{
		Kind:       f.Source.Kind,
		Schema:     f.Source.Schema,
		Name:       f.Source.Table,
		Comment:    f.Comment,
		PrimaryKey: f.Source.PrimaryKey,
		Delimiter:  f.Source.Delimiter,
		NullValues: f.Source.NullValues,
	}
	for _, c := range f.Source.Columns {
		if err := c.Type.Validate(); err != nil {
			return schema.Table{}, fmt.Errorf("source column %q: %w", c.Name, err)
		}
		table.Columns = append(table.Columns, schema.Column{
			Name: c.Name, Type: c.withLength(), Nullable: c.Nullable, Comment: c.Comment, Fidelity: c.Fidelity,
			Native: c.Native, NativeBase: c.NativeBase, Form: c.Form, Spelling: c.Spelling, Origin: c.Origin,
		})
	}
	return table, nil
}

// mappingsOf ties stored columns to their sources. An added one has none, and the values of a nested one
// that has none come from JSON text.
func mappingsOf(columns []column, sources []schema.Column, nested bool) (mappings []schema.Mapping, err error) {
	bySource := byName(sources)
	for i, c := range columns {
		m := schema.Mapping{
			Name: c.Name, Type: c.withLength(), Nullable: c.Nullable, Comment: c.Comment, Fidelity: c.Fidelity,
			Conversion: c.Conversion, SQLType: c.SQLType, DecidedBy: c.DecidedBy,
			Tags: c.Tags, Added: c.Added, MayHoldHidden: c.MayHoldHidden, DroppedFields: c.DroppedFields,
		}
		var found bool
		switch m.Source, found = bySource[c.SourceName]; {
		case c.Added != nil && c.Added.Value != "" && !slices.Contains(schema.AddedValues(), c.Added.Value):
			return nil, fmt.Errorf("column %q has the unknown value %q", c.Name, c.Added.Value)
		case c.Added != nil:
			m.Source = c.Added.Column(c.SourceName)
		case i > 0 && columns[i-1].Added != nil:
			return nil, fmt.Errorf("column %q follows an added one", c.Name)
		case !found && !nested:
			return nil, fmt.Errorf("column %q has no source column", c.Name)
		case !found:
			m.Source = schema.MemberOfJSON(c.SourceName)
		}
		if m.Members, err = mappingsOf(c.Members, m.Source.Members(), true); err != nil {
			return nil, err
		}
		if m.Type.Validate() != nil || !membersMatchType(m) || !canBeRewritten(m) {
			return nil, fmt.Errorf("the type of column %q is not valid", c.Name)
		}
		mappings = append(mappings, m)
	}
	return mappings, nil
}

// membersMatchType reports whether a mapping's members have the types that its own type gives them.
func membersMatchType(m schema.Mapping) bool {
	declared := schema.Column{Type: m.Type}.Members()
	return slices.EqualFunc(m.Members, declared, func(member schema.Mapping, wanted schema.Column) bool {
		return member.Type.String() == wanted.Type.String()
	})
}

// canBeRewritten reports whether a mapping that rewrites or redacts gives text, from a type that is not nested.
func canBeRewritten(m schema.Mapping) bool {
	via := m.Conversion.Via
	if via != nil && (via.Validate() != nil || via.Kind.IsNested()) {
		return false
	}
	return m.Type.Kind.IsText() || (via == nil && m.Conversion.Redact == "")
}

func byName(columns []schema.Column) map[string]schema.Column {
	named := make(map[string]schema.Column, len(columns))
	for _, c := range columns {
		named[c.Name] = c
	}
	return named
}

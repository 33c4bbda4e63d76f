package profile

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// facts are what a rule sees of a column, in when, in assert and in a rename template.
type facts struct {
	Name       string `expr:"name"`
	NameBytes  int    `expr:"name_bytes"`
	SourceName string `expr:"source_name"`
	Type       string `expr:"type"`
	Native     string `expr:"native"`
	Length     int    `expr:"length"`
	Precision  int    `expr:"precision"`
	Scale      int    `expr:"scale"`
	Nullable   bool   `expr:"nullable"`
	PrimaryKey bool   `expr:"primary_key"`
	Fidelity   string `expr:"fidelity"`
	Comment    string `expr:"comment"`
	// Element is the kind of a list's elements, and Depth counts the lists and structs around a member.
	Element string `expr:"element"`
	Depth   int    `expr:"depth"`
	// Tags and Redact are empty for a source column.
	Tags   []string `expr:"tags"`
	Redact string   `expr:"redact"`
	Table  string   `expr:"table"`
	Schema string   `expr:"schema"`
	Kind   string   `expr:"kind"`
}

const factNames = "name, name_bytes, source_name, type, native, length, precision, scale, nullable, primary_key, " +
	"fidelity, comment, element, depth, tags, redact, table, schema and kind"

// candidate is a column ready to be matched against many rules.
type candidate struct {
	facts
	// names are the column's name and, for a nested field, its path.
	names []string
	// natives are the native type and, for a domain, its base.
	natives []string
}

func newCandidate(table *schema.Table, c schema.Column, path string) *candidate {
	result := &candidate{facts: facts{
		SourceName: c.Name,
		Native:     c.Native,
		Nullable:   c.Nullable,
		Fidelity:   string(c.Type.Fidelity().Worst(c.Fidelity)),
		Comment:    c.Comment,
		Table:      table.Name,
		Schema:     table.Schema,
		Kind:       string(table.Kind),
	}}
	result.setName(c.Name, path)
	result.setType(c.Type)
	for _, native := range []string{c.Native, c.NativeBase} {
		if native != "" {
			result.natives = append(result.natives, strings.ToLower(native))
		}
	}
	return result
}

func (c *candidate) setName(name, path string) {
	c.Name, c.NameBytes = name, len(name)
	c.names = slices.Compact([]string{strings.ToLower(name), strings.ToLower(path)})
}

func (c *candidate) setType(t schema.Type) {
	c.Type, c.Length, c.Precision, c.Scale = string(t.Kind), t.Length, t.Precision, t.Scale
	c.Element = ""
	if t.Elem != nil {
		c.Element = string(t.Elem.Kind)
	}
}

// candidateOf returns the column as a mapping has it. A field's path stays that of its source.
func (c *column) candidateOf(m schema.Mapping) *candidate {
	effective := *c.candidate
	path := c.path
	if effective.Depth == 0 {
		path = m.Name
	}
	effective.setName(m.Name, path)
	effective.setType(m.Type)
	effective.Nullable = m.Nullable
	effective.Fidelity = string(m.Fidelity)
	effective.Comment = m.Comment
	effective.Tags = m.Tags
	effective.Redact = string(m.Conversion.Redact)
	return &effective
}

// Package carry takes a source's constraints to a layout. What would not mean the same there is named, and left out.
package carry

import (
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

// Constraints returns those of a source table under a layout's names and types. It returns nil for nil.
func Constraints(source *schema.Constraints, layout schema.Layout) *schema.Constraints {
	if source == nil {
		return nil
	}
	c := carrier{columns: bySourceName(layout)}
	for _, index := range source.Indexes {
		c.carryIndex(index, layout.PrimaryKey)
	}
	for _, key := range source.ForeignKeys {
		if key.Schema == layout.Source.Schema {
			key.Schema = "" // so that a catalog also serves a copy of the source under another name
		}
		c.carryForeignKey(key)
	}
	for _, d := range source.Defaults {
		c.carryDefault(d)
	}
	for _, identity := range source.Identities {
		c.carryIdentity(identity)
	}
	for _, enum := range source.Enums {
		c.carryLabels(enum)
	}
	c.NotCarried = append(c.NotCarried, source.NotCarried...)
	return &c.Constraints
}

type carrier struct {
	schema.Constraints
	columns columns
}

// columns are a layout's, by source name.
type columns map[string]schema.Mapping

func bySourceName(layout schema.Layout) columns {
	all := columns{}
	for _, m := range layout.SourceColumns() {
		all[m.Source.Name] = m
	}
	return all
}

// effectiveNames says why not, if one of the columns is hidden.
func (all columns) effectiveNames(sourceNames []string) (names []string, whyNot string) {
	for _, name := range sourceNames {
		switch m, isKept := all[name]; {
		case !isKept:
			return nil, fmt.Sprintf("%q is dropped", name)
		case m.Conversion.Redact != "":
			return nil, fmt.Sprintf("%q is redacted", name)
		default:
			names = append(names, m.Name)
		}
	}
	return names, ""
}

func (c *carrier) carryIndex(index schema.Index, primaryKey []string) {
	names, whyNot := c.columns.effectiveNames(index.Columns)
	for _, name := range index.Columns {
		if whyNot == "" && index.Unique && mayMergeValues(c.columns[name]) {
			whyNot = fmt.Sprintf("the conversion of %q may give two values one", name)
		}
	}
	if whyNot != "" {
		c.LeaveOut(index.What(), index.Name, whyNot)
		return
	}
	index.Columns = nil
	for _, name := range names { // not every target takes a column twice
		if !slices.Contains(index.Columns, name) {
			index.Columns = append(index.Columns, name)
		}
	}
	names = index.Columns
	index.Descending, _ = c.columns.effectiveNames(index.Descending)
	isRepeat := func(other schema.Index) bool {
		return other.Unique == index.Unique && slices.Equal(other.Columns, names) &&
			slices.Equal(other.Descending, index.Descending)
	}
	isPrimaryKey := slices.Equal(names, primaryKey) && (index.Unique || len(index.Descending) == 0)
	if !isPrimaryKey && !slices.ContainsFunc(c.Indexes, isRepeat) {
		c.Indexes = append(c.Indexes, index)
	}
}

// mayMergeValues reports whether two values of the source may become one.
func mayMergeValues(m schema.Mapping) bool {
	settings := m.Conversion
	isParsed := m.Source.Type.Kind.IsText() && (!m.Type.Kind.IsText() || settings.Via != nil)
	isUUID := m.Type.Kind == schema.UUID
	return settings.Trim || settings.Case != "" || settings.OnMisfit == schema.Nearest || (isParsed && !isUUID)
}

func (c *carrier) carryForeignKey(key schema.ForeignKey) {
	names, whyNot := c.columns.effectiveNames(key.Columns)
	if whyNot != "" {
		c.LeaveOut("the foreign key", key.Name, whyNot)
		return
	}
	key.Columns = names
	c.ForeignKeys = append(c.ForeignKeys, key)
}

// shown returns a column that is exported as it is, or converted. What belongs to a dropped one goes with it.
func (c *carrier) shown(what, sourceName string) (m schema.Mapping, isShown bool) {
	m, isKept := c.columns[sourceName]
	if isKept && m.Conversion.Redact != "" {
		c.LeaveOut(what, sourceName, "it is redacted")
		return m, false
	}
	return m, isKept
}

func (c *carrier) carryDefault(d schema.Default) {
	const what = "the default of"
	m, isShown := c.shown(what, d.Column)
	if !isShown {
		return
	}
	carried, fits := schema.Default{Column: m.Name, Clock: d.Clock}, m.Type.Kind == m.Source.Type.Kind
	if d.Clock == "" {
		var values []string
		if values, fits = converted(m, d.Value); fits && len(values) == 0 {
			return // it means NULL
		} else if fits {
			carried.Value = values[0]
		}
	}
	isTimeless := d.Clock != "" && !slices.Contains(clockKinds, m.Type.Kind)
	if !fits || isTimeless {
		c.LeaveOut(what, d.Column, fmt.Sprintf("it is no plain value of %s", m.Type))
		return
	}
	c.Defaults = append(c.Defaults, carried)
}

var clockKinds = []schema.Kind{schema.Date, schema.Time, schema.Timestamp, schema.TimestampTZ}

func (c *carrier) carryIdentity(identity schema.Identity) {
	const what = "the identity of"
	m, isShown := c.shown(what, identity.Column)
	switch isWhole := m.Type.Kind.IsInteger() || (m.Type.Kind == schema.Decimal && m.Type.Scale == 0); {
	case !isShown:
	case !isWhole:
		c.LeaveOut(what, identity.Column, fmt.Sprintf("it is now a %s", m.Type))
	default:
		identity.Column = m.Name
		c.Identities = append(c.Identities, identity)
	}
}

func (c *carrier) carryLabels(enum schema.EnumLabels) {
	const what = "the labels of"
	m, isShown := c.shown(what, enum.Column)
	if !isShown {
		return
	}
	labels, fit := converted(m, enum.Labels...)
	if !fit || len(labels) == 0 || !m.Type.Kind.IsText() {
		c.LeaveOut(what, enum.Column, fmt.Sprintf("they are no labels of a %s", m.Type))
		return
	}
	c.Enums = append(c.Enums, schema.EnumLabels{Column: m.Name, Labels: labels})
}

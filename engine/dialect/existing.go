package dialect

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Existing is what a table has in the database, as far as that is known.
type Existing struct {
	schema.Constraints
	// Columns are by their names in lower case. Only a target that restates a column to change it needs them.
	Columns map[string]ExistingColumn
}

// ExistingColumn is what a statement must say to leave a column as it is.
type ExistingColumn struct {
	SQLType, Collation, Comment string
	Nullable                    bool
	// HasMore is set if these, and a default or an identity, are not all.
	HasMore bool
}

// withExistingColumns returns the tables with plans whose columns are as the database has them.
func withExistingColumns(tables []Constrained) []Constrained {
	tables = slices.Clone(tables)
	adapted := map[*Plan]*Plan{}
	for i, t := range tables {
		tables[i].Plan = t.existingPlan()
		adapted[t.Plan] = tables[i].Plan
	}
	for i, t := range tables {
		tables[i].Parents = slices.Clone(t.Parents)
		for j, parent := range t.Parents {
			if adapted[parent] != nil {
				tables[i].Parents[j] = adapted[parent]
			}
		}
	}
	return tables
}

func (t Constrained) existingPlan() *Plan {
	p := *t.Plan
	p.table.Columns = slices.Clone(p.table.Columns)
	for i, planned := range p.table.Columns {
		there, isKnown := t.Existing.Columns[strings.ToLower(planned.Name)]
		if !isKnown {
			continue
		}
		c := *planned
		c.Nullable, c.Collation, c.Comment = there.Nullable, there.Collation, there.Comment
		if c.SQLName() != "JSON" { // which a database may show as text
			c.TargetType = there.SQLType
		}
		getsDefault := slices.ContainsFunc(t.Defaults, func(d schema.Default) bool { return d.Column == c.FileName })
		c.Customized = there.HasMore || (t.Existing.Fills(c.Name) && !getsDefault)
		p.table.Columns[i] = &c
	}
	return &p
}

// A database has a constraint already if it has one of that name, or one that does the same under another.

func (c constraint) isNamedIn(existing Existing) bool {
	return slices.ContainsFunc(existing.NotCarried, func(other schema.NotCarried) bool {
		return strings.EqualFold(other.Name, c.ConstraintName)
	})
}

func (c constraint) isOn(columns []string) bool {
	return slices.EqualFunc(namesOf(c.On), columns, strings.EqualFold)
}

func (c constraint) isAmongIndexes(existing Existing, unique bool) bool {
	return c.isNamedIn(existing) || slices.ContainsFunc(existing.Indexes, func(other schema.Index) bool {
		return other.Unique == unique && c.isOn(other.Columns)
	})
}

// isAmongForeignKeys also reports whether the one that is there acts in another way.
func (c constraint) isAmongForeignKeys(existing Existing) (isThere, actsOtherwise bool) {
	i := slices.IndexFunc(existing.ForeignKeys, func(other schema.ForeignKey) bool {
		return c.isOn(other.Columns) && strings.EqualFold(other.Table, c.Parent.Name)
	})
	if i < 0 {
		return c.isNamedIn(existing), false
	}
	// Some databases do not tell RESTRICT from no action.
	differ := func(a, b string) bool { return strings.TrimPrefix(a, "RESTRICT") != strings.TrimPrefix(b, "RESTRICT") }
	other := existing.ForeignKeys[i]
	return true, differ(other.OnDelete, c.OnDelete) || differ(other.OnUpdate, c.OnUpdate)
}

func (c constraint) isAmongIdentities(existing Existing) bool {
	return slices.ContainsFunc(existing.Identities, func(other schema.Identity) bool {
		return c.isOn([]string{other.Column})
	})
}

func (c constraint) isAmongDefaults(existing Existing) bool {
	return slices.ContainsFunc(existing.Defaults, func(other schema.Default) bool {
		return c.isOn([]string{other.Column})
	})
}

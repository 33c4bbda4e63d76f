package dialect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
)

// The statements for what belongs after a load.
const (
	keyColumnStatement Statement = "key_column"
	uniqueKey          Statement = "unique_key"
	plainIndex         Statement = "index"
	identity           Statement = "identity"
	foreignKey         Statement = "foreign_key"
	columnDefault      Statement = "default"
	enumCheck          Statement = "enum_check"
)

// Constrained is a table that is to get its constraints.
type Constrained struct {
	Plan *Plan
	// Constraints have effective names throughout, also for the columns that foreign keys refer to.
	schema.Constraints
	// Parents has the table of each foreign key.
	Parents  []*Plan
	Existing Existing
}

// Constraint is the SQL of one constraint, or what of it does not reach the target, or both.
type Constraint struct {
	// Table is its place among those that were given.
	Table int
	// What describes it, as in `the index "by_day"`.
	What       string
	SQL        string
	NotCarried []string
}

// Constrain renders the constraints of tables, in an order in which they can run. It leaves out the keys and
// indexes that exist.
func (d *Dialect) Constrain(tables []Constrained) ([]Constraint, error) {
	tables = withExistingColumns(tables)
	r := constraining{Dialect: d, taken: map[string]bool{}, joinsKey: map[*column]bool{}}
	for _, t := range tables {
		r.taken[strings.ToLower(t.Plan.table.Table)] = true
	}
	each := func(phase func(Constrained)) []Constraint {
		r.rendered = nil
		for i, t := range tables {
			r.place = i
			phase(t)
		}
		return r.rendered
	}
	keys, foreignKeys := each(r.keys), each(r.foreignKeys)
	// Some targets change no column of a table that has an index. A foreign key needs its parent's keys.
	return slices.Concat(each(r.columns), keys, foreignKeys), r.err
}

type constraining struct {
	*Dialect
	// place is that of the table at hand.
	place int
	// taken has the qualified names of the tables and of the constraints so far, in lower case.
	taken map[string]bool
	// joinsKey has the columns of the unique and foreign keys that are to be added.
	joinsKey map[*column]bool
	rendered []Constraint
	err      error
}

// columnsNamed finds columns by their effective names.
func (r *constraining) columnsNamed(p *Plan, names, descending []string) (found []keyColumn) {
	for _, name := range names {
		i := slices.IndexFunc(p.table.Columns, func(c *column) bool { return c.FileName == name })
		if i < 0 {
			r.err = cmp.Or(r.err, fmt.Errorf("%s has no column %q for its constraint", p.table.Name, name))
			i = 0
		}
		found = append(found, keyColumn{column: p.table.Columns[i], Descending: slices.Contains(descending, name)})
	}
	return found
}

// newConstraint names one after its table and columns, since a source's own names need not be unique in a schema.
func (r *constraining) newConstraint(p *Plan, on []keyColumn, suffix string) constraint {
	if len(on) == 0 {
		r.err = cmp.Or(r.err, fmt.Errorf("a constraint of %s is on no column", p.table.Name))
		on = []keyColumn{{column: p.table.Columns[0]}}
	}
	t, limit := p.table, p.table.names.column
	stem := t.Name + "_" + strings.Join(namesOf(on), "_")
	fitted := func(stem string) string { return limit.shorten(t.names.letterCase.apply(stem + suffix)) }
	name := fitted(stem)
	for r.taken[strings.ToLower(t.qualify(name))] {
		name = fitted(stem + sandbox.HashSuffix(name+t.Name))
	}
	r.taken[strings.ToLower(t.qualify(name))] = true
	return constraint{
		table: t, Constraint: t.names.quote(name), ConstraintName: name, Qualified: t.qualify(name),
		On: on, Column: on[0],
	}
}

func namesOf(columns []keyColumn) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

func (r *constraining) leaveOut(left schema.NotCarried) {
	r.rendered = append(r.rendered, Constraint{Table: r.place, NotCarried: []string{left.String()}})
}

func (r *constraining) keys(t Constrained) {
	for _, left := range t.NotCarried {
		r.leaveOut(left)
	}
	for _, index := range t.Indexes {
		statement, suffix := plainIndex, "_idx"
		if index.Unique {
			statement, suffix = uniqueKey, "_key"
		}
		c := r.newConstraint(t.Plan, r.columnsNamed(t.Plan, index.Columns, index.Descending), suffix)
		if !c.isAmongIndexes(t.Existing, index.Unique) {
			r.render(statement, c, index.What(), index.Name)
		}
	}
	for _, counted := range t.Identities {
		c := r.newConstraint(t.Plan, r.columnsNamed(t.Plan, []string{counted.Column}, nil), "_seq")
		startsWithIt := func(index schema.Index) bool { return slices.Index(index.Columns, counted.Column) == 0 }
		c.Always = counted.Always
		c.Indexed = slices.Index(c.PrimaryKey, c.Column.Identifier) == 0 || slices.ContainsFunc(t.Indexes, startsWithIt)
		c.Exists = c.isAmongIdentities(t.Existing)
		r.render(identity, c, "the identity of", c.Column.SourceName)
	}
}

func (r *constraining) foreignKeys(t Constrained) {
	for i, key := range t.ForeignKeys {
		parent := t.Parents[i]
		c := r.newConstraint(t.Plan, r.columnsNamed(t.Plan, key.Columns, nil), "_fkey")
		c.Parent, c.References = parent.table, r.columnsNamed(parent, key.References, nil)
		c.ToPrimaryKey = c.ReferenceList() == strings.Join(parent.table.PrimaryKey, ", ")
		c.OnDelete, c.OnUpdate, c.Deferrable, c.Deferred = key.OnDelete, key.OnUpdate, key.Deferrable, key.Deferred
		if !slices.Contains(actions, c.OnDelete) || !slices.Contains(actions, c.OnUpdate) {
			r.err = cmp.Or(r.err, fmt.Errorf("the foreign key %q has an action that SQL does not", key.Name))
		}
		if isThere, actsOtherwise := c.isAmongForeignKeys(t.Existing); !isThere {
			r.render(foreignKey, c, "the foreign key", key.Name)
		} else if actsOtherwise {
			const why = "the table has that key with other actions: drop it, and load again"
			r.leaveOut(schema.NotCarried{What: "the foreign key", Name: key.Name, Why: why})
		}
	}
}

var actions = []string{"", "CASCADE", "SET NULL", "SET DEFAULT", "RESTRICT"}

// columns renders what changes single columns.
func (r *constraining) columns(t Constrained) {
	for _, column := range t.Plan.table.Columns {
		if r.joinsKey[column] && r.Has(keyColumnStatement) {
			c := constraint{table: t.Plan.table, Column: keyColumn{column: column, InKey: true}}
			r.render(keyColumnStatement, c, "the key's column", column.SourceName)
		}
	}
	for _, d := range t.Defaults {
		c := r.newConstraint(t.Plan, r.columnsNamed(t.Plan, []string{d.Column}, nil), "_default")
		c.Column.InKey, c.Exists = t.hasInKey(d.Column), c.isAmongDefaults(t.Existing)
		c.Value, c.Clock = d.Value, string(d.Clock)
		if kind := schema.Kind(c.Column.Type); kind == schema.Timestamp || kind == schema.TimestampTZ {
			c.Value = strings.TrimSuffix(strings.Replace(d.Value, "T", " ", 1), "Z")
		}
		r.render(columnDefault, c, "the default of", c.Column.SourceName)
	}
	for _, enum := range t.Enums {
		c := r.newConstraint(t.Plan, r.columnsNamed(t.Plan, []string{enum.Column}, nil), "_check")
		c.Column.Cascades, c.Exists = t.cascadesTo(enum.Column), c.isNamedIn(t.Existing)
		r.render(enumCheck, c, "the labels of", c.Column.SourceName)
	}
}

func (t Constrained) hasInKey(column string) bool {
	inUnique := func(index schema.Index) bool { return index.Unique && slices.Contains(index.Columns, column) }
	inForeign := func(key schema.ForeignKey) bool { return slices.Contains(key.Columns, column) }
	return slices.ContainsFunc(t.Indexes, inUnique) || slices.ContainsFunc(t.ForeignKeys, inForeign)
}

func (t Constrained) cascadesTo(column string) bool {
	return slices.ContainsFunc(t.ForeignKeys, func(key schema.ForeignKey) bool {
		changesIt := key.OnUpdate == "CASCADE" || strings.HasPrefix(key.OnUpdate, "SET") ||
			strings.HasPrefix(key.OnDelete, "SET")
		return changesIt && slices.Contains(key.Columns, column)
	})
}

// partly starts a line by which a statement says that it leaves a part of its constraint out.
const partly = "-- not_carried: "

func (r *constraining) render(statement Statement, c constraint, what, name string) {
	described := schema.NotCarried{What: what, Name: name}
	if name == "" {
		described.What, described.Name = what+" on", strings.Join(namesOf(c.On), ", ")
	}
	result := Constraint{Table: r.place, What: fmt.Sprintf("%s %q", described.What, described.Name)}
	sql, err := r.Dialect.render(statement, c)
	switch described.Why = refusalIn(err); {
	case !r.Has(statement):
		described.Why = fmt.Sprintf("the %s template has no %s", r.Name, statement)
	case err == nil:
		for strings.HasPrefix(sql, partly) {
			var line string
			line, sql, _ = strings.Cut(strings.TrimPrefix(sql, partly), "\n")
			result.NotCarried = append(result.NotCarried, "of "+result.What+", "+line)
		}
		result.SQL = strings.TrimSpace(sql)
	case described.Why == "":
		r.err = cmp.Or(r.err, err)
	}
	if described.Why != "" {
		result.NotCarried = []string{described.String()}
	}
	for _, on := range c.On {
		if isKey := statement == uniqueKey || statement == foreignKey; isKey && result.SQL != "" {
			r.joinsKey[on.column] = true
		}
	}
	if result.SQL != "" || len(result.NotCarried) > 0 {
		r.rendered = append(r.rendered, result)
	}
}

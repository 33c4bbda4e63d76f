package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
)

// Step is one statement of a migration, or the reason why there is none.
type Step struct {
	SQL string `json:"sql,omitempty"`
	// Destructive is set where the statement may lose or change values.
	Destructive bool `json:"destructive,omitempty"`
	// Note says what is left for a person to do.
	Note string `json:"note,omitempty"`
}

// recreate ends the note about a change that no statement can make.
const recreate = "recreate the table, and load it again"

// migrator migrates the tables of one target.
type migrator struct {
	*dialect.Dialect
	// isLive is set if the old layouts are made from live tables, and have their SQL types.
	isLive bool
}

// widens reports whether a column's new SQL type holds every value of its old.
func (r migrator) widens(old, now schema.Mapping) bool {
	isComparable := old.SQLType[r.Name] == now.SQLType[r.Name] ||
		(r.isLive && old.Fidelity != schema.Unsupported && now.SQLType[r.Name] == "")
	return isComparable && classify(old.Type, now.Type) == Safe
}

// migration collects the steps between two versions of a table, each with its plan for the target.
type migration struct {
	migrator
	old, now dialect.Table
	from, to *dialect.Plan
	// dropped has the names, in lower case, that only a destructive statement frees.
	dropped map[string]bool
	steps   []Step
	err     error
}

// Migrate returns the steps that take a target's table from the published layout to today's.
func Migrate(d *dialect.Dialect, published, today dialect.Table) (steps []Step, err error) {
	return migrator{Dialect: d}.migrate(published, today)
}

func (r migrator) migrate(published, today dialect.Table) (steps []Step, err error) {
	m := migration{migrator: r, old: published, now: today, dropped: map[string]bool{}}
	places := matchColumns(published.Layout.Columns, today.Layout.Columns)
	relaxed := today // the rows that are there have no value for a new column
	relaxed.Layout.Columns = slices.Clone(today.Layout.Columns)
	for i, place := range places {
		relaxed.Layout.Columns[i].Nullable = today.Layout.Columns[i].Nullable || place < 0
	}
	if m.from, err = r.Plan(published); err != nil {
		return nil, err
	}
	if m.to, err = r.Plan(relaxed); err != nil {
		return nil, err
	}
	if published.Schema != today.Schema {
		m.note("the table moves from %s to %s: %s", m.from.QualifiedName(), m.to.QualifiedName(), recreate)
		return m.steps, nil
	}
	if m.from.TableName() != m.to.TableName() {
		m.alter(dialect.Alteration{Statement: "rename_table", Old: -1, New: -1}, "rename the table", false)
	}
	for i, place := range matchColumns(today.Layout.Columns, published.Layout.Columns) {
		if place < 0 {
			m.drop(i)
		}
	}
	m.rename(places)
	for i, place := range places {
		m.change(place, i)
	}
	if keyOf(published.Layout) != keyOf(today.Layout) {
		m.note("the primary key has changed: %s", recreate)
	}
	return m.steps, m.err
}

func (m *migration) note(format string, args ...any) {
	m.steps = append(m.steps, Step{Note: fmt.Sprintf(format, args...)})
}

func (m *migration) drop(place int) {
	name := m.old.Layout.Columns[place].Name
	m.dropped[strings.ToLower(name)] = true
	m.alter(dialect.Alteration{Statement: "drop_column", Old: place, New: -1}, fmt.Sprintf("drop %q", name), true)
}

// alter adds a statement, or a note that the target cannot do what it describes, such as "rename the table".
func (m *migration) alter(a dialect.Alteration, what string, destructive bool) {
	m.alterBetween(m.from, m.to, a, what, destructive)
}

func (m *migration) alterBetween(from, to *dialect.Plan, a dialect.Alteration, what string, destructive bool) {
	sql, err := to.Alter(from, a)
	if refusal, ok := errors.AsType[dialect.NotInPlace](err); ok {
		m.note("%s cannot %s in place: %s; %s", m.Name, what, refusal, recreate)
		return
	}
	m.err = errors.Join(m.err, err)
	needsDrop := a.New >= 0 && m.dropped[strings.ToLower(m.now.Layout.Columns[a.New].Name)]
	step := Step{SQL: strings.TrimSpace(sql), Destructive: destructive || needsDrop}
	if step.SQL != "" && !slices.Contains(m.steps, step) {
		m.steps = append(m.steps, step)
	}
}

// renaming is a column that has yet to get its new name, and the plan and place that have its present one.
type renaming struct {
	column, place int
	plan          *dialect.Plan
}

func (r renaming) name() string { return r.plan.ColumnName(r.place) }

// rename frees each name before another column takes it.
func (m *migration) rename(places []int) {
	var pending []renaming
	for i, place := range places {
		if place >= 0 && m.from.ColumnName(place) != m.to.ColumnName(i) {
			pending = append(pending, renaming{column: i, place: place, plan: m.from})
		}
	}
	for len(pending) > 0 && m.err == nil {
		next := slices.IndexFunc(pending, func(r renaming) bool {
			return !slices.ContainsFunc(pending, func(other renaming) bool {
				return other != r && strings.EqualFold(other.name(), m.to.ColumnName(r.column))
			})
		})
		if next < 0 { // the columns swap names
			pending[0] = m.setAside(pending[0])
			continue
		}
		m.renameTo(pending[next], m.to)
		pending = slices.Delete(pending, next, next+1)
	}
}

func (m *migration) renameTo(r renaming, to *dialect.Plan) {
	alteration := dialect.Alteration{Statement: "rename_column", Old: r.place, New: r.column}
	m.alterBetween(r.plan, to, alteration, fmt.Sprintf("rename %q", r.name()), false)
	if m.dropped[strings.ToLower(to.ColumnName(r.column))] {
		m.dropped[strings.ToLower(r.name())] = true
	}
}

// setAside gives a column a spare name.
func (m *migration) setAside(r renaming) renaming {
	spare := m.now
	spare.Layout.Columns = slices.Clone(spare.Layout.Columns)
	spare.Layout.Columns[r.column].Name = "typejig_spare"
	plan, err := m.Plan(spare)
	m.err = err
	if err == nil {
		m.renameTo(r, plan)
	}
	return renaming{column: r.column, place: r.column, plan: plan}
}

// change adds the steps for today's column i, which had a place in the published layout, or -1 if it is new.
func (m *migration) change(place, i int) {
	now := m.now.Layout.Columns[i]
	if place < 0 {
		m.alter(dialect.Alteration{Statement: "add_column", Old: -1, New: i}, fmt.Sprintf("add %q", now.Name), false)
		if !now.Nullable {
			m.note("%q is added as nullable: fill it, and then make it NOT NULL", now.Name)
		}
		return
	}
	old := m.old.Layout.Columns[place]
	if now.Conversion.Redact != "" && compact(old.Conversion) != compact(now.Conversion) {
		m.note("the loaded values of %q are not redacted as they now are: %s", now.Name, recreate)
		return
	}
	if !castsAlike(old, now) {
		m.note("an SQL cast of %q from %s to %s may not give the values that an export now does: %s",
			now.Name, old.Type, now.Type, recreate)
		return
	}
	if compact(old.Conversion) != compact(now.Conversion) {
		m.note("the loaded values of %q were converted by other settings: load the table again", now.Name)
	}
	widening := m.widens(old, now)
	retyped := m.from.Columns[place].TargetType != m.to.Columns[i].TargetType
	// Some targets restate the whole column to change any of it, so all its statements are as destructive as one.
	destructive := (retyped && !widening) || (old.Nullable && !now.Nullable)
	alter := func(statement dialect.Statement, what string) {
		alteration := dialect.Alteration{Statement: statement, Old: place, New: i, Widening: widening}
		m.alter(alteration, fmt.Sprintf("change the %s of %q", what, now.Name), destructive)
	}
	if retyped {
		alter("alter_type", "type")
	}
	if old.Nullable != now.Nullable {
		alter("alter_nullable", "nullability")
	}
	if old.Comment != now.Comment {
		alter("alter_comment", "comment")
	}
}

// castsAlike reports whether SQL's cast to the new type means what typejig's conversion
// does. It knows no masks, symbols or value lists, and takes the session's zone.
func castsAlike(old, now schema.Mapping) bool {
	from, to, settings := old.Type.Kind, now.Type.Kind, now.Conversion
	settings.OnMisfit = ""
	plain := func(k schema.Kind) bool { return k.IsNumber() || k == schema.UUID || k == schema.JSON }
	switch {
	case from == to && from.IsNested():
		return !slices.ContainsFunc(now.Members, func(member schema.Mapping) bool {
			place := matchColumns(old.Members, []schema.Mapping{member})[0]
			return place >= 0 && (old.Members[place].Name != member.Name || !castsAlike(old.Members[place], member))
		})
	case from == to, from.IsNumber() && to.IsNumber(), from.IsText() && to.IsText(),
		from == schema.Date && to == schema.Timestamp, from == schema.Timestamp && to == schema.Date:
		return true
	}
	return compact(settings) == "" && ((from.IsText() && plain(to)) || (plain(from) && to.IsText()))
}

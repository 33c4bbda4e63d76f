package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
)

// Step is one statement of a migration, or the reason why there is none.
type Step struct {
	SQL string `json:"sql,omitempty"`
	// Destructive is set where the statement may lose or change values.
	Destructive bool `json:"destructive,omitempty"`
	// Note says what is left for a person to do.
	Note string `json:"note,omitempty"`
}

type migration struct {
	old, now dialect.Table
	from, to *dialect.Plan
	// dropped has the names, in lower case, that only a destructive statement frees.
	dropped map[string]bool
	steps   []Step
	err     error
}

// Migrate returns the steps that take a target's table from the published layout to today's.
func Migrate(d *dialect.Dialect, published, today dialect.Table) (steps []Step, err error) {
	m := migration{old: published, now: today, dropped: map[string]bool{}}
	places := matchColumns(published.Layout.Columns, today.Layout.Columns)
	relaxed := today // the rows that are there have no value for a new column
	relaxed.Layout.Columns = slices.Clone(today.Layout.Columns)
	for i, place := range places {
		relaxed.Layout.Columns[i].Nullable = today.Layout.Columns[i].Nullable || place < 0
	}
	if m.from, err = d.Plan(published); err != nil {
		return nil, err
	}
	if m.to, err = d.Plan(relaxed); err != nil {
		return nil, err
	}
	if m.from.TableName() != m.to.TableName() {
		m.alter(dialect.Alteration{Statement: "rename_table", Old: -1, New: -1}, "rename the table", false)
	}
	for i, place := range matchColumns(today.Layout.Columns, published.Layout.Columns) {
		if place < 0 {
			m.dropped[strings.ToLower(published.Layout.Columns[i].Name)] = true
			m.alter(dialect.Alteration{Statement: "drop_column", Old: i, New: -1}, fmt.Sprintf("drop %q", published.Layout.Columns[i].Name), true)
		}
	}
	m.rename(places)
	for i, place := range places {
		m.change(place, i)
	}
	if keyOf(published.Layout) != keyOf(today.Layout) {
		m.steps = append(m.steps, Step{Note: "the primary key has changed: recreate the table, and load it again"})
	}
	return m.steps, m.err
}

func (m *migration) alter(a dialect.Alteration, what string, destructive bool) {
	sql, err := m.to.Alter(m.from, a)
	if refusal, ok := errors.AsType[dialect.NotInPlace](err); ok {
		m.steps = append(m.steps, Step{Note: fmt.Sprintf("%s cannot %s in place: %s; recreate the table, and load it again", m.to.Dialect.Name, what, refusal)})
		return
	}
	m.err = errors.Join(m.err, err)
	destructive = destructive || (a.New >= 0 && m.dropped[strings.ToLower(m.now.Layout.Columns[a.New].Name)])
	if step := (Step{SQL: strings.TrimSpace(sql), Destructive: destructive}); step.SQL != "" && !slices.Contains(m.steps, step) {
		m.steps = append(m.steps, step)
	}
}

// rename frees each name before another column takes it.
func (m *migration) rename(places []int) {
	old, now := m.old.Layout.Columns, m.now.Layout.Columns
	var pending []int
	for i, place := range places {
		if place >= 0 && m.from.ColumnName(place) != m.to.ColumnName(i) {
			pending = append(pending, i)
		}
	}
	for len(pending) > 0 {
		next := slices.IndexFunc(pending, func(i int) bool {
			return !slices.ContainsFunc(pending, func(other int) bool { return other != i && strings.EqualFold(old[places[other]].Name, now[i].Name) })
		})
		if next < 0 {
			m.steps = append(m.steps, Step{Note: fmt.Sprintf("columns such as %q swap names: rename them through a spare name", now[pending[0]].Name)})
			return
		}
		i := pending[next]
		m.alter(dialect.Alteration{Statement: "rename_column", Old: places[i], New: i}, fmt.Sprintf("rename %q", old[places[i]].Name), false)
		pending = slices.Delete(pending, next, next+1)
	}
}

func (m *migration) change(place, i int) {
	now := m.now.Layout.Columns[i]
	if place < 0 {
		if m.alter(dialect.Alteration{Statement: "add_column", Old: -1, New: i}, fmt.Sprintf("add %q", now.Name), false); !now.Nullable {
			m.steps = append(m.steps, Step{Note: fmt.Sprintf("%q is added as nullable: fill it, and then make it NOT NULL", now.Name)})
		}
		return
	}
	old, target := m.old.Layout.Columns[place], m.to.Dialect.Name
	widening := classify(old.Type, now.Type) == Safe && old.SQLType[target] == now.SQLType[target]
	retyped := m.from.Columns[place].TargetType != m.to.Columns[i].TargetType
	// Some targets restate the whole column to change any of it, so all its statements are as destructive as one.
	destructive := (retyped && !widening) || (old.Nullable && !now.Nullable)
	for _, c := range []struct {
		changed   bool
		statement dialect.Statement
		what      string
	}{
		{retyped, "alter_type", "change the type of"},
		{old.Nullable != now.Nullable, "alter_nullable", "change the nullability of"},
		{old.Comment != now.Comment, "alter_comment", "change the comment of"},
	} {
		if c.changed {
			m.alter(dialect.Alteration{Statement: c.statement, Old: place, New: i, Widening: widening}, fmt.Sprintf("%s %q", c.what, now.Name), destructive)
		}
	}
}

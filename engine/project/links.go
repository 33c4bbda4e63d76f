package project

import (
	"cmp"
	"fmt"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/internal/carry"
	"github.com/typejig/typejig/engine/schema"
)

// sourceTable names a table among all of a project's sources. It is zero for files and queries.
type sourceTable struct{ source, schema, name string }

// linkable is an export as foreign keys see it, whether it has just been resolved or lies in a folder.
type linkable struct {
	name   string
	source sourceTable
	// layout has each column's source name and conversion.
	layout schema.Layout
	plan   *dialect.Plan
	// isPartial is set if it lacks some of its table's rows, and isAbsent if the destination lacks its table.
	isPartial, isAbsent bool
}

// linker finds the exports that foreign keys refer to.
type linker map[sourceTable][]*linkable

func newLinker(known []*linkable) linker {
	l := linker{}
	for _, t := range known {
		l[t.source] = append(l[t.source], t)
	}
	return l
}

func (t *linkable) parentOf(key schema.ForeignKey) sourceTable {
	return sourceTable{source: t.source.source, schema: cmp.Or(key.Schema, t.source.schema), name: key.Table}
}

// constrained returns an export's constraints, with each foreign key tied to its parent or else left out.
func (l linker) constrained(t *linkable) dialect.Constrained {
	c := dialect.Constrained{Plan: t.plan}
	if t.layout.Constraints == nil {
		if t.source.name != "" {
			c.LeaveOut("each constraint", "", "its source does not give them, or an earlier release wrote its export")
		}
		return c
	}
	c.Constraints = *t.layout.Constraints
	c.ForeignKeys, c.NotCarried = nil, nil
	for _, key := range t.layout.Constraints.ForeignKeys {
		parent, whyNot := l.findParent(t, key)
		if whyNot == "" {
			key.References, whyNot = carry.Link(t.layout, key, parent.layout)
		}
		if whyNot != "" {
			c.LeaveOut("the foreign key", key.Name, whyNot)
			continue
		}
		c.ForeignKeys, c.Parents = append(c.ForeignKeys, key), append(c.Parents, parent.plan)
	}
	c.NotCarried = append(c.NotCarried, t.layout.Constraints.NotCarried...)
	return c
}

func (l linker) findParent(child *linkable, key schema.ForeignKey) (parent *linkable, whyNot string) {
	wanted := child.parentOf(key)
	candidates := l[wanted]
	if wanted == child.source {
		candidates = []*linkable{child}
	}
	switch whole := keep(candidates, func(t *linkable) bool { return !t.isPartial }); {
	case len(candidates) == 0:
		return nil, key.Table + " is not exported"
	case len(whole) == 0:
		return nil, fmt.Sprintf("the export %s lacks some of its table's rows", candidates[0].name)
	case len(whole) > 1:
		return nil, fmt.Sprintf("both %s and %s are exports of %s", whole[0].name, whole[1].name, key.Table)
	case whole[0].isAbsent:
		return nil, whole[0].name + " is not loaded"
	default:
		return whole[0], ""
	}
}

// lacksParent reports whether a foreign key of one of the exports refers to a table that the linker does not know.
func (l linker) lacksParent(exports []*linkable) bool {
	for _, t := range exports {
		for _, key := range valueOr(t.layout.Constraints, schema.Constraints{}).ForeignKeys {
			if len(l[t.parentOf(key)]) == 0 {
				return true
			}
		}
	}
	return false
}

package dialect

import "slices"

// Alteration is one change to a table.
type Alteration struct {
	// Statement is rename_table, add_column, drop_column, rename_column, alter_type, alter_nullable or alter_comment.
	Statement Statement
	// Old and New are the column's places in the two plans, or -1.
	Old, New int
	// Widening is set if the new type holds every value of the old.
	Widening bool
}

// NotInPlace says why a target cannot make an alteration.
type NotInPlace string

func (reason NotInPlace) Error() string { return string(reason) }

// alteration is what an ALTER template sees.
type alteration struct {
	table
	OldTable string
	Old, New *column
	Widening bool
}

// leaf is a column, or a member at any depth, whose target type changes.
type leaf struct {
	// Path is quoted, and calls a list's element "element".
	Path     string
	Old, New *column
}

// Leaves are what changes within the column. There are none if its fields differ in number or in name.
func (a alteration) Leaves() []leaf {
	leaves, isAlike := leavesOf(a.New.Identifier, a.Old, a.New)
	if !isAlike {
		return nil
	}
	return leaves
}

func leavesOf(path string, old, now *column) (leaves []leaf, isAlike bool) {
	sameName := func(a, b *column) bool { return a.Name == b.Name }
	switch {
	case !slices.EqualFunc(old.members(), now.members(), sameName):
		return nil, false
	case len(now.members()) == 0 && old.TargetType != now.TargetType:
		return []leaf{{Path: path, Old: old, New: now}}, true
	}
	for i, member := range now.members() {
		step := member.Identifier
		if now.Elem != nil {
			step = "element"
		}
		within, isAlike := leavesOf(path+"."+step, old.members()[i], member)
		if !isAlike {
			return nil, false
		}
		leaves = append(leaves, within...)
	}
	return leaves, true
}

// Alter renders a change that takes the table from an older plan to this one.
func (p *Plan) Alter(old *Plan, a Alteration) (string, error) {
	if len(p.Findings) > 0 {
		return p.Render(a.Statement) // which says why not
	}
	if !p.Dialect.Has(a.Statement) {
		return "", NotInPlace("its template has no " + string(a.Statement))
	}
	data := alteration{table: p.table, OldTable: old.table.Table, Widening: a.Widening}
	if a.Old >= 0 {
		data.Old = old.table.Columns[a.Old]
	}
	if a.New >= 0 {
		data.New = p.table.Columns[a.New]
	}
	sql, err := p.Dialect.render(a.Statement, data)
	if refusal := refusalIn(err); refusal != "" {
		return "", NotInPlace(refusal)
	}
	return sql, err
}

// ColumnName returns the name of column i in the target, without quotes.
func (p *Plan) ColumnName(i int) string { return p.table.Columns[i].Name }

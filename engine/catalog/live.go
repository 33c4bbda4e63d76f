package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
)

// Live is a table as a database has it.
type Live struct {
	Name string
	// SQLTypes has the type of each column, by name.
	SQLTypes map[string]string
	// Described is the table as a source. It lacks the columns that the user may not read.
	Described schema.Table
	// Collations are as in dialect.Table.
	Collations map[string]string
	// Published, if set, is the layout from which the table may have been made. It tells a rename from a drop.
	Published *dialect.Table
}

// LiveDifference is how a live table differs from a layout.
type LiveDifference struct {
	// Changes keep the table from taking the layout's rows. Harmless ones do not.
	Changes, Harmless []Change

	comparison liveComparison
}

// Compare compares the table with today's layout.
func (l Live) Compare(d *dialect.Dialect, today dialect.Table) (difference LiveDifference, err error) {
	plan, err := d.Plan(today)
	if err != nil {
		return difference, err
	}
	c := liveComparison{Live: l, plan: plan, now: asPlanned(today, plan), described: byName(l.Described.Columns)}
	if err := c.compare(); err != nil {
		return difference, err
	}
	return LiveDifference{Changes: c.changes, Harmless: c.harmless, comparison: c}, nil
}

// Migrate returns the steps that take the table to the layout, as the functions Migrate and MigrateCarefully do.
func (d LiveDifference) Migrate() (full, careful []Step, err error) {
	c := d.comparison
	r := migrator{Dialect: c.plan.Dialect, isLive: true}
	if full, err = r.migrate(c.old, c.now); err != nil {
		return nil, nil, err
	}
	careful, err = r.migrateCarefully(c.old, c.now)
	if c.mayBeSwapped {
		note := Step{Note: "columns have swapped names, and no table shows whether it has followed: see plain diff"}
		full, careful = append(full, note), append(careful, note)
	}
	return full, careful, err
}

// liveComparison makes of a live table an old layout, and notes how that differs.
type liveComparison struct {
	Live
	plan              *dialect.Plan
	described         map[string]schema.Column
	old, now          dialect.Table
	changes, harmless changes
	// mayBeSwapped is set if today's layout only passes the published names round, which no table shows.
	mayBeSwapped bool
}

func (c *liveComparison) compare() error {
	liveNames, err := c.match()
	if err != nil {
		return err
	}
	sqlTypes := map[string]string{}
	for i, name := range liveNames {
		if name != "" {
			sqlTypes[c.plan.ColumnName(i)] = c.SQLTypes[name]
		}
	}
	shortfalls, err := c.plan.Shortfalls(sqlTypes)
	if err != nil {
		return err
	}
	isShort := map[string]bool{}
	for _, s := range shortfalls {
		isShort[s.Column] = true
	}
	c.now.Collations = map[string]string{}
	maps.Copy(c.now.Collations, c.Collations)
	for i, name := range liveNames {
		c.now.Collations[strings.ToLower(c.plan.ColumnName(i))] = c.Collations[strings.ToLower(name)]
	}
	c.old = c.now
	c.old.Name = c.Name
	c.old.Layout = schema.Layout{PrimaryKey: c.Described.PrimaryKey, Constraints: c.Described.Constraints}
	c.changes.note(Breaking, "table", "", c.Name, c.now.Name)
	for _, name := range slices.Sorted(maps.Keys(c.SQLTypes)) {
		if !slices.Contains(liveNames, name) {
			c.addExtra(name)
		}
	}
	for i, name := range liveNames {
		c.addColumn(i, name, isShort[c.plan.ColumnName(i)])
	}
	if c.mayBeSwapped {
		c.changes.note(Breaking, "renamed", "", "the published names", "the same names for other columns")
	}
	if len(c.described) == 0 { // then its key is not known
		c.now.Layout.PrimaryKey = nil
	}
	if keyOf(c.old.Layout) != keyOf(c.now.Layout) {
		c.harmless.note(Breaking, "key", "",
			strings.Join(c.old.Layout.PrimaryKey, ", "), strings.Join(c.now.Layout.PrimaryKey, ", "))
	}
	return nil
}

// match returns the live name of each of today's columns, or none.
func (c *liveComparison) match() ([]string, error) {
	spelled := map[string]string{}
	for name := range c.SQLTypes {
		spelled[strings.ToLower(name)] = name
	}
	inLive := func(columns []schema.Mapping) (names []string) {
		for _, m := range columns {
			names = append(names, spelled[strings.ToLower(m.Name)])
		}
		return names
	}
	names := inLive(c.now.Layout.Columns)
	if c.Published == nil {
		return names, nil
	}
	plan, err := c.plan.Dialect.Plan(*c.Published)
	if err != nil {
		return nil, err
	}
	published := asPlanned(*c.Published, plan).Layout.Columns
	former, current := inLive(published), slices.Clone(names)
	// A table that has all of today's names, and no published one besides, may have been migrated already.
	// Any other that has all the published names has not, even where today's layout uses them for other columns.
	isLeft := func(name string) bool { return !slices.Contains(current, name) }
	mayBeMigrated := !slices.Contains(current, "") && !slices.ContainsFunc(former, isLeft)
	isAsPublished := !slices.Contains(former, "") && !mayBeMigrated
	for i, place := range matchColumns(published, c.now.Layout.Columns) {
		switch {
		case place >= 0 && (isAsPublished || (names[i] == "" && isLeft(former[place]))):
			names[i] = former[place]
		case isAsPublished && slices.Contains(former, names[i]):
			names[i] = "" // it is new, and the name is still another column's
		case place >= 0 && mayBeMigrated && !slices.Contains(former, "") && names[i] != former[place]:
			c.mayBeSwapped = len(former) == len(current)
		}
	}
	return names, nil
}

// addExtra adds a column that the layout lacks.
func (c *liveComparison) addExtra(name string) {
	described, isKnown := c.described[name]
	isOptional := !isKnown || described.Nullable || c.fillsItself(name)
	extra := schema.Mapping{
		Name: name, Type: schema.Type{Kind: schema.String}, Nullable: isOptional, Comment: described.Comment,
		SQLType: map[string]string{c.plan.Dialect.Name: c.SQLTypes[name]},
	}
	extra.Source.Name = name
	c.old.Layout.Columns = append(c.old.Layout.Columns, unrelated(extra))
	noted := &c.harmless
	if !isOptional || hasName(c.now.Layout.Columns, name) {
		noted = &c.changes
	}
	noted.note(Breaking, "dropped", name, c.SQLTypes[name]+", "+nullability(!isKnown || described.Nullable), "")
}

func (c *liveComparison) fillsItself(column string) bool {
	return c.Described.Constraints != nil && c.Described.Constraints.Fills(column)
}

// addColumn adds the live counterpart of today's column i.
func (c *liveComparison) addColumn(i int, liveName string, isShort bool) {
	now, needs := &c.now.Layout.Columns[i], c.plan.Columns[i].TargetType
	if liveName == "" {
		c.changes.note(classOfNew(*now), "missing", now.Name, "", needs)
		return
	}
	described, isKnown := c.described[liveName]
	if now.Comment == "" {
		now.Comment = described.Comment // which a statement that restates the column must keep
	}
	old, has := *now, c.SQLTypes[liveName]
	old.Name = liveName
	if strings.EqualFold(liveName, now.Name) {
		now.Name = liveName
	}
	class := Breaking
	if isKnown {
		old.Nullable = described.Nullable
		class = c.classify(described, *now)
	}
	c.changes.note(Breaking, "renamed", now.Name, old.Name, now.Name)
	switch isWider := class == Narrowing && !strings.EqualFold(has, needs); {
	case isShort:
		c.changes.note(class, "narrower", now.Name, has, needs)
		old = c.asLive(old, described, class)
	case isWider:
		c.harmless.note(class, "type", now.Name, has, needs)
		old = c.asLive(old, described, class)
	case !strings.EqualFold(has, needs): // another spelling, or a type that serves as well
		old.SQLType = map[string]string{c.plan.Dialect.Name: has}
		now.SQLType = old.SQLType
	}
	if now.Nullable {
		c.changes.note(Safe, "nullable", now.Name, nullability(old.Nullable), nullability(true))
	} else {
		c.harmless.note(Narrowing, "nullable", now.Name, nullability(old.Nullable), nullability(false))
	}
	c.old.Layout.Columns = append(c.old.Layout.Columns, old)
}

// classify goes by the type as which a live column would be exported, unless that is only a stand-in for its own.
func (c *liveComparison) classify(described schema.Column, now schema.Mapping) Class {
	if !isFaithful(described) || now.SQLType[c.plan.Dialect.Name] != "" {
		return Breaking
	}
	return classify(described.Type, now.Type)
}

// isFaithful leaves instants out too, since a cast between two of their SQL types may take the session's zone.
func isFaithful(c schema.Column) bool {
	return c.Fidelity.Worst(schema.Compatible) == schema.Compatible && c.Type.Kind != schema.TimestampTZ
}

// asLive gives an old column the live one's type. Its fidelity tells migrator.widens whether to trust that type.
func (c *liveComparison) asLive(old schema.Mapping, described schema.Column, class Class) schema.Mapping {
	old.SQLType = map[string]string{c.plan.Dialect.Name: c.SQLTypes[old.Name]}
	old.Fidelity = schema.Exact
	if class == Breaking {
		old.Fidelity = schema.Unsupported
	}
	if described.Name != "" {
		old.Type, old.Members = described.Type, schema.Unchanged(described).Members
	}
	return old
}

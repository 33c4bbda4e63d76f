package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Class says what a change means for those who read the table.
type Class string

// The classes.
const (
	Safe      Class = "safe"
	Narrowing Class = "narrowing" // the column holds fewer values
	Breaking  Class = "breaking"
)

// Change is one difference between a published layout and today's.
type Change struct {
	Class Class `json:"class"`
	// Kind is added, dropped, renamed, type, nullable, comment, tags, conversion, value, sql_type, order, key, table,
	// source or constraints. Against a live table it may also be missing or narrower.
	Kind string `json:"kind"`
	// Column is empty for a change to the whole table.
	Column string `json:"column,omitempty"`
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
}

func (c Change) String() string {
	switch subject := strings.TrimSpace(c.Column + " " + c.Kind); c.Kind {
	case "added", "dropped":
		return fmt.Sprintf("%s: %s", subject, c.From+c.To)
	default:
		return fmt.Sprintf("%s: %s -> %s", subject, cmp.Or(c.From, "none"), cmp.Or(c.To, "none"))
	}
}

type changes []Change

// note adds a change, unless from and to are the same.
func (all *changes) note(class Class, kind, column, from, to string) {
	if from != to {
		*all = append(*all, Change{Class: class, Kind: kind, Column: column, From: from, To: to})
	}
}

// Compare lists what has changed. It knows a column by its source name, so a rename is not a drop.
func Compare(published, today *Entry) []Change {
	var all changes
	old, now := published.Layout, today.Layout
	all.note(Breaking, "table", "", published.qualifiedTable(), today.qualifiedTable())
	all.note(Safe, "comment", "", old.Source.Comment, now.Source.Comment)
	all.note(Breaking, "conversion", "", describeReading(old.Source), describeReading(now.Source))
	places := matchColumns(old.Columns, now.Columns)
	for i, place := range matchColumns(now.Columns, old.Columns) {
		if place < 0 {
			all.note(Breaking, "dropped", old.Columns[i].Name, describe(old.Columns[i]), "")
		}
	}
	for i, m := range now.Columns {
		if places[i] >= 0 {
			all.compareColumn(old.Columns[places[i]], m)
		} else {
			all.note(classOfNew(m), "added", m.Name, "", describe(m))
		}
	}
	if !slices.IsSorted(slices.DeleteFunc(places, func(place int) bool { return place < 0 })) {
		all.note(Safe, "order", "", names(old.Columns), names(now.Columns))
	}
	all.note(Breaking, "key", "", keyOf(old), keyOf(now))
	all.compareSources(old.Source, now.Source)
	all.compareConstraints(old.Constraints, now.Constraints)
	return all
}

func classOfNew(m schema.Mapping) Class {
	if m.Nullable {
		return Safe
	}
	return Breaking
}

func (e *Entry) qualifiedTable() string {
	return strings.TrimPrefix(e.TargetSchema+"."+e.TargetTable, ".")
}

// matchColumns returns, for each column of now, its place in old or -1.
func matchColumns(old, now []schema.Mapping) []int {
	oldPlaces := make(map[string]int, len(old))
	for i, m := range old {
		oldPlaces[m.Source.Name] = i + 1
	}
	places := make([]int, len(now))
	for i, m := range now {
		places[i] = oldPlaces[m.Source.Name] - 1
	}
	return places
}

func names(mappings []schema.Mapping) string {
	all := make([]string, len(mappings))
	for i, m := range mappings {
		all[i] = m.Name
	}
	return strings.Join(all, ", ")
}

// keyOf goes by source names, so that renaming a key's column does not change the key.
func keyOf(layout schema.Layout) string {
	sourceNames := slices.Clone(layout.PrimaryKey)
	for _, m := range layout.Columns {
		if i := slices.Index(layout.PrimaryKey, m.Name); i >= 0 {
			sourceNames[i] = m.Source.Name
		}
	}
	return strings.Join(sourceNames, ", ")
}

func describe(m schema.Mapping) string { return spell(m.Type) + ", " + nullability(m.Nullable) }

func spell(t schema.Type) string {
	if t.Kind == schema.Enum && t.Length > 0 {
		return fmt.Sprintf("enum of length %d", t.Length)
	}
	return t.String()
}

func nullability(nullable bool) string {
	if nullable {
		return "nullable"
	}
	return "not null"
}

// compact returns settings as JSON, to compare or show them. It is empty where nothing is set.
func compact(value any) string {
	text, _ := json.Marshal(value) // only plain data comes here
	if empty := string(text); empty == "{}" || empty == "null" {
		return ""
	}
	return string(text)
}

func (all *changes) compareColumn(old, now schema.Mapping) {
	all.note(Breaking, "renamed", now.Name, old.Name, now.Name)
	all.note(classify(old.Type, now.Type), "type", now.Name, spell(old.Type), spell(now.Type))
	class := Narrowing
	if now.Nullable {
		class = Safe
	}
	all.note(class, "nullable", now.Name, nullability(old.Nullable), nullability(now.Nullable))
	all.note(Safe, "comment", now.Name, old.Comment, now.Comment)
	all.note(Breaking, "sql_type", now.Name, compact(old.SQLType), compact(now.SQLType))
	all.note(Breaking, "value", now.Name, compact(old.Added), compact(now.Added))
	all.compareConversions(now.Name, old, now)
}

func (all *changes) compareConversions(path string, old, now schema.Mapping) {
	all.note(Safe, "tags", path, strings.Join(old.Tags, ", "), strings.Join(now.Tags, ", "))
	all.note(Breaking, "conversion", path, compact(old.Conversion), compact(now.Conversion))
	for i, place := range matchColumns(old.Members, now.Members) {
		if member := now.Members[i]; place >= 0 {
			all.compareConversions(schema.MemberPath(path, member.Name), old.Members[place], member)
		}
	}
}

// classify says what a change of type means: narrowing keeps the sort of value, and breaking does not.
func classify(old, now schema.Type) Class {
	switch {
	case now.Holds(old):
		return Safe
	case old.Kind == schema.List && now.Kind == schema.List:
		return classify(*old.Elem, *now.Elem)
	case old.Kind.IsNumber() && now.Kind.IsNumber(),
		old.Holds(now) && !old.Kind.IsNested(),
		old.Kind == schema.Timestamp && now.Kind == schema.Date:
		return Narrowing
	}
	return Breaking
}

// compareSources adds the source's changes that nothing else shows, because they too need publishing.
func (all *changes) compareSources(old, now schema.Table) {
	if len(*all) > 0 {
		return
	}
	oldColumns, nowColumns := byName(old.Columns), byName(now.Columns)
	for _, c := range old.Columns {
		class := Safe
		if dependsOnNative(nowColumns[c.Name]) {
			class = Breaking
		}
		all.note(class, "source", c.Name, describeSource(c), describeSource(nowColumns[c.Name]))
	}
	for _, c := range now.Columns {
		if _, known := oldColumns[c.Name]; !known {
			all.note(Safe, "source", c.Name, "", describeSource(c))
		}
	}
	all.note(Safe, "source", "", strings.Join(old.PrimaryKey, ", "), strings.Join(now.PrimaryKey, ", "))
	all.note(Safe, "source", "", fmt.Sprintf("delimiter %q", old.Delimiter), fmt.Sprintf("delimiter %q", now.Delimiter))
}

// compareConstraints adds a change that nothing else shows, where both sides are known.
func (all *changes) compareConstraints(old, now *schema.Constraints) {
	if len(*all) == 0 && old != nil && now != nil && compact(old) != compact(now) {
		all.note(Safe, "constraints", "", "as published", "others, which ddl --part constraints shows once published")
	}
}

func describeReading(source schema.Table) string {
	return compact(schema.Conversion{NullValues: source.NullValues})
}

func describeSource(c schema.Column) string {
	if c.Name == "" {
		return ""
	}
	return fmt.Sprintf("%s (%s)", c.Native, spell(c.Type))
}

// Dropped returns the source paths of the published columns and fields that today's layout leaves out.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func Dropped(published, today []schema.Mapping, parent string) (paths []string) {
	for i, place := range matchColumns(today, published) {
		path := published[i].Source.Name
		if parent != "" {
			path = schema.MemberPath(parent, path)
		}
		if place < 0 {
			paths = append(paths, path)
		} else if len(today[place].Members) > 0 {
			paths = append(paths, Dropped(published[i].Members, today[place].Members, path)...)
		}
	}
	return paths
}

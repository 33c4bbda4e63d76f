package mysql

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// readConstraints gives each table its Constraints.
func (d *description) readConstraints(ctx context.Context) error {
	for _, t := range d.tables {
		t.Constraints = &schema.Constraints{}
	}
	for _, read := range []func(context.Context) error{d.readIndexes, d.readForeignKeys, d.readValues, d.readOthers} {
		if err := read(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *description) readIndexes(ctx context.Context) error {
	type found struct {
		schema.Index
		of     *schema.Constraints
		whyNot string
	}
	var all []*found
	var name, column, whyNot string
	var unique, descending bool
	var place int
	// MariaDB makes a hash of a unique key that is too long for a tree.
	parts := catalogQuery{
		columns: `index_name, non_unique = 0, seq_in_index, COALESCE(column_name, ''), collation <=> 'D',
			CASE WHEN column_name IS NULL THEN 'it is of an expression'
			     WHEN index_type NOT IN ('BTREE', 'HASH') THEN CONCAT('it is of the sort ', index_type)
			     WHEN sub_part IS NOT NULL THEN 'it is of the start of a column' ELSE '' END`,
		view: "information_schema.statistics",
		tail: " AND index_name <> 'PRIMARY' ORDER BY BINARY table_schema, BINARY table_name, index_name, seq_in_index",
		into: []any{&name, &unique, &place, &column, &descending, &whyNot},
	}
	err := d.each(ctx, parts, func(t *schema.Table) error {
		if place == 1 || len(all) == 0 {
			all = append(all, &found{Index: schema.Index{Name: name, Unique: unique}, of: t.Constraints})
		}
		index := all[len(all)-1]
		index.Columns = append(index.Columns, column)
		if descending {
			index.Descending = append(index.Descending, column)
		}
		if whyNot != "" {
			index.whyNot = whyNot
		}
		return nil
	})
	for _, index := range all {
		if index.whyNot != "" {
			index.of.LeaveOut(index.What(), index.Name, index.whyNot)
		} else {
			index.of.Indexes = append(index.of.Indexes, index.Index)
		}
	}
	return err
}

func (d *description) readForeignKeys(ctx context.Context) error {
	var key schema.ForeignKey
	var column, reference string
	var place int
	parts := catalogQuery{
		columns: `constraint_name, ordinal_position, column_name,
			referenced_table_schema, referenced_table_name, referenced_column_name`,
		view: "information_schema.key_column_usage",
		tail: " AND referenced_table_name IS NOT NULL ORDER BY constraint_name, ordinal_position",
		into: []any{&key.Name, &place, &column, &key.Schema, &key.Table, &reference},
	}
	err := d.each(ctx, parts, func(t *schema.Table) error {
		keys := &t.Constraints.ForeignKeys
		if place == 1 || len(*keys) == 0 {
			*keys = append(*keys, key)
		}
		last := &(*keys)[len(*keys)-1]
		last.Columns, last.References = append(last.Columns, column), append(last.References, reference)
		return nil
	})
	for _, t := range d.tables {
		if err == nil && len(t.Constraints.ForeignKeys) > 0 {
			err = d.readActions(ctx, t)
		}
	}
	return err
}

// readActions goes by the table's definition. MariaDB shows a user who may only SELECT no referential_constraints.
func (d *description) readActions(ctx context.Context, t *schema.Table) error {
	var name, definition string
	err := d.conn.QueryRowContext(ctx, "SHOW CREATE TABLE "+qualified(t.Schema, t.Name)).Scan(&name, &definition)
	if err != nil && !isDenied(err) {
		return err
	}
	c := t.Constraints
	keys := c.ForeignKeys
	c.ForeignKeys = nil
	for _, key := range keys {
		var found bool
		if key.OnDelete, key.OnUpdate, found = actionsIn(definition, key.Name); found {
			c.ForeignKeys = append(c.ForeignKeys, key)
		} else {
			c.LeaveOut("the foreign key", key.Name, "this user may not see its actions")
		}
	}
	return nil
}

func (d *description) readValues(ctx context.Context) error {
	var c columnValues
	columns := catalogQuery{
		columns: "column_name, LOWER(data_type), column_type, column_default, LOWER(extra)",
		view:    "information_schema.columns",
		tail:    " ORDER BY ordinal_position",
		into:    []any{&c.name, &c.dataType, &c.fullType, &c.written, &c.extra},
	}
	return d.each(ctx, columns, func(t *schema.Table) error {
		c.addTo(t.Constraints, d.isMariaDB)
		return nil
	})
}

// columnValues is what information_schema says of a column's values.
type columnValues struct {
	name, dataType, fullType, extra string
	written                         sql.NullString
}

// In information_schema, a character beyond the first 65,536 becomes a question mark.
const doubtfulText = "the server may have put a ? for a character that it cannot show"

func (v columnValues) addTo(c *schema.Constraints, isMariaDB bool) {
	if v.dataType == "enum" {
		labels := quotedTexts(v.fullType)
		if slices.ContainsFunc(labels, func(label string) bool { return strings.Contains(label, "?") }) {
			c.LeaveOut("the labels of", v.name, doubtfulText)
		} else {
			c.Enums = append(c.Enums, schema.EnumLabels{Column: v.name, Labels: labels})
		}
	}
	if v.dataType == "set" {
		c.LeaveOut("the labels of", v.name, "a set arrives as text")
	}
	if strings.Contains(v.extra, "on update") {
		c.LeaveOut("the ON UPDATE of", v.name, "other targets need a trigger for that")
	}
	switch hasNone := !v.written.Valid || (isMariaDB && v.written.String == "NULL"); {
	case strings.Contains(v.extra, " generated"):
		c.LeaveOut("the expression of", v.name, "a generated column arrives as its values")
	case strings.Contains(v.extra, "auto_increment"):
		c.Identities = append(c.Identities, schema.Identity{Column: v.name})
	case !hasNone:
		if d, whyNot := v.parseDefault(isMariaDB); whyNot != "" {
			c.LeaveOut("the default of", v.name, whyNot)
		} else {
			c.Defaults = append(c.Defaults, d)
		}
	}
}

const (
	triggersView = `(SELECT event_object_schema AS table_schema, event_object_table AS table_name, trigger_name AS name
		FROM information_schema.triggers) AS others`
	mysqlChecksView = `(SELECT table_schema, table_name, constraint_name AS name
		FROM information_schema.table_constraints WHERE constraint_type = 'CHECK') AS others`
	// The check that makes a column JSON comes with that type.
	mariaDBChecksView = `(SELECT constraint_schema AS table_schema, table_name, constraint_name AS name
		FROM information_schema.check_constraints WHERE check_clause NOT LIKE 'json_valid(%)') AS others`
)

func (d *description) readOthers(ctx context.Context) error {
	checks := mysqlChecksView
	if d.isMariaDB {
		checks = mariaDBChecksView
	}
	if err := d.nameOthers(ctx, "the check", checks); err != nil {
		return err
	}
	return d.nameOthers(ctx, "the trigger", triggersView)
}

func (d *description) nameOthers(ctx context.Context, what, view string) error {
	var name string
	others := catalogQuery{columns: "name", view: view, tail: " ORDER BY name", into: []any{&name}}
	return d.each(ctx, others, func(t *schema.Table) error {
		t.Constraints.LeaveOut(what, name, "it is written in the source's own SQL")
		return nil
	})
}

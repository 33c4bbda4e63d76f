package mysql

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

const relationsQuery = `
SELECT table_schema, table_name, table_type = 'VIEW', BINARY table_schema <=> BINARY DATABASE()
FROM information_schema.tables
WHERE (table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys') OR table_schema = DATABASE())
  AND table_type IN ('BASE TABLE', 'VIEW', 'SYSTEM VERSIONED') AND LEFT(table_name, 9) <> '_typejig_'
ORDER BY 1, 2`

func (db *database) Relations(ctx context.Context) (relations []export.Relation, err error) {
	err = db.inTransaction(ctx, func(conn *sql.Conn) error {
		var r export.Relation
		into := []any{&r.Schema, &r.Name, &r.View, &r.Unqualified}
		return eachRow(ctx, conn, relationsQuery, nil, into, func() error {
			r.Elsewhere = !r.Unqualified
			relations = append(relations, r)
			return nil
		})
	})
	return relations, err
}

type tableKey struct{ schema, name string }

// description gathers tables from information_schema, one query for each of its views.
type description struct {
	*database
	conn   *sql.Conn
	tables map[tableKey]*schema.Table
	// filter and args narrow a view to the tables' schemas, and to their names if those are few.
	filter string
	args   []any
}

const maxNamedTables = 100

func (db *database) Describe(ctx context.Context, relations []export.Relation) ([]schema.Table, error) {
	tables := make([]schema.Table, len(relations))
	for i, r := range relations {
		tables[i] = schema.Table{Kind: schema.MySQLSource, Schema: r.Schema, Name: r.Name}
	}
	err := db.inTransaction(ctx, func(conn *sql.Conn) error {
		d := db.newDescription(conn, tables)
		for _, read := range []func(context.Context) error{d.readTables, d.readKeys, d.readColumns} {
			if err := read(ctx); err != nil {
				return err
			}
		}
		// That fails no export: a server that only speaks MySQL's protocol may lack a part of its catalog.
		unread := d.readConstraints(ctx)
		for i, t := range tables {
			if tables[i] = *d.tables[tableKey{t.Schema, t.Name}]; unread != nil {
				tables[i].Constraints = schema.UnreadConstraints(unread)
			}
		}
		return warnOfHiddenColumns(ctx, conn, tables)
	})
	return tables, err
}

// describeShape returns a table's columns and keys as they are now.
func (db *database) describeShape(ctx context.Context, conn *sql.Conn, table schema.Table) (schema.Table, error) {
	d := db.newDescription(conn, []schema.Table{{Schema: table.Schema, Name: table.Name}})
	err := d.readKeys(ctx)
	if err == nil {
		err = d.readColumns(ctx)
	}
	return *d.tables[tableKey{table.Schema, table.Name}], err
}

// newDescription starts from copies of tables that have only their names.
func (db *database) newDescription(conn *sql.Conn, tables []schema.Table) *description {
	d := &description{database: db, conn: conn, tables: map[tableKey]*schema.Table{}}
	var schemas, names []any
	for _, t := range tables {
		d.tables[tableKey{t.Schema, t.Name}] = &t
		names = append(names, t.Name)
		if !slices.Contains(schemas, any(t.Schema)) {
			schemas = append(schemas, t.Schema)
		}
	}
	d.filter, d.args = " WHERE table_schema IN "+placeholders(len(schemas)), schemas
	if len(names) <= maxNamedTables {
		d.filter += " AND table_name IN " + placeholders(len(names))
		d.args = append(d.args, names...)
	}
	return d
}

func placeholders(count int) string { return "(?" + strings.Repeat(", ?", count-1) + ")" }

// catalogQuery reads a view of information_schema that has table_schema and table_name.
type catalogQuery struct {
	columns, view string
	// tail follows the WHERE clause: further conditions, or an order.
	tail string
	// into has a pointer for each of the columns.
	into []any
}

// each calls use for each row of a view that is about one of the tables.
func (d *description) each(ctx context.Context, q catalogQuery, use func(*schema.Table) error) error {
	var key tableKey
	query := "SELECT table_schema, table_name, " + q.columns + " FROM " + q.view + d.filter + q.tail
	return eachRow(ctx, d.conn, query, d.args, append([]any{&key.schema, &key.name}, q.into...), func() error {
		if table := d.tables[key]; table != nil {
			return use(table)
		}
		return nil
	})
}

func (d *description) readTables(ctx context.Context) error {
	var comment string
	var rows int64
	tables := catalogQuery{
		columns: "table_comment, COALESCE(table_rows, 0)",
		view:    "information_schema.tables",
		tail:    " AND table_type <> 'VIEW'",
		into:    []any{&comment, &rows},
	}
	return d.each(ctx, tables, func(t *schema.Table) error {
		t.Comment, t.EstimatedRows = comment, rows
		return nil
	})
}

// readKeys leaves out of the unique keys those that index a prefix, an expression or a hash, and so give no order.
func (d *description) readKeys(ctx context.Context) error {
	var column string
	var primary, ordered bool
	var place int
	unordered := map[*schema.Table][]int{}
	keyColumns := catalogQuery{
		columns: `COALESCE(column_name, ''), index_name = 'PRIMARY', seq_in_index,
			column_name IS NOT NULL AND sub_part IS NULL AND index_type = 'BTREE'`,
		view: "information_schema.statistics",
		tail: " AND non_unique = 0 ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index",
		into: []any{&column, &primary, &place, &ordered},
	}
	err := d.each(ctx, keyColumns, func(t *schema.Table) error {
		if primary {
			t.PrimaryKey = append(t.PrimaryKey, column)
		}
		if place == 1 {
			t.UniqueKeys = append(t.UniqueKeys, nil)
		}
		if last := len(t.UniqueKeys) - 1; ordered {
			t.UniqueKeys[last] = append(t.UniqueKeys[last], column)
		} else {
			unordered[t] = append(unordered[t], last)
		}
		return nil
	})
	for t, keys := range unordered {
		for _, i := range slices.Backward(slices.Compact(keys)) {
			t.UniqueKeys = slices.Delete(t.UniqueKeys, i, i+1)
		}
	}
	return err
}

const columnFields = `column_name, LOWER(data_type), column_type, is_nullable = 'YES', column_comment,
	LEAST(COALESCE(character_maximum_length, 0), 2147483647),
	COALESCE(numeric_precision, 0), COALESCE(numeric_scale, 0), COALESCE(collation_name, '')`

func (d *description) readColumns(ctx context.Context) error {
	type row struct {
		table                    *schema.Table
		name, comment, collation string
		native                   dialect.Native
		nullable                 bool
	}
	var r row
	var rows []row
	n := &r.native
	columns := catalogQuery{
		columns: columnFields,
		view:    "information_schema.columns",
		tail:    " ORDER BY ordinal_position",
		into: []any{
			&r.name, &n.Name, &n.Full, &r.nullable, &r.comment, &n.Length, &n.Precision, &n.Scale, &r.collation,
		},
	}
	err := d.each(ctx, columns, func(t *schema.Table) error {
		r.table = t
		rows = append(rows, r)
		return nil
	})
	if err != nil {
		return err
	}
	checks := jsonChecks{description: d}
	for _, r := range rows {
		mayBeJSON := d.isMariaDB && r.native.Name == "longtext" && r.collation == "utf8mb4_bin"
		if mayBeJSON && checks.cover(ctx, r.table, r.name) {
			r.native.Name, r.native.Full = "json", "json"
		}
		column, err := d.canonical(r.native)
		if err != nil {
			return err
		}
		column.Name = r.name
		column.Nullable = r.nullable
		column.Comment = r.comment
		column.Collation = r.collation
		r.table.Columns = append(r.table.Columns, column)
	}
	return checks.err
}

func (db *database) canonical(native dialect.Native) (schema.Column, error) {
	native.Unsigned = strings.HasSuffix(strings.TrimSuffix(native.Full, " zerofill"), " unsigned")
	if native.Name == "bit" {
		native.Length = native.Precision
	}
	column, err := db.dialect.Canonical(native)
	column.NoRanges = native.Name == "year" // the server takes a small number for a year of two digits
	return column, err
}

// jsonChecks finds MariaDB's JSON columns, which are longtext with a json_valid check.
type jsonChecks struct {
	*description
	clauses map[*schema.Table]string
	err     error
}

const checksView = `(SELECT constraint_schema AS table_schema, table_name, check_clause
	FROM information_schema.check_constraints) AS checks`

// cover reports whether a column has a json_valid check.
func (j *jsonChecks) cover(ctx context.Context, table *schema.Table, column string) bool {
	if j.clauses == nil {
		j.clauses = map[*schema.Table]string{}
		var clause string
		checks := catalogQuery{columns: "check_clause", view: checksView, into: []any{&clause}}
		j.err = j.each(ctx, checks, func(t *schema.Table) error {
			j.clauses[t] += "CHECK (" + clause + ")"
			return nil
		})
	}
	if _, seen := j.clauses[table]; !seen {
		// A user who may only SELECT sees no constraints, but may see the definition. A view has none.
		var name, definition string
		show := "SHOW CREATE TABLE " + qualified(table.Schema, table.Name)
		_ = j.conn.QueryRowContext(ctx, show).Scan(&name, &definition)
		j.clauses[table] = definition
	}
	return strings.Contains(j.clauses[table], "CHECK (json_valid("+quote(column)+"))")
}

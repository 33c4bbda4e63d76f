package source

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

const mainSchema = "main"

// The schema _typejig has the ledger of loads.
const relationsQuery = `
SELECT schema_name, name, kind FROM (
  SELECT database_name, schema_name, table_name AS name, 'table' AS kind FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, 'view' FROM duckdb_views() WHERE NOT internal)
WHERE database_name = ? AND schema_name <> '_typejig'
ORDER BY schema_name, name`

func (c *conn) Relations(ctx context.Context) ([]export.Relation, error) {
	rows, err := c.texts(ctx, dbfile.SQL{Text: relationsQuery, Args: []string{c.file.catalog}})
	var relations []export.Relation
	for _, row := range rows {
		relations = append(relations, export.Relation{
			Schema: row[0], Name: row[1], View: row[2] == "view", Unqualified: row[0] == mainSchema,
		})
	}
	return relations, err
}

type tableKey struct{ schema, name string }

// description gathers tables from the catalog, one query for each of its functions.
type description struct {
	*conn
	tables map[tableKey]*schema.Table
	// filter narrows a function to the file, and to the table if there is only one.
	filter dbfile.SQL
}

func (c *conn) Describe(ctx context.Context, relations []export.Relation) ([]schema.Table, error) {
	tables := make([]schema.Table, len(relations))
	d := description{conn: c, tables: map[tableKey]*schema.Table{}}
	for i, r := range relations {
		tables[i] = schema.Table{Kind: Kind, Schema: r.Schema, Name: r.Name}
		d.tables[tableKey{schema: r.Schema, name: r.Name}] = &tables[i]
	}
	d.filter = dbfile.SQL{Text: " WHERE database_name = ?", Args: []string{c.file.catalog}}
	if len(relations) == 1 {
		d.filter.Text += " AND table_name = ?"
		d.filter.Args = append(d.filter.Args, relations[0].Name)
	}
	for _, read := range []func(context.Context) error{d.readTables, d.readColumns, d.readKeys, d.readViews} {
		if err := read(ctx); err != nil {
			return nil, err
		}
	}
	for i, r := range relations {
		tables[i] = *d.tables[tableKey{schema: r.Schema, name: r.Name}] // a relation may be asked for twice
	}
	return tables, nil
}

// catalogQuery selects text from one of the catalog's functions. Its tail follows the filter.
type catalogQuery struct{ fields, from, tail string }

// each calls use with the fields of each row that is about one of the tables.
func (d description) each(ctx context.Context, q catalogQuery, use func(*schema.Table, []string) error) error {
	text := "SELECT schema_name, table_name, " + q.fields + " FROM " + q.from + d.filter.Text + q.tail
	rows, err := d.texts(ctx, dbfile.SQL{Text: text, Args: d.filter.Args})
	if err != nil {
		return err
	}
	for _, row := range rows {
		table := d.tables[tableKey{schema: row[0], name: row[1]}]
		if table == nil {
			continue
		}
		if err := use(table, row[2:]); err != nil {
			return fmt.Errorf("describe %q: %w", table.Name, err)
		}
	}
	return nil
}

func (d description) readTables(ctx context.Context) error {
	query := catalogQuery{fields: "comment, estimated_size::VARCHAR", from: "duckdb_tables()"}
	return d.each(ctx, query, func(table *schema.Table, fields []string) error {
		table.Comment = fields[0]
		table.EstimatedRows, _ = strconv.ParseInt(fields[1], 10, 64) // 0 is unknown
		return nil
	})
}

func (d description) readColumns(ctx context.Context) error {
	query := catalogQuery{
		fields: "column_name, data_type, is_nullable::VARCHAR, comment",
		from:   "duckdb_columns()",
		tail:   " AND table_oid IN (SELECT table_oid FROM duckdb_tables()) ORDER BY column_index",
	}
	return d.each(ctx, query, func(table *schema.Table, fields []string) error {
		column, err := d.file.newColumn(fields[0], fields[1])
		column.Nullable = fields[2] == "true"
		column.Comment = fields[3]
		table.Columns = append(table.Columns, column)
		return err
	})
}

func (d description) readKeys(ctx context.Context) error {
	query := catalogQuery{
		fields: "constraint_type, place::VARCHAR, column_name",
		from:   "duckdb_constraints(), unnest(constraint_column_names) WITH ORDINALITY AS part(column_name, place)",
		tail:   " AND constraint_type IN ('PRIMARY KEY', 'UNIQUE') ORDER BY constraint_type, constraint_index, place",
	}
	return d.each(ctx, query, func(table *schema.Table, fields []string) error {
		name := declaredName(table, fields[2])
		if fields[0] == "PRIMARY KEY" {
			table.PrimaryKey = append(table.PrimaryKey, name)
		}
		if startsKey := fields[1] == "1"; startsKey {
			table.UniqueKeys = append(table.UniqueKeys, nil)
		}
		last := len(table.UniqueKeys) - 1
		table.UniqueKeys[last] = append(table.UniqueKeys[last], name)
		return nil
	})
}

// declaredName returns the name of a column that a constraint may spell in another case.
func declaredName(table *schema.Table, name string) string {
	declared := name
	for _, c := range table.Columns {
		if c.Name == name {
			return name
		}
		if strings.EqualFold(c.Name, name) {
			declared = c.Name
		}
	}
	return declared
}

// readViews asks for each view's columns, since the catalog has those that it had when it was created.
func (d description) readViews(ctx context.Context) error {
	query := catalogQuery{fields: "comment", from: "(SELECT *, view_name AS table_name FROM duckdb_views())"}
	return d.each(ctx, query, func(view *schema.Table, fields []string) (err error) {
		view.Comment = fields[0]
		view.Columns, err = d.resultColumns(ctx, "SELECT * FROM "+d.TableName(*view))
		return err
	})
}

func (c *conn) DescribeQuery(ctx context.Context, query string) (schema.Table, error) {
	columns, err := c.resultColumns(ctx, query)
	return schema.Table{Kind: Kind, Columns: columns}, err
}

func (c *conn) resultColumns(ctx context.Context, query string) ([]schema.Column, error) {
	text := "SELECT column_name, column_type FROM (DESCRIBE " + export.Subquery(query) + ")"
	rows, err := c.texts(ctx, dbfile.SQL{Text: text})
	if err != nil {
		return nil, err
	}
	columns := make([]schema.Column, len(rows))
	for i, row := range rows {
		if columns[i], err = c.file.newColumn(row[0], row[1]); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

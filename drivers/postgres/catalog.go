package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

const relationsQuery = `
SELECT n.nspname::text, c.relname::text, c.relkind IN ('v', 'm'), c.relispartition, pg_catalog.pg_table_is_visible(c.oid), false
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  AND c.relname <> '_typejig_loads'
  AND pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.has_any_column_privilege(c.oid, 'SELECT')
ORDER BY n.nspname, c.relname`

func (db *database) Relations(ctx context.Context) (relations []export.Relation, err error) {
	err = db.inTransaction(ctx, func(tx pgx.Tx) error {
		relations, err = queryAll[export.Relation](ctx, tx, relationsQuery)
		return err
	})
	return relations, err
}

// wantedTables numbers the relations that were asked for from 0.
const wantedTables = `
WITH wanted AS (
  SELECT w.place - 1 AS place, c.oid, c.relkind
  FROM unnest($1::text[], $2::text[]) WITH ORDINALITY w(schema_name, table_name, place)
  JOIN pg_catalog.pg_namespace n ON n.nspname = w.schema_name::name
  JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relname = w.table_name::name)`

type tableRow struct {
	Place        int
	Comment      string
	PrimaryKey   []string
	Inherited    bool
	RowsFiltered bool
	UniqueKeys   [][]string
	Rows         int64
}

const tablesQuery = wantedTables + `
SELECT place, coalesce(pg_catalog.obj_description(w.oid, 'pg_class'), ''),
       ARRAY(SELECT a.attname::text
             FROM pg_catalog.pg_constraint k, unnest(k.conkey) WITH ORDINALITY u(attnum, place), pg_catalog.pg_attribute a
             WHERE k.conrelid = w.oid AND k.contype = 'p' AND a.attrelid = w.oid AND a.attnum = u.attnum ORDER BY u.place),
       relkind = 'r' AND EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = w.oid),
       pg_catalog.row_security_active(w.oid),
       (SELECT pg_catalog.json_agg(ARRAY(SELECT a.attname::text
                                         FROM unnest(i.indkey) WITH ORDINALITY u(attnum, place), pg_catalog.pg_attribute a
                                         WHERE a.attrelid = w.oid AND a.attnum = u.attnum AND u.place <= i.indnkeyatts ORDER BY u.place)
                                   ORDER BY NOT i.indisprimary, i.indnkeyatts, i.indexrelid)
        FROM pg_catalog.pg_index i WHERE i.indrelid = w.oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL),
       (SELECT coalesce(sum(CASE WHEN c.reltuples > 0 THEN c.reltuples ELSE pg_catalog.pg_stat_get_live_tuples(c.oid) END::float8), 0)::bigint
        FROM pg_catalog.pg_class c
        WHERE c.oid = ANY (CASE WHEN w.relkind = 'p' THEN ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(w.oid) WHERE isleaf) ELSE ARRAY[w.oid] END))
FROM wanted w`

type columnRow struct {
	Place    int
	Name     string
	OID      uint32
	Typmod   int32
	TypeName string
	Nullable bool
	Comment  string
}

const columnsQuery = wantedTables + `
SELECT place, a.attname::text, a.atttypid, a.atttypmod, pg_catalog.format_type(a.atttypid, a.atttypmod),
       NOT a.attnotnull, coalesce(pg_catalog.col_description(w.oid, a.attnum), '')
FROM wanted w JOIN pg_catalog.pg_attribute a ON a.attrelid = w.oid AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY place, a.attnum`

func (db *database) Describe(ctx context.Context, relations []export.Relation) ([]schema.Table, error) {
	tables := make([]schema.Table, len(relations))
	schemas, names := make([]string, len(relations)), make([]string, len(relations))
	for i, r := range relations {
		tables[i] = schema.Table{Kind: schema.PostgresSource, Schema: r.Schema, Name: r.Name}
		schemas[i], names[i] = r.Schema, r.Name
	}
	return tables, db.inTransaction(ctx, func(tx pgx.Tx) error {
		tableRows, err := queryAll[tableRow](ctx, tx, tablesQuery, schemas, names)
		if err != nil {
			return err
		}
		for _, row := range tableRows {
			row.fill(&tables[row.Place])
		}
		columnRows, err := queryAll[columnRow](ctx, tx, columnsQuery, schemas, names)
		if err != nil {
			return err
		}
		return db.addColumns(ctx, tx, tables, columnRows)
	})
}

func (row tableRow) fill(table *schema.Table) {
	table.Comment, table.PrimaryKey, table.UniqueKeys, table.EstimatedRows = row.Comment, row.PrimaryKey, row.UniqueKeys, row.Rows
	if row.Inherited {
		table.PrimaryKey, table.UniqueKeys = nil, nil
		table.Findings = append(table.Findings, schema.Finding{
			Severity: schema.Warning, Code: "inherited_rows",
			Message: "the rows include those of the tables that inherit from it, over which its key does not hold",
			Fix:     "for its own rows alone, use a query with FROM ONLY",
		})
	}
	if row.RowsFiltered {
		table.Findings = append(table.Findings, schema.Finding{
			Severity: schema.Warning, Code: "row_security",
			Message: "row-level security may hide rows from this user", Fix: "to export them all, use a role with BYPASSRLS",
		})
	}
}

func (db *database) addColumns(ctx context.Context, tx pgx.Tx, tables []schema.Table, rows []columnRow) error {
	catalog, err := db.typeCatalog(ctx, tx)
	if err != nil {
		return err
	}
	for _, row := range rows {
		column, err := catalog.column(db.dialect, typeRef{row.OID, row.Typmod, row.TypeName})
		if err != nil {
			return err
		}
		column.Name, column.Nullable, column.Comment = row.Name, row.Nullable, row.Comment
		tables[row.Place].Columns = append(tables[row.Place].Columns, column)
	}
	return nil
}

// A result column that comes straight from a table gets that column's domain and comment.
const resultColumnsQuery = `
SELECT 0, r.name, coalesce(a.atttypid, r.type), coalesce(a.atttypmod, r.typmod),
       pg_catalog.format_type(coalesce(a.atttypid, r.type), coalesce(a.atttypmod, r.typmod)),
       true, coalesce(pg_catalog.col_description(r.relation, r.attnum), '')
FROM unnest($1::text[], $2::oid[], $3::int[], $4::oid[], $5::int[]) WITH ORDINALITY r(name, type, typmod, relation, attnum, place)
LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = r.relation AND a.attnum = r.attnum
ORDER BY r.place`

func (db *database) DescribeQuery(ctx context.Context, query string) (schema.Table, error) {
	tables := []schema.Table{{Kind: schema.PostgresSource}}
	err := db.inTransaction(ctx, func(tx pgx.Tx) error {
		described, err := tx.Conn().PgConn().Prepare(ctx, "", "SELECT * FROM "+export.Subquery(query)+" AS q", nil)
		if err != nil {
			return fmt.Errorf("the query must be one SELECT that the server accepts: %w", err)
		}
		var names []string
		var types, relations []uint32
		var typmods, attnums []int32
		for _, f := range described.Fields {
			names, types, typmods = append(names, f.Name), append(types, f.DataTypeOID), append(typmods, f.TypeModifier)
			relations, attnums = append(relations, f.TableOID), append(attnums, int32(f.TableAttributeNumber))
		}
		if err := export.CheckQueryNames(names); err != nil {
			return err
		}
		rows, err := queryAll[columnRow](ctx, tx, resultColumnsQuery, names, types, typmods, relations, attnums)
		if err != nil {
			return err
		}
		return db.addColumns(ctx, tx, tables, rows)
	})
	return tables[0], err
}

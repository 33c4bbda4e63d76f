package postgres

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// An inheriting table has a Parent only if it adds no column to it. TimescaleDB keeps the chunks of its
// hypertables, compressed or not, and its own catalog in schemas of one prefix.
const relationsQuery = `
SELECT n.nspname::text, c.relname::text, c.relkind IN ('v', 'm'), c.relispartition OR n.nspname ~ '^_timescaledb_',
       pg_catalog.pg_table_is_visible(c.oid), false, c.relkind = 'm',
       coalesce(parent.schema, ''), coalesce(parent.name, '')
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN LATERAL (
  SELECT pn.nspname::text AS schema, p.relname::text AS name
  FROM pg_catalog.pg_inherits i
  JOIN pg_catalog.pg_class p ON p.oid = i.inhparent
  JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
  WHERE i.inhrelid = c.oid AND NOT c.relispartition AND NOT EXISTS (
    SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
    EXCEPT SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = p.oid)
  ORDER BY i.inhseqno LIMIT 1) parent ON true
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  AND c.relname <> '_typejig_loads'
  AND $1 = (pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.has_any_column_privilege(c.oid, 'SELECT'))
ORDER BY n.nspname, c.relname`

func (db *database) Relations(ctx context.Context) ([]export.Relation, error) {
	return db.relations(ctx, true)
}

func (db *database) Unreadable(ctx context.Context) ([]export.Relation, error) {
	return db.relations(ctx, false)
}

func (db *database) relations(ctx context.Context, readable bool) (relations []export.Relation, err error) {
	err = db.inTransaction(ctx, func(tx pgx.Tx) error {
		relations, err = queryAll[export.Relation](ctx, tx, relationsQuery, readable)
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
             FROM pg_catalog.pg_constraint k, unnest(k.conkey) WITH ORDINALITY u(attnum, place),
                  pg_catalog.pg_attribute a
             WHERE k.conrelid = w.oid AND k.contype = 'p' AND a.attrelid = w.oid AND a.attnum = u.attnum
             ORDER BY u.place),
       relkind = 'r' AND EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = w.oid),
       pg_catalog.row_security_active(w.oid),
       (SELECT pg_catalog.json_agg(
                 ARRAY(SELECT a.attname::text
                       FROM unnest(i.indkey) WITH ORDINALITY u(attnum, place), pg_catalog.pg_attribute a
                       WHERE a.attrelid = w.oid AND a.attnum = u.attnum AND u.place <= i.indnkeyatts
                       ORDER BY u.place)
                 ORDER BY NOT i.indisprimary, i.indnkeyatts, i.indexrelid)
        FROM pg_catalog.pg_index i
        WHERE i.indrelid = w.oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL),
       (SELECT coalesce(sum(CASE WHEN c.reltuples > 0 THEN c.reltuples
                                 ELSE pg_catalog.pg_stat_get_live_tuples(c.oid) END::float8), 0)::bigint
        FROM pg_catalog.pg_class c
        WHERE c.oid = ANY (CASE WHEN w.relkind = 'p'
                                THEN ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(w.oid) WHERE isleaf)
                                ELSE ARRAY[w.oid] END))
FROM wanted w`

type columnRow struct {
	Place     int
	Name      string
	OID       uint32
	Typmod    int32
	TypeName  string
	Nullable  bool
	Comment   string
	Collation string
}

// Since version 18, a NOT NULL that was added as NOT VALID sets attnotnull while NULLs remain.
const columnsQuery = wantedTables + `
SELECT place, a.attname::text, a.atttypid, a.atttypmod, pg_catalog.format_type(a.atttypid, a.atttypmod),
       NOT a.attnotnull OR EXISTS (
         SELECT FROM pg_catalog.pg_constraint k
         WHERE k.conrelid = w.oid AND k.contype = 'n' AND NOT k.convalidated AND a.attnum = ANY (k.conkey)),
       coalesce(pg_catalog.col_description(w.oid, a.attnum), ''), a.attcollation::regcollation::text
FROM wanted w JOIN pg_catalog.pg_attribute a ON a.attrelid = w.oid AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY place, a.attnum`

func (db *database) Describe(ctx context.Context, relations []export.Relation) (tables []schema.Table, err error) {
	err = db.inTransaction(ctx, func(tx pgx.Tx) error {
		if tables, err = db.describe(ctx, tx, relations); err != nil {
			return err
		}
		return warnOfFilteredViews(ctx, tx, relations, tables)
	})
	if err == nil {
		db.addConstraints(ctx, relations, tables)
	}
	return tables, err
}

// addConstraints fails no export: a server that only speaks PostgreSQL's protocol may lack a part of its catalog.
func (db *database) addConstraints(ctx context.Context, relations []export.Relation, tables []schema.Table) {
	var all []schema.Constraints
	err := db.inTransaction(ctx, func(tx pgx.Tx) (err error) {
		all, err = readConstraints(ctx, tx, relations)
		return err
	})
	for i := range tables {
		if err == nil {
			tables[i].Constraints = &all[i]
		} else {
			tables[i].Constraints = schema.UnreadConstraints(err)
		}
	}
}

func (db *database) describe(ctx context.Context, tx pgx.Tx, relations []export.Relation) ([]schema.Table, error) {
	tables := make([]schema.Table, len(relations))
	schemas, names := make([]string, len(relations)), make([]string, len(relations))
	for i, r := range relations {
		tables[i] = schema.Table{Kind: schema.PostgresSource, Schema: r.Schema, Name: r.Name}
		schemas[i], names[i] = r.Schema, r.Name
	}
	tableRows, err := queryAll[tableRow](ctx, tx, tablesQuery, schemas, names)
	if err != nil {
		return nil, err
	}
	for _, row := range tableRows {
		row.Comment = db.readableComment(row.Comment)
		row.fill(&tables[row.Place])
	}
	columnRows, err := queryAll[columnRow](ctx, tx, columnsQuery, schemas, names)
	if err != nil {
		return nil, err
	}
	return tables, db.addColumns(ctx, tx, tables, columnRows)
}

// describeScan returns the scan's table or query as the transaction sees it.
func (db *database) describeScan(ctx context.Context, tx pgx.Tx, scan export.Scan) (schema.Table, error) {
	if scan.Query != "" {
		return db.describeQuery(ctx, tx, scan.Query)
	}
	tables, err := db.describe(ctx, tx, []export.Relation{{Schema: scan.Table.Schema, Name: scan.Table.Name}})
	if err != nil {
		return schema.Table{}, err
	}
	return tables[0], nil
}

func (row tableRow) fill(table *schema.Table) {
	table.Comment = row.Comment
	table.PrimaryKey = row.PrimaryKey
	table.UniqueKeys = row.UniqueKeys
	table.EstimatedRows = row.Rows
	if row.Inherited {
		table.PrimaryKey, table.UniqueKeys = nil, nil
		table.Findings = append(table.Findings, schema.Finding{
			Severity: schema.Warning, Code: "inherited_rows",
			Message: "the rows include those of the tables that inherit from it, over which its key does not hold",
			Fix:     "for its own rows alone, use a query with FROM ONLY",
		})
	}
	if row.RowsFiltered {
		table.Findings = append(table.Findings, rowSecurity)
	}
}

func (db *database) addColumns(ctx context.Context, tx pgx.Tx, tables []schema.Table, rows []columnRow) error {
	catalog, err := db.typeCatalog(ctx, tx)
	if err != nil {
		return err
	}
	for _, row := range rows {
		column, err := catalog.column(db.dialect, typeRef{oid: row.OID, typmod: row.Typmod, name: row.TypeName})
		if err != nil {
			return err
		}
		if !utf8.ValidString(row.Name) {
			return fmt.Errorf("the column name %q is not UTF-8: rename it, or give it another in a view", row.Name)
		}
		column.Name = row.Name
		column.Nullable = row.Nullable
		column.Collation = row.Collation
		column.Comment = db.readableComment(row.Comment)
		tables[row.Place].Columns = append(tables[row.Place].Columns, column)
	}
	return nil
}

package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// A result column that comes straight from a table gets that column's domain and comment.
const resultColumnsQuery = `
SELECT 0, r.name, coalesce(a.atttypid, r.type), coalesce(a.atttypmod, r.typmod),
       pg_catalog.format_type(coalesce(a.atttypid, r.type), coalesce(a.atttypmod, r.typmod)),
       true, coalesce(pg_catalog.col_description(r.relation, r.attnum), ''), ''
FROM unnest($1::text[], $2::oid[], $3::int[], $4::oid[], $5::int[])
     WITH ORDINALITY r(name, type, typmod, relation, attnum, place)
LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = r.relation AND a.attnum = r.attnum
ORDER BY r.place`

func (db *database) DescribeQuery(ctx context.Context, query string) (table schema.Table, err error) {
	scan := export.Scan{Query: query}
	err = db.inTransaction(ctx, func(tx pgx.Tx) error {
		if table, err = db.describeQuery(ctx, tx, query); err != nil {
			return err
		}
		if err := db.learnLocks(ctx, tx, scan); err != nil {
			return err
		}
		return warnIfFiltered(ctx, tx, scan, &table)
	})
	return table, err
}

func (db *database) describeQuery(ctx context.Context, tx pgx.Tx, query string) (schema.Table, error) {
	tables := []schema.Table{{Kind: schema.PostgresSource}}
	described, err := tx.Conn().PgConn().Prepare(ctx, "", "SELECT * FROM "+fromItem(export.Scan{Query: query}), nil)
	if err != nil {
		return tables[0], fmt.Errorf("the query must be one SELECT that the server accepts: %w", err)
	}
	var names []string
	var types, relations []uint32
	var typmods, attnums []int32
	for _, f := range described.Fields {
		names = append(names, f.Name)
		types = append(types, f.DataTypeOID)
		typmods = append(typmods, f.TypeModifier)
		relations = append(relations, f.TableOID)
		attnums = append(attnums, int32(f.TableAttributeNumber))
	}
	if err := export.CheckQueryNames(names); err != nil {
		return tables[0], err
	}
	rows, err := queryAll[columnRow](ctx, tx, resultColumnsQuery, names, types, typmods, relations, attnums)
	if err == nil {
		err = db.addColumns(ctx, tx, tables, rows)
	}
	return tables[0], err
}

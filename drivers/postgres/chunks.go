package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// listKey fills a format with each of the key's quoted names.
func listKey(key []schema.Column, format string) string {
	items := make([]string, len(key))
	for i, c := range key {
		items[i] = fmt.Sprintf(format, quote(c.Name))
	}
	return strings.Join(items, ", ")
}

// compareKey writes literals, because COPY takes no parameters. The server gives each its column's type.
func compareKey(key []schema.Column, operator string, bound export.Key) string {
	if bound == nil {
		return ""
	}
	values := make([]string, len(bound))
	for i, value := range bound {
		values[i] = literal(value)
	}
	return fmt.Sprintf("(%s) %s (%s)", listKey(key, "%s"), operator, strings.Join(values, ", "))
}

func (db *database) SeekKey(ctx context.Context, scan export.Scan, seek export.Seek) (key export.Key, err error) {
	order := "%s"
	if seek.Last {
		order += " DESC"
	}
	query := fmt.Sprintf("SELECT ARRAY[%s] FROM (SELECT %s FROM %s%s ORDER BY %s OFFSET %d LIMIT 1) AS q",
		listKey(scan.Key, "pg_catalog.format('%%s', %s)"), listKey(scan.Key, "%s"), quote(scan.Table.Schema, scan.Table.Name),
		export.WhereClause(compareKey(scan.Key, ">", seek.After)), listKey(scan.Key, order), seek.Skip)
	err = db.inTransaction(ctx, func(tx pgx.Tx) error { return tx.QueryRow(ctx, query).Scan((*[]string)(&key)) })
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return key, err
}

func (db *database) Count(ctx context.Context, scan export.Scan) (rows int64, err error) {
	err = db.inTransaction(ctx, func(tx pgx.Tx) error {
		rows, err = count(ctx, tx, scan)
		return err
	})
	return rows, err
}

func count(ctx context.Context, tx pgx.Tx, scan export.Scan) (rows int64, err error) {
	scan.Slice = export.Slice{}
	err = tx.QueryRow(ctx, selectSQL(scan, []string{"pg_catalog.count(*)"})).Scan(&rows)
	return rows, err
}

// minSliceBlocks keeps a small table in one part.
const minSliceBlocks = 128

// A view has no blocks. A partitioned table's slices are the same blocks of each partition.
const blocksQuery = `
SELECT pg_catalog.pg_export_snapshot(), coalesce(max(pg_catalog.pg_relation_size(oid)) / current_setting('block_size')::int, 0)
FROM pg_catalog.pg_class
WHERE oid = $1::regclass OR oid IN (SELECT relid FROM pg_catalog.pg_partition_tree($1::regclass))`

// Split cuts a table by its blocks, which needs no key, and reads each block once.
func (db *database) Split(ctx context.Context, scan export.Scan, most int, read func([]export.Slice) error) error {
	if scan.Query != "" {
		return read([]export.Slice{{}})
	}
	return db.inTransaction(ctx, func(tx pgx.Tx) error {
		table := quote(scan.Table.Schema, scan.Table.Name)
		// The lock that this takes keeps the table from being rewritten between the slices.
		if _, err := tx.Exec(ctx, "SELECT FROM "+table+" LIMIT 0"); err != nil {
			return err
		}
		var snapshot string
		var blocks int
		if err := tx.QueryRow(ctx, blocksQuery, table).Scan(&snapshot, &blocks); err != nil {
			return err
		}
		slices := make([]export.Slice, max(1, min(most, blocks/minSliceBlocks)))
		for i := range slices {
			var bounds []string
			if i > 0 {
				bounds = append(bounds, fmt.Sprintf("ctid >= '(%d,0)'", blocks*i/len(slices)))
			}
			if i < len(slices)-1 {
				bounds = append(bounds, fmt.Sprintf("ctid < '(%d,0)'", blocks*(i+1)/len(slices)))
			}
			slices[i] = export.Slice{Snapshot: snapshot, Condition: strings.Join(bounds, " AND ")}
		}
		return read(slices)
	})
}

package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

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
		listKey(scan.Key, "pg_catalog.format('%%s', %s)"), listKey(scan.Key, "%s"), fromItem(scan),
		export.WhereClause(compareKey(scan.Key, ">", seek.After)), listKey(scan.Key, order), seek.Skip)
	err = db.inScan(ctx, scan, func(tx pgx.Tx) error {
		if err := tx.QueryRow(ctx, query).Scan((*[]string)(&key)); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(strings.Join(key, " ")) {
		return nil, fmt.Errorf("the key %q is not UTF-8, so no checkpoint could keep it: "+
			"use mode: full, or another key", key)
	}
	return key, nil
}

func (db *database) Count(ctx context.Context, scan export.Scan) (rows int64, err error) {
	err = db.inScan(ctx, scan, func(tx pgx.Tx) error {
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

package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

var (
	// ordinal types sort by a number that is not their text.
	ordinal     = regexp.MustCompile(`^(enum|set|bit|year)`)
	plainNumber = regexp.MustCompile(`^-?[0-9.]+(e[-+]?[0-9]+)?$`)
)

// keyText selects a key's column as text that keyLiteral reads exactly.
func keyText(c schema.Column) string {
	switch name := quote(c.Name); {
	case ordinal.MatchString(c.Native):
		return "CAST(" + name + " + 0 AS UNSIGNED)"
	case c.Type.Kind.IsFloat():
		return name + " + 0e0" // a float's own text has six digits
	case c.Type.Kind == schema.Binary:
		return "HEX(" + name + ")"
	default:
		return name
	}
}

// keyLiteral leaves numbers unquoted, because the server would compare quoted ones as doubles.
func keyLiteral(c schema.Column, text string) string {
	switch {
	case c.Type.Kind.IsFloat() && plainNumber.MatchString(text) && !strings.Contains(text, "e"):
		return text + "e0"
	case (c.Type.Kind.IsNumber() || ordinal.MatchString(c.Native)) && plainNumber.MatchString(text):
		return text
	case c.Type.Kind == schema.Binary:
		return "x" + string(appendQuoted(nil, []byte(text)))
	}
	return string(appendQuoted(nil, []byte(text)))
}

// compareKey spells (a, b) > (x, y) out, because the optimizer uses no index for a row comparison.
// The last column is compared with the operator finally, and those before it with strictly.
func compareKey(key []schema.Column, strictly, finally string, bound export.Key) string {
	if len(bound) == 0 {
		return ""
	}
	name, value := quote(key[0].Name), keyLiteral(key[0], bound[0])
	if len(key) == 1 {
		return name + " " + finally + " " + value
	}
	rest := compareKey(key[1:], strictly, finally, bound[1:])
	return fmt.Sprintf("%s %s %s OR (%[1]s = %[3]s AND (%[4]s))", name, strictly, value, rest)
}

func (db *database) SeekKey(ctx context.Context, scan export.Scan, seek export.Seek) (export.Key, error) {
	key := make(export.Key, len(scan.Key))
	texts, order, targets := make([]string, len(key)), make([]string, len(key)), make([]any, len(key))
	for i, c := range scan.Key {
		texts[i] = keyText(c)
		order[i] = quote(c.Name)
		targets[i] = &key[i]
		if seek.Last {
			order[i] += " DESC"
		}
	}
	from := fromSQL(export.Scan{Table: scan.Table, Key: scan.Key, Range: export.Range{After: seek.After}})
	statement := fmt.Sprintf("SELECT %s%s ORDER BY %s LIMIT 1 OFFSET %d",
		strings.Join(texts, ", "), from, strings.Join(order, ", "), seek.Skip)
	readKey := func(conn *sql.Conn) error { return conn.QueryRowContext(ctx, statement).Scan(targets...) }
	switch err := db.inScan(ctx, scan, readKey); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return key, nil
}

func (db *database) Count(ctx context.Context, scan export.Scan) (rows int64, err error) {
	err = db.inScan(ctx, scan, func(conn *sql.Conn) error {
		rows, err = count(ctx, conn, scan)
		return err
	})
	return rows, err
}

func count(ctx context.Context, conn *sql.Conn, scan export.Scan) (rows int64, err error) {
	err = conn.QueryRowContext(ctx, "SELECT COUNT(*)"+fromSQL(scan)).Scan(&rows)
	return rows, err
}

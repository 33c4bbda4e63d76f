package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/export"
)

func (db *database) Read(ctx context.Context, scan export.Scan, out *export.Rows) error {
	return db.inScan(ctx, scan, func(conn *sql.Conn) error { return read(ctx, conn, scan, out) })
}

func read(ctx context.Context, conn *sql.Conn, scan export.Scan, out *export.Rows) (err error) {
	if scan.Count != nil {
		if *scan.Count, err = count(ctx, conn, scan); err != nil {
			return err
		}
	}
	return query(ctx, conn, selectSQL(scan), func(rows resultRows) error {
		places, decoders := make([]int, len(scan.Columns)), make([]decoder, len(scan.Columns))
		names := rows.Columns()
		for i, c := range scan.Columns {
			places[i] = i
			if scan.Query != "" {
				places[i] = slices.Index(names, c.Column.Name)
			}
			if places[i] < 0 {
				return fmt.Errorf("the query no longer gives the column %q: name it with AS", c.Column.Name)
			}
			resultType := rows.ColumnTypeDatabaseTypeName(places[i])
			if resultType == "BIT" {
				return fmt.Errorf("the server described %q as %s, but sends it as BIT: select it with + 0",
					c.Column.Name, c.Column.Native)
			}
			decoders[i] = newDecoder(resultType, c.Column.Type)
		}
		return decodeRows(rows, make([]driver.Value, len(names)), places, decoders, out)
	})
}

func decodeRows(rows driver.Rows, values []driver.Value, places []int, decoders []decoder, out *export.Rows) error {
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		size := 0
		for i, decode := range decoders {
			if value := values[places[i]]; value == nil {
				out.Columns[i].AppendNull()
			} else {
				size += decode(value, out.Columns[i])
			}
		}
		if err := out.End(size); err != nil {
			return err
		}
	}
}

func selectSQL(scan export.Scan) string {
	isBit := func(c export.ScanColumn) bool { return mayBeBit(scan, c.Column.Native) }
	if scan.Query != "" && scan.Where == "" && !slices.ContainsFunc(scan.Columns, isBit) {
		return export.Statement(scan.Query) // inside another query, its ORDER BY would be ignored
	}
	names := make([]string, len(scan.Columns))
	for i, c := range scan.Columns {
		names[i] = quote(c.Column.Name)
		if isBit(c) {
			names[i] = fmt.Sprintf("CAST(%s + 0 AS UNSIGNED) AS %[1]s", names[i])
		}
	}
	return "SELECT " + strings.Join(names, ", ") + fromSQL(scan)
}

// mayBeBit finds what must be read as a number: the server sends some BIT values as bytes and some
// as digits, and does not say which. The catalog calls a view's computed BIT an unsigned integer.
func mayBeBit(scan export.Scan, native string) bool {
	mayBeView := scan.Query == "" && len(scan.Table.UniqueKeys) == 0
	isUnsignedInteger := strings.Contains(native, "int") && strings.HasSuffix(native, " unsigned")
	return strings.HasPrefix(native, "bit(") || (mayBeView && isUnsignedInteger)
}

func fromSQL(scan export.Scan) string {
	from := qualified(scan.Table.Schema, scan.Table.Name)
	if scan.Query != "" {
		from = export.Subquery(scan.Query) + " AS q"
	}
	after := compareKey(scan.Key, ">", ">", scan.Range.After)
	through := compareKey(scan.Key, "<", "<=", scan.Range.Through)
	return " FROM " + from + export.WhereClause(scan.Where, after, through)
}

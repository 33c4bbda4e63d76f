package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// bytesPerCharacter is the most that utf8mb4, the results' character set, needs.
const bytesPerCharacter = 4

func (db *database) DescribeQuery(ctx context.Context, query string) (table schema.Table, err error) {
	err = db.inTransaction(ctx, func(conn *sql.Conn) error {
		table, err = db.describeQuery(ctx, conn, query)
		return err
	})
	return table, err
}

// describeQuery has the server plan a query with LIMIT 0. The inner limit matters: the optimizer runs
// a derived table that has at most one row, such as an aggregate, whatever the limit outside it.
func (db *database) describeQuery(ctx context.Context, conn *sql.Conn, text string) (schema.Table, error) {
	table := schema.Table{Kind: schema.MySQLSource}
	addColumns := func(rows resultRows) error {
		for i, name := range rows.Columns() {
			column, err := db.canonical(resultType(rows, i))
			if err != nil {
				return err
			}
			column.Name, column.Nullable = name, true
			table.Columns = append(table.Columns, column)
		}
		return nil
	}
	err := query(ctx, conn, "SELECT * FROM ("+export.Subquery(text)+" LIMIT 0) AS q LIMIT 0", addColumns)
	if code := codeOf(err); code == syntaxError || code == notSupported { // not every query may stand in parentheses
		err = query(ctx, conn, "SELECT * FROM "+export.Subquery(text)+" AS q LIMIT 0", addColumns)
	}
	if err != nil {
		return table, fmt.Errorf("the query must be one SELECT that the server accepts, "+
			"with a distinct name for each column: %w", err)
	}
	return table, nil
}

// resultType describes a result column as information_schema would.
func resultType(rows resultRows, i int) dialect.Native {
	name, unsigned := strings.CutPrefix(strings.ToLower(rows.ColumnTypeDatabaseTypeName(i)), "unsigned ")
	native, width := dialect.Native{Name: name, Full: name}, resultWidth(rows, i)
	switch name {
	case "decimal":
		precision, scale, _ := rows.ColumnTypePrecisionScale(i)
		native.Precision, native.Scale = int(precision), int(scale)
		native.Full = fmt.Sprintf("decimal(%d,%d)", precision, scale)
	case "enum", "set":
		native.Length = width / bytesPerCharacter
	case "char", "varchar":
		native.Length = width / bytesPerCharacter
		native.Full = fmt.Sprintf("%s(%d)", name, native.Length)
	case "binary", "varbinary", "bit":
		native.Length, native.Precision = width, width
		native.Full = fmt.Sprintf("%s(%d)", name, width)
	case "tinyint":
		if width == 1 {
			native.Full = "tinyint(1)"
		}
	}
	if unsigned {
		native.Full += " unsigned"
	}
	return native
}

// resultWidth returns the width that the server sent for a column. The driver
// keeps it but has no method for it; if its fields change, lengths become
// absent, and a test says so.
func resultWidth(rows driver.Rows, i int) int {
	value := reflect.Indirect(reflect.ValueOf(rows))
	for _, field := range []string{"rs", "columns", "length"} {
		if value.Kind() == reflect.Slice {
			value = value.Index(i)
		}
		if value.Kind() != reflect.Struct {
			return 0
		}
		value = value.FieldByName(field)
	}
	if !value.CanUint() || value.Uint() >= 1<<31 {
		return 0
	}
	return int(value.Uint())
}

type resultRows interface {
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypePrecisionScale
}

// query runs a prepared statement, which alone uses the binary protocol, and
// hands use the driver's own rows, which spares database/sql's work on each value.
func query(ctx context.Context, conn *sql.Conn, statement string, use func(resultRows) error) error {
	return conn.Raw(func(raw any) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		prepared, err := raw.(driver.ConnPrepareContext).PrepareContext(ctx, statement)
		if err != nil {
			return err
		}
		defer prepared.Close()
		rows, err := prepared.(driver.StmtQueryContext).QueryContext(ctx, nil)
		if err != nil {
			return err
		}
		if err := use(rows.(resultRows)); err != nil {
			// Closing the rows would read them all first.
			_ = raw.(driver.Conn).Close()
			return err
		}
		return rows.Close()
	})
}

package source

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// TableName includes the file's own name, since a schema may have that name too.
func (c *conn) TableName(table schema.Table) string {
	return dbfile.Quote(c.file.catalog) + "." + dbfile.Quote(table.Schema) + "." + dbfile.Quote(table.Name)
}

func cast(expression, sqlType string) string { return "CAST(" + expression + " AS " + sqlType + ")" }

func (c *conn) Read(ctx context.Context, scan export.Scan, from dbfile.SQL, rows *export.Rows) error {
	columns := scan.Columns
	expressions := make([]string, len(columns))
	decoders := make([]decoder, len(columns))
	for i, column := range columns {
		decoders[i] = columnDecoder(column)
		expressions[i] = cast(dbfile.Expression(column), decoders[i].sqlType)
	}
	appenders := make([]appender, len(columns))
	return c.eachChunk(ctx, from.Select(expressions...), func(chunk capi.DataChunk) error {
		for i, d := range decoders {
			appenders[i] = d.appender(columnOf(chunk, capi.IdxT(i)))
		}
		for row := range int(capi.DataChunkGetSize(chunk)) {
			size := 0
			for i, appendValue := range appenders {
				size += appendValue(row, rows.Columns[i])
			}
			if err := rows.End(size); err != nil {
				return err
			}
		}
		return nil
	})
}

func columnDecoder(c export.ScanColumn) decoder {
	t := parseType(c.Column.Native)
	switch {
	case c.Form == schema.TypedForm:
		return newDecoder(t, c.Column.Type)
	case c.Form == schema.BinaryForm:
		return variable("BLOB", dbfile.TextDecoder(dbfile.WantedType(c)))
	case t.shape == scalarShape:
		return variable("VARCHAR", dbfile.TextDecoder(dbfile.WantedType(c)))
	}
	return jsonDecoder(newDecoder(t, c.Column.Type), c.Column.Type)
}

func (c *conn) Count(ctx context.Context, from dbfile.SQL) (int64, error) {
	rows, err := c.texts(ctx, from.Select(cast("count(*)", "VARCHAR")))
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(rows[0][0], 10, 64)
}

func (c *conn) ReadKey(ctx context.Context, key []schema.Column, from dbfile.SQL) (export.Key, error) {
	expressions := dbfile.KeyNames(key)
	for i, name := range expressions {
		expressions[i] = cast(name, "VARCHAR")
	}
	rows, err := c.texts(ctx, from.Select(expressions...))
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

// CompareKey spells (a, b) > (x, y) out, so that each column keeps its collation, and row groups are skipped by a.
func (c *conn) CompareKey(key []schema.Column, side dbfile.Side, bound export.Key) dbfile.SQL {
	name, value := dbfile.Quote(key[0].Name), cast("?", key[0].Native)
	if len(key) == 1 {
		return dbfile.SQL{Text: fmt.Sprintf("%s %s %s", name, side, value), Args: bound}
	}
	strictly := strings.TrimSuffix(string(side), "=")
	rest := c.CompareKey(key[1:], side, bound[1:])
	return dbfile.SQL{
		Text: fmt.Sprintf("%[1]s %[2]s= %[3]s AND (%[1]s %[2]s %[3]s OR (%[4]s))", name, strictly, value, rest.Text),
		Args: append([]string{bound[0], bound[0]}, rest.Args...),
	}
}

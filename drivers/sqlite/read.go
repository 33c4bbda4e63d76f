package sqlite

import (
	"context"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
)

func (c conn) Read(ctx context.Context, columns []export.ScanColumn, from dbfile.SQL, rows *export.Rows) error {
	expressions := make([]string, len(columns))
	decoders := make([]*decoder, len(columns))
	for i, column := range columns {
		expressions[i] = dbfile.Expression(column)
		decoders[i] = newDecoder(column)
	}
	return c.eachRow(ctx, from.Select(expressions...), func(row statement) error {
		size := 0
		for i, d := range decoders {
			size += d.decode(row, i, rows.Columns[i])
		}
		return rows.End(size)
	})
}

func (c conn) Count(ctx context.Context, from dbfile.SQL) (count int64, err error) {
	err = c.eachRow(ctx, from.Select("count(*)"), func(row statement) error {
		count = row.integer(0)
		return nil
	})
	return count, err
}

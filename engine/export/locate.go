package export

import (
	"context"
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/schema"
)

var errLocated = errors.New("the row is found")

// Locate reads a table's files again to name the row at an index, from 0, as in "orders.csv line 17".
// It makes a Locator of a Reader that calls Rows.From.
func Locate(ctx context.Context, reader Reader, table schema.Table, row int64) string {
	name := fmt.Sprintf("row %d", row+1) // which serves if the read fails
	if len(table.Columns) == 0 {
		return name
	}
	first := table.Columns[0]
	scan := Scan{Table: table, Columns: []ScanColumn{{Column: first, Form: first.Form}}}
	read := func(ctx context.Context, rows *Rows) error { return reader.Read(ctx, scan, rows) }
	_ = pour(ctx, scan, read, sink{consume: func(b *batch) error {
		if row >= int64(b.len()) {
			row -= int64(b.len())
			return nil
		}
		if p, isKnown := b.placeOf(int(row)); isKnown {
			name = p.String()
		}
		return errLocated
	}})
	return name
}

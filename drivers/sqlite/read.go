package sqlite

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

func (c conn) Read(ctx context.Context, scan export.Scan, from dbfile.SQL, rows *export.Rows) error {
	sql, places, err := c.selectSQL(ctx, scan, from)
	if err != nil {
		return err
	}
	decoders := make([]*decoder, len(scan.Columns))
	for i, column := range scan.Columns {
		decoders[i] = newDecoder(column)
	}
	return c.eachRow(ctx, sql, func(row statement) error {
		size := 0
		for i, d := range decoders {
			size += d.decode(row, places[i], rows.Columns[i])
		}
		return rows.End(size)
	})
}

var compoundOperator = regexp.MustCompile(`(?i)\b(union|except|intersect)\b`)

// selectSQL returns the statement of a read, and the place of each of the scan's columns in its result.
// A query is run as it stands if it can be: as a subquery, a compound one converts its values to the affinity of
// its first SELECT, which makes 7 of '007'.
func (c conn) selectSQL(ctx context.Context, scan export.Scan, from dbfile.SQL) (dbfile.SQL, []int, error) {
	expressions := make([]string, len(scan.Columns))
	places := make([]int, len(scan.Columns))
	needsOuterSelect := scan.Query == "" || scan.Where != ""
	for i, column := range scan.Columns {
		expressions[i] = dbfile.Expression(column)
		places[i] = i
		needsOuterSelect = needsOuterSelect || expressions[i] != dbfile.Quote(column.Column.Name)
	}
	if needsOuterSelect && compoundOperator.MatchString(scan.Query) {
		return from, nil, errors.New("SQLite would change the values of a compound query in order to filter it: " +
			"put the condition into the query, and leave out where")
	}
	if needsOuterSelect {
		return from.Select(expressions...), places, nil
	}
	result, err := c.DescribeQuery(ctx, scan.Query)
	for i, column := range scan.Columns {
		// The scan has been checked against these very names.
		places[i] = slices.IndexFunc(result.Columns, func(c schema.Column) bool { return c.Name == column.Column.Name })
	}
	return dbfile.SQL{Text: export.Statement(scan.Query)}, places, err
}

func (c conn) Count(ctx context.Context, from dbfile.SQL) (count int64, err error) {
	err = c.eachRow(ctx, from.Select("count(*)"), func(row statement) error {
		count = row.integer(0)
		return nil
	})
	return count, err
}

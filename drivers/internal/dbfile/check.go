package dbfile

import (
	"context"
	"fmt"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// checkScan fails if the scan's table has changed, or if its filter is not one condition.
func checkScan(ctx context.Context, conn Conn, scan export.Scan) error {
	if err := checkUnchanged(ctx, conn, scan); err != nil || scan.Where == "" {
		return err
	}
	prefix := "SELECT 1 FROM " + fromItem(conn, scan) + " WHERE "
	err := compileAll(ctx, conn, prefix+export.Subquery(scan.Where), prefix+export.Statement(scan.Where))
	if err != nil {
		return fmt.Errorf("where must be one condition that the database accepts: %w", err)
	}
	return nil
}

func checkUnchanged(ctx context.Context, conn Conn, scan export.Scan) error {
	if scan.Query != "" {
		now, err := describeQuery(ctx, conn, scan.Query)
		if err != nil {
			return err
		}
		return scan.CheckUnchanged(now)
	}
	now, err := conn.Describe(ctx, []export.Relation{{Schema: scan.Table.Schema, Name: scan.Table.Name}})
	if err != nil {
		return err
	}
	return scan.CheckUnchanged(now[0])
}

func describeQuery(ctx context.Context, conn Conn, query string) (schema.Table, error) {
	if err := compileAll(ctx, conn, "SELECT * FROM "+export.Subquery(query), export.Statement(query)); err != nil {
		return schema.Table{}, fmt.Errorf("the query must be one SELECT that the database accepts: %w", err)
	}
	table, err := conn.DescribeQuery(ctx, query)
	if err != nil {
		return table, err
	}
	// Both engines ignore the case of a name, and would give the first of two such columns twice.
	names := make([]string, len(table.Columns))
	for i, c := range table.Columns {
		names[i] = strings.Map(lowerASCII, c.Name)
	}
	return table, export.CheckQueryNames(names)
}

// compileAll takes a user's SQL in parentheses and without. Text that closes the parentheses fails without them.
func compileAll(ctx context.Context, conn Conn, enclosed, bare string) error {
	if err := conn.Compile(ctx, enclosed); err != nil {
		return err
	}
	return conn.Compile(ctx, bare)
}

func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r - 'A' + 'a'
	}
	return r
}

package mysql

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// tablesPerProbe is under the 61 tables that one statement may join.
const tablesPerProbe = 50

// warnOfHiddenColumns finds the tables of which the user may read only some columns. The catalog shows such a user
// no sign of the others, but the server refuses to prepare SELECT *.
func warnOfHiddenColumns(ctx context.Context, conn *sql.Conn, tables []schema.Table) error {
	for group := range slices.Chunk(tables, tablesPerProbe) {
		if probeColumns(ctx, conn, group) == nil {
			continue
		}
		for i := range group {
			if isDenied(probeColumns(ctx, conn, group[i:i+1])) { // any other fault is the read's to report
				group[i].Findings = append(group[i].Findings, schema.Finding{
					Severity: schema.Warning, Code: "hidden_columns",
					Message: "this user may read only some of the table's columns, and the others are left out",
					Fix:     "to export them all, grant SELECT on the table; to choose columns, use a query or a view",
				})
			}
		}
	}
	return ctx.Err()
}

func probeColumns(ctx context.Context, conn *sql.Conn, tables []schema.Table) error {
	selects := make([]string, len(tables))
	for i, t := range tables {
		selects[i] = "SELECT 1 FROM (SELECT * FROM " + qualified(t.Schema, t.Name) + ") AS q"
	}
	prepared, err := conn.PrepareContext(ctx, strings.Join(selects, " UNION ALL "))
	if err != nil {
		return err
	}
	return prepared.Close()
}

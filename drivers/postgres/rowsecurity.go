package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

var rowSecurity = schema.Finding{
	Severity: schema.Warning, Code: "row_security",
	Message: "row-level security may hide rows from this user", Fix: "to export them all, use a role with BYPASSRLS",
}

// warnOfFilteredViews asks about each view, but only in a database that has row-level security at all.
func warnOfFilteredViews(ctx context.Context, tx pgx.Tx, relations []export.Relation, tables []schema.Table) error {
	var inUse bool
	err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_catalog.pg_class WHERE relrowsecurity)").Scan(&inUse)
	for i := 0; inUse && err == nil && i < len(relations); i++ {
		if relations[i].View {
			err = warnIfFiltered(ctx, tx, export.Scan{Table: tables[i]}, &tables[i])
		}
	}
	return err
}

// warnIfFiltered finds the policies beneath a query or a view: with row_security off, the server refuses to
// parse what one would apply to.
func warnIfFiltered(ctx context.Context, tx pgx.Tx, scan export.Scan, table *schema.Table) error {
	if _, err := tx.Exec(ctx, "SAVEPOINT probe; SET LOCAL row_security = off"); err != nil {
		return err
	}
	_, err := tx.Conn().PgConn().Prepare(ctx, "", selectSQL(scan, nil), nil)
	if codeOf(err) == insufficientPrivilege {
		table.Findings = append(table.Findings, rowSecurity)
	}
	_, err = tx.Exec(ctx, "ROLLBACK TO probe; RELEASE probe") // any other fault is the read's to report
	return err
}

package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/internal/grace"
)

const relationsOfNames = `
SELECT coalesce(n.nspname::text, ''), coalesce(c.relname::text, '')
FROM unnest($1::text[]) WITH ORDINALITY u(name, place)
LEFT JOIN pg_catalog.pg_class c ON c.oid = pg_catalog.to_regclass(u.name)
LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace ORDER BY u.place`

func (d destination) Constraints(ctx context.Context, tables []load.TableName) (all []dialect.Existing, err error) {
	err = d.inTransaction(ctx, func(tx pgx.Tx) error {
		found, err := queryAll[load.TableName](ctx, tx, relationsOfNames, quotedNames(tables))
		if err != nil {
			return err
		}
		relations := make([]export.Relation, len(found))
		for i, t := range found {
			relations[i] = export.Relation{Schema: t.Schema, Name: t.Name}
		}
		read, err := readConstraints(ctx, tx, relations)
		for _, constraints := range read {
			all = append(all, dialect.Existing{Constraints: constraints})
		}
		return err
	})
	return all, err
}

func (d destination) Constrain(ctx context.Context, constraints []dialect.Constraint) error {
	explain := d.explainer()
	tx, err := d.beginWriting(ctx)
	if err != nil {
		return explain(err)
	}
	defer grace.CleanUp(ctx, tx.Rollback) //nolint:errcheck // a connection that closes rolls back too
	for _, c := range constraints {
		if _, err := tx.Exec(ctx, c.SQL); err != nil {
			return load.ConstraintError{Constraint: c, Err: explain(withDetail(err)), Undone: true}
		}
	}
	return explain(tx.Commit(ctx))
}

// withDetail adds the server's word on which row is at fault.
func withDetail(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Detail != "" {
		return fmt.Errorf("%w: %s", err, refusal.Detail)
	}
	return err
}

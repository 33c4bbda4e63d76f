package duckdb

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/engine/schema"
)

// Constraints knows only which columns have a default: the template's other statements can be run again.
func (d destination) Constraints(ctx context.Context, tables []load.TableName) ([]dialect.Existing, error) {
	db, err := attach(ctx, d.path, true)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	all := make([]dialect.Existing, len(tables))
	for i, table := range tables {
		if all[i].Defaults, err = defaultsOf(ctx, db, table); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func defaultsOf(ctx context.Context, db *sql.DB, table load.TableName) (defaults []schema.Default, err error) {
	const query = `SELECT column_name FROM duckdb_columns() WHERE database_name = current_database()
		AND lower(schema_name) = lower($1) AND lower(table_name) = lower($2) AND column_default IS NOT NULL`
	rows, err := db.QueryContext(ctx, query, cmp.Or(table.Schema, "main"), table.Name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var d schema.Default
		if err := rows.Scan(&d.Column); err != nil {
			return nil, err
		}
		defaults = append(defaults, d)
	}
	return defaults, rows.Err()
}

func (d destination) Constrain(ctx context.Context, constraints []dialect.Constraint) (err error) {
	s := &session{}
	defer func() { err = cmp.Or(err, s.Close(ctx)) }()
	if err := d.open(ctx, s); err != nil {
		return err
	}
	for _, c := range constraints {
		if _, err := s.tx.ExecContext(ctx, c.SQL); err != nil {
			return load.ConstraintError{Constraint: c, Err: err, Undone: true}
		}
	}
	return s.Commit(ctx)
}

package duckdb

import (
	"cmp"
	"context"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/engine/schema"
)

// Constraints knows none: each of the template's statements can be run again.
func (destination) Constraints(_ context.Context, tables []load.TableName) ([]schema.Constraints, error) {
	return make([]schema.Constraints, len(tables)), nil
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

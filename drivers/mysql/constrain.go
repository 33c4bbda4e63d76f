package mysql

import (
	"context"
	"database/sql"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/engine/schema"
)

func (d destination) Constraints(ctx context.Context, names []load.TableName) (all []schema.Constraints, err error) {
	err = d.inTransaction(ctx, func(conn *sql.Conn) error {
		keys, err := keysOf(ctx, conn, names)
		if err != nil {
			return err
		}
		tables := make([]schema.Table, len(keys))
		for i, key := range keys {
			tables[i] = schema.Table{Schema: key.schema, Name: key.name}
		}
		found := (&database{server: d.server}).newDescription(conn, tables)
		err = found.readConstraints(ctx)
		for _, key := range keys {
			all = append(all, *found.tables[key].Constraints)
		}
		return err
	})
	return all, err
}

// Constrain has connections of its own, since a template may give one constraint several statements.
func (d destination) Constrain(ctx context.Context, constraints []dialect.Constraint) (err error) {
	explain := d.explainer()
	config := d.config.Clone()
	config.MultiStatements = true
	scripts := d.server
	if scripts.pool, err = newPool(config); err != nil {
		return err
	}
	defer scripts.Close()
	conn, err := scripts.connection(ctx)
	if err != nil {
		return explain(err)
	}
	defer conn.discard(ctx)
	if _, err := conn.ExecContext(ctx, loadSettings); err != nil {
		return explain(err)
	}
	for _, c := range constraints {
		if _, err := conn.ExecContext(ctx, c.SQL); err != nil {
			return load.ConstraintError{Constraint: c, Err: explain(err)}
		}
	}
	return nil
}

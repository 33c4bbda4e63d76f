package mysql

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/engine/schema"
)

func (d destination) Constraints(ctx context.Context, names []load.TableName) (all []dialect.Existing, err error) {
	err = d.inTransaction(ctx, func(conn *sql.Conn) error {
		if err := d.awaitConstraints(ctx, conn); err != nil {
			return err
		}
		keys, err := keysOf(ctx, conn, names)
		if err != nil {
			return err
		}
		tables := make([]schema.Table, len(keys))
		for i, key := range keys {
			tables[i] = schema.Table{Schema: key.schema, Name: key.name}
		}
		found := (&database{server: d.server}).newDescription(conn, tables)
		if err := found.readConstraints(ctx); err != nil {
			return err
		}
		columns, err := found.readDefinitions(ctx)
		for _, key := range keys {
			t := found.tables[key]
			all = append(all, dialect.Existing{Constraints: *t.Constraints, Columns: columns[t]})
		}
		return err
	})
	return all, err
}

type definitions = map[string]dialect.ExistingColumn

// readDefinitions returns what MODIFY must repeat of each table's columns.
func (d *description) readDefinitions(ctx context.Context) (map[*schema.Table]definitions, error) {
	all := map[*schema.Table]definitions{}
	var name string
	var c dialect.ExistingColumn
	columns := catalogQuery{
		columns: `LOWER(column_name), column_type, COALESCE(collation_name, ''), column_comment, is_nullable = 'YES',
			LOWER(extra) NOT IN ('', 'auto_increment', 'default_generated')`,
		view: "information_schema.columns",
		into: []any{&name, &c.SQLType, &c.Collation, &c.Comment, &c.Nullable, &c.HasMore},
	}
	return all, d.each(ctx, columns, func(t *schema.Table) error {
		if all[t] == nil {
			all[t] = definitions{}
		}
		all[t][name] = c
		return nil
	})
}

// lockConstraints keeps others from reading a database's constraints until the connection lets go. The server goes on
// with the ALTER of a load that has been killed, and holds the lock for as long.
func (d destination) lockConstraints(ctx context.Context, conn *sql.Conn) (lock string, err error) {
	hash := sha256.Sum256([]byte(d.config.DBName))
	lock = fmt.Sprintf("_typejig_constraints_%x", hash[:16])
	_, err = conn.ExecContext(ctx, "DO GET_LOCK(?, ?)", lock, lockSeconds)
	return lock, err
}

func (d destination) awaitConstraints(ctx context.Context, conn *sql.Conn) error {
	lock, err := d.lockConstraints(ctx, conn)
	if err == nil {
		_, err = conn.ExecContext(ctx, "DO RELEASE_LOCK(?)", lock)
	}
	return err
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
	if _, err := d.lockConstraints(ctx, conn.Conn); err != nil {
		return explain(err)
	}
	for _, c := range constraints {
		if _, err := conn.ExecContext(ctx, c.SQL); err != nil {
			return load.ConstraintError{Constraint: c, Err: explain(err)}
		}
	}
	return nil
}

package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
)

// ledger records which exports each table of its database holds.
const ledger = "_typejig_loads"

// loadSettings make the server refuse what it would otherwise adjust, and keep a key of 0.
const loadSettings = `SET sql_mode = 'STRICT_ALL_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', sql_notes = 1`

type loader struct{ server }

// NewLoader returns a loader into the server at a mysql:// or mariadb:// URL.
func NewLoader(ctx context.Context, url string) (export.Loader, error) {
	s, err := connect(ctx, url)
	return loader{s}, err
}

func (l loader) Columns(ctx context.Context, schemaName, table string) (sqlTypes map[string]string, err error) {
	err = l.inTransaction(ctx, func(conn *sql.Conn) error {
		database, err := databaseOf(ctx, conn, schemaName)
		if err == nil {
			sqlTypes, err = existingColumns(ctx, conn, database, table)
		}
		return err
	})
	return sqlTypes, err
}

// loading is one load on its own connection.
type loading struct {
	export.Load
	conn *sql.Conn
	// database is the table's, and created is set if the table is new.
	database string
	created  bool
}

func (l loader) Load(ctx context.Context, load export.Load) (err error) {
	run := &loading{Load: load}
	if run.conn, err = l.Conn(ctx); err != nil {
		return err
	}
	defer run.conn.Close()
	if run.database, err = databaseOf(ctx, run.conn, load.Table.Schema); err != nil {
		return err
	}
	appending, err := run.prepareTable(ctx)
	if err == nil {
		err = run.fill(ctx, appending)
	}
	if err != nil && run.created { // DDL cannot be rolled back
		_, dropErr := l.ExecContext(context.WithoutCancel(ctx), "DROP TABLE "+run.qualified(load.Plan.TableName()))
		err = errors.Join(err, dropErr)
	}
	return err
}

func databaseOf(ctx context.Context, conn *sql.Conn, schemaName string) (string, error) {
	var name sql.NullString
	err := conn.QueryRowContext(ctx, "SELECT COALESCE(NULLIF(?, ''), DATABASE())", schemaName).Scan(&name)
	if err == nil && !name.Valid {
		err = errors.New("the URL names no database: add one, or give --schema")
	}
	return name.String, err
}

func (l *loading) qualified(table string) string { return quote(l.database) + "." + quote(table) }

func (l *loading) run(ctx context.Context, step dialect.Statement) error {
	statement, err := l.Plan.Render(step)
	if err == nil {
		_, err = l.conn.ExecContext(ctx, statement)
	}
	return err
}

func (l *loading) prepareTable(ctx context.Context) (appending bool, err error) {
	if _, err := l.conn.ExecContext(ctx, loadSettings); err != nil {
		return false, err
	}
	existing, err := existingColumns(ctx, l.conn, l.database, l.Plan.TableName())
	if err != nil {
		return false, err
	}
	if appending, err = l.Admit(existing); err != nil {
		return false, err
	}
	if appending {
		return true, l.requireTransactions(ctx)
	}
	if len(existing) > 0 {
		return false, errors.Join(l.requireTransactions(ctx), l.refuseCascades(ctx))
	}
	var known bool
	err = l.conn.QueryRowContext(ctx, "SELECT COUNT(*) > 0 FROM information_schema.schemata WHERE schema_name = ?", l.database).Scan(&known)
	if err == nil && !known {
		err = l.run(ctx, "schema")
	}
	if err == nil {
		err = l.run(ctx, "table")
		l.created = err == nil
	}
	return false, err
}

func (l *loading) requireTransactions(ctx context.Context) error {
	var engine string
	err := l.conn.QueryRowContext(ctx, `SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
		WHERE table_schema = ? AND table_name = ? AND transactions <> 'YES'`, l.database, l.Plan.TableName()).Scan(&engine)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err == nil {
		err = fmt.Errorf("the table's engine, %s, cannot undo a load that fails: alter it to InnoDB, or drop the table", engine)
	}
	return err
}

// refuseCascades keeps the DELETE of a replace from changing other tables.
func (l *loading) refuseCascades(ctx context.Context) error {
	var child, rule string
	err := l.conn.QueryRowContext(ctx, `SELECT table_name, delete_rule FROM information_schema.referential_constraints
		WHERE unique_constraint_schema = ? AND referenced_table_name = ? AND delete_rule NOT IN ('RESTRICT', 'NO ACTION')
		AND NOT (constraint_schema = unique_constraint_schema AND table_name = referenced_table_name)`, l.database, l.Plan.TableName()).Scan(&child, &rule)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err == nil {
		err = fmt.Errorf("replacing the rows would change the table %q too, whose foreign key has ON DELETE %s: drop that key, or load into another table", child, rule)
	}
	return err
}

func existingColumns(ctx context.Context, conn *sql.Conn, database, table string) (map[string]string, error) {
	var name, sqlType string
	sqlTypes := map[string]string{}
	const query = "SELECT column_name, column_type FROM information_schema.columns WHERE table_schema = ? AND table_name = ?"
	return sqlTypes, eachRow(ctx, conn, query, []any{database, table}, []any{&name, &sqlType}, func() error {
		sqlTypes[name] = sqlType
		return nil
	})
}

func (l *loading) fill(ctx context.Context, appending bool) (err error) {
	loads := l.qualified(ledger)
	existing, err := existingColumns(ctx, l.conn, l.database, ledger)
	if err == nil && len(existing) == 0 {
		_, err = l.conn.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS "+loads+` (table_name varbinary(256), export_id varbinary(64),
			loaded_at datetime DEFAULT CURRENT_TIMESTAMP, PRIMARY KEY (table_name, export_id)) ENGINE = InnoDB`)
	}
	if err != nil {
		return fmt.Errorf("record the load in %s: %w", loads, err)
	}
	tx, err := l.conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after Commit
	if !appending {
		if _, err := tx.ExecContext(ctx, "DELETE FROM "+loads+" WHERE table_name = ?", l.Plan.TableName()); err != nil {
			return err
		}
		if err := l.run(ctx, "clear"); err != nil {
			return err
		}
	}
	result, err := tx.ExecContext(ctx, "INSERT IGNORE INTO "+loads+" (table_name, export_id) VALUES (?, ?)", l.Plan.TableName(), l.Manifest.ID)
	if err != nil {
		return err
	}
	if added, _ := result.RowsAffected(); added == 0 {
		return export.ErrAlreadyLoaded
	}
	if err := insertRows(ctx, tx, l.Load); err != nil {
		return err
	}
	return tx.Commit()
}

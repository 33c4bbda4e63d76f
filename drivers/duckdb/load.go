package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2" // registers the database/sql driver

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
)

// A new file gets an older storage version, so that the DuckDB that users have can open it.
const loaderSettings = "autoinstall_known_extensions=false&autoload_known_extensions=false&storage_compatibility_version=v1.2.0"

type loader struct{ path string }

// NewLoader returns a loader into the DuckDB file at a path, which it creates if need be.
func NewLoader(path string) (export.Loader, error) {
	absolute, err := filepath.Abs(path)
	return loader{absolute}, err
}

func (loader) Dialect() string { return "duckdb" }

func (loader) Close() error { return nil }

// open attaches the file under a fixed name: under its own, a schema of that name would be ambiguous.
func (l loader) open(ctx context.Context, readOnly bool) (*sql.DB, error) {
	db, err := sql.Open("duckdb", "?"+loaderSettings)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // USE holds for one connection
	attach := fmt.Sprintf("SET temp_directory = %s; ATTACH %s AS _typejig_file (TYPE duckdb, READ_ONLY %t); USE _typejig_file",
		literal(l.path+".tmp"), literal(l.path), readOnly)
	if _, err := db.ExecContext(ctx, attach); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", l.path, err), db.Close())
	}
	return db, nil
}

func (l loader) Columns(ctx context.Context, schemaName, table string) (map[string]string, error) {
	db, err := l.open(ctx, true)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return existingColumns(ctx, tx, cmp.Or(schemaName, "main"), table)
}

// Load opens the file anew for each export, because what DuckDB may read can only be narrowed.
func (l loader) Load(ctx context.Context, load export.Load) (err error) {
	db, err := l.open(ctx, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	confine := "SET allowed_directories = [" + literal(load.Table.Files.Folder+"/") + "]; SET enable_external_access = false; SET lock_configuration = true"
	if _, err := db.ExecContext(ctx, confine); err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after Commit
	if err := fill(ctx, tx, load); err != nil {
		return err
	}
	return tx.Commit()
}

func fill(ctx context.Context, tx *sql.Tx, load export.Load) error {
	schemaName := cmp.Or(load.Table.Schema, "main")
	existing, err := existingColumns(ctx, tx, schemaName, load.Table.Name)
	if err != nil {
		return err
	}
	appending, err := load.Admit(existing)
	if err != nil {
		return err
	}
	if err := recordLoad(ctx, tx, strings.ToLower(schemaName+"."+load.Table.Name), load.Manifest.ID, appending); err != nil {
		return err
	}
	statements, err := load.Plan.Render(fillStatement)
	if err == nil {
		_, err = tx.ExecContext(ctx, statements)
	}
	return err
}

// fillStatement is the template's load script without its transaction.
const fillStatement dialect.Statement = "fill"

func existingColumns(ctx context.Context, tx *sql.Tx, schemaName, table string) (map[string]string, error) {
	rows, err := tx.QueryContext(ctx, `SELECT column_name, data_type FROM information_schema.columns
		WHERE table_catalog = current_database() AND lower(table_schema) = lower($1) AND lower(table_name) = lower($2)`,
		schemaName, table)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	sqlTypes := map[string]string{}
	for rows.Next() {
		var name, sqlType string
		if err := rows.Scan(&name, &sqlType); err != nil {
			return nil, err
		}
		sqlTypes[name] = strings.ReplaceAll(sqlType, "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ")
	}
	return sqlTypes, rows.Err()
}

// recordLoad notes which exports a table holds, in a schema that SHOW TABLES leaves out.
func recordLoad(ctx context.Context, tx *sql.Tx, table, exportID string, appending bool) error {
	_, err := tx.ExecContext(ctx, `CREATE SCHEMA IF NOT EXISTS _typejig;
		CREATE TABLE IF NOT EXISTS _typejig.loads (table_name VARCHAR, export_id VARCHAR, loaded_at TIMESTAMPTZ)`)
	if err == nil && !appending {
		_, err = tx.ExecContext(ctx, `DELETE FROM _typejig.loads WHERE table_name = $1`, table)
	}
	if err != nil {
		return err
	}
	result, err := tx.ExecContext(ctx, `INSERT INTO _typejig.loads SELECT $1, $2, now()
		WHERE NOT EXISTS (FROM _typejig.loads WHERE table_name = $1 AND export_id = $2)`, table, exportID)
	if err != nil {
		return err
	}
	if added, _ := result.RowsAffected(); added == 0 {
		return export.ErrAlreadyLoaded
	}
	return nil
}

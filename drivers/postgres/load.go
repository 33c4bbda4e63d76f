package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/vector"
)

// ledger records which exports each table of its schema holds.
const ledger = "_typejig_loads"

type loader struct{ pool *pgxpool.Pool }

// NewLoader returns a loader into the database at a postgres:// URL.
func NewLoader(ctx context.Context, url string) (export.Loader, error) {
	pool, err := connect(ctx, url)
	return loader{pool}, err
}

func (loader) Dialect() string { return "postgres" }

func (l loader) Close() error {
	l.pool.Close()
	return nil
}

func (l loader) Columns(ctx context.Context, schemaName, table string) (sqlTypes map[string]string, err error) {
	err = pgx.BeginFunc(ctx, l.pool, func(tx pgx.Tx) error {
		sqlTypes, err = existingColumns(ctx, tx, inSchema(schemaName, table))
		return err
	})
	return sqlTypes, err
}

func (l loader) Load(ctx context.Context, load export.Load) error {
	return pgx.BeginTxFunc(ctx, l.pool, pgx.TxOptions{BeginQuery: "BEGIN; " + fixedSettings}, func(tx pgx.Tx) error {
		// Two loads of one schema take turns, so that neither misses the other in the ledger.
		if _, err := tx.Exec(ctx, `SELECT pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtext('typejig ' || $1))`, load.Table.Schema); err != nil {
			return err
		}
		appending, err := prepareTable(ctx, tx, load)
		if err != nil {
			return err
		}
		if err := recordLoad(ctx, tx, load, appending); err != nil {
			return err
		}
		return copyRows(ctx, tx, load)
	})
}

// inSchema leaves a name to the search path if there is no schema.
func inSchema(schemaName, name string) string {
	if schemaName == "" {
		return quote(name)
	}
	return quote(append(strings.Split(schemaName, "."), name)...)
}

// prepareTable creates only what is missing, because even IF NOT EXISTS takes the right to create.
func prepareTable(ctx context.Context, tx pgx.Tx, load export.Load) (appending bool, err error) {
	existing, err := existingColumns(ctx, tx, inSchema(load.Table.Schema, load.Plan.TableName()))
	if err != nil {
		return false, err
	}
	appending, err = load.Admit(existing)
	if appending || err != nil {
		return appending, err
	}
	step := dialect.Statement("clear")
	if len(existing) == 0 {
		const choose = `SELECT CASE WHEN EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = $1) THEN 'table' ELSE 'ddl' END`
		if err := tx.QueryRow(ctx, choose, load.Table.Schema).Scan(&step); err != nil {
			return false, err
		}
	}
	statements, err := load.Plan.Render(step)
	if err != nil {
		return false, err
	}
	return false, tx.Conn().PgConn().Exec(ctx, statements).Close()
}

// shortNames are the template's spellings of what format_type prints.
var shortNames = strings.NewReplacer("character varying", "varchar", " without time zone", "",
	"timestamp with time zone", "timestamptz", "timestamp(6) with time zone", "timestamptz")

func existingColumns(ctx context.Context, tx pgx.Tx, table string) (map[string]string, error) {
	columns, err := queryAll[struct{ Name, Type string }](ctx, tx, `SELECT attname::text, pg_catalog.format_type(atttypid, atttypmod)
		FROM pg_catalog.pg_attribute WHERE attrelid = pg_catalog.to_regclass($1) AND attnum > 0 AND NOT attisdropped`, table)
	sqlTypes := make(map[string]string, len(columns))
	for _, c := range columns {
		sqlTypes[c.Name] = shortNames.Replace(c.Type)
	}
	return sqlTypes, err
}

func recordLoad(ctx context.Context, tx pgx.Tx, load export.Load, appending bool) error {
	loads, table := inSchema(load.Table.Schema, ledger), load.Plan.TableName()
	existing, err := existingColumns(ctx, tx, loads)
	if err == nil && len(existing) == 0 {
		_, err = tx.Exec(ctx, "CREATE TABLE "+loads+" (table_name text, export_id text, loaded_at timestamptz DEFAULT now(), PRIMARY KEY (table_name, export_id))")
	}
	if err == nil && !appending {
		_, err = tx.Exec(ctx, "DELETE FROM "+loads+" WHERE table_name = $1", table)
	}
	if err != nil {
		return fmt.Errorf("record the load in %s: %w", loads, err)
	}
	added, err := tx.Exec(ctx, "INSERT INTO "+loads+" VALUES ($1, $2) ON CONFLICT DO NOTHING", table, load.Manifest.ID)
	if err == nil && added.RowsAffected() == 0 {
		return export.ErrAlreadyLoaded
	}
	return err
}

func copyRows(ctx context.Context, tx pgx.Tx, load export.Load) error {
	statement, err := load.Plan.Render("copy")
	if err != nil {
		return err
	}
	encoder := newRowEncoder(load.Table.Layout, load.Plan)
	from, to := io.Pipe()
	read := make(chan error, 1)
	go func() {
		err := load.Stream(ctx, func(batch []*vector.Vector) error {
			_, err := to.Write(encoder.encode(batch))
			return err
		})
		read <- err
		to.CloseWithError(err)
	}()
	_, err = tx.Conn().PgConn().CopyFrom(ctx, from, statement)
	_ = from.Close()
	if readErr := <-read; readErr != nil && !errors.Is(readErr, io.ErrClosedPipe) {
		return readErr
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		err = fmt.Errorf("%w: %s", err, strings.TrimSpace(refusal.Detail+" "+refusal.Where))
		if strings.HasPrefix(refusal.Code, "22") { // a data exception
			err = fmt.Errorf("%w; typejig check --data --target postgres finds the rows of such values", err)
		}
	}
	return err
}

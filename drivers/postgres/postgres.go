// Package postgres reads and loads PostgreSQL with pgx. It keeps nothing in a session,
// so it also works behind a pooler in transaction mode.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/serverurl"
)

const (
	connectTimeout = 10 * time.Second
	// cancelGrace is how long the server gets to obey a cancel request.
	cancelGrace = 3 * time.Second
	// maxConnections only has to be above any sensible number of workers.
	maxConnections = 256
)

// fixedSettings make the server's text the same whatever its configuration.
const fixedSettings = `SET LOCAL DateStyle = 'ISO, MDY'; SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = 'iso_8601';
	SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; SET LOCAL standard_conforming_strings = on`

type database struct {
	pool    *pgxpool.Pool
	dialect *dialect.Dialect

	mu    sync.Mutex
	types *typeCatalog
}

// Open connects to a postgres:// URL. The PG* variables and .pgpass fill what it leaves out.
func Open(ctx context.Context, url string, d *dialect.Dialect) (export.Database, error) {
	pool, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	return &database{pool: pool, dialect: d}, nil
}

func connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(serverurl.Normalize(url))
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable PostgreSQL URL: %s", serverurl.Redact(url), configFault(err))
	}
	config.MaxConns = maxConnections
	conn := config.ConnConfig
	conn.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec // unnamed statements
	conn.BuildFrontend = newFrontend
	conn.RuntimeParams["client_encoding"] = "UTF8"
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "typejig"
	}
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	conn.BuildContextWatcherHandler = func(c *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: c, DeadlineDelay: cancelGrace}
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot connect to %s: %s", serverurl.Redact(url), connectFault(err))
	}
	return pool, nil
}

// configFault leaves out the URL that pgx quotes, which may hold the password.
func configFault(err error) string {
	message := err.Error()
	message = message[strings.LastIndex(message, "`: ")+1:]
	if strings.Contains(message, "://") {
		return "write it as postgres://user:password@host:5432/database"
	}
	return strings.TrimPrefix(message, ": ")
}

// connectFault picks the cause from pgx's list of attempts.
func connectFault(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Message
	}
	attempts := strings.Split(err.Error(), "\n")
	last := attempts[len(attempts)-1]
	if _, cause, found := strings.Cut(last, "`: "); found {
		last = cause
	}
	return strings.TrimSpace(last) + "; check the host, the port and that the server is running"
}

func (db *database) Close() error {
	db.pool.Close()
	return nil
}

// inTransaction runs work in a read-only snapshot.
func (db *database) inTransaction(ctx context.Context, work func(pgx.Tx) error) error {
	return db.inSnapshot(ctx, "", work)
}

// inSnapshot is inTransaction in the snapshot that another transaction has exported, if one is named.
func (db *database) inSnapshot(ctx context.Context, snapshot string, work func(pgx.Tx) error) error {
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; "
	if snapshot != "" {
		begin += "SET TRANSACTION SNAPSHOT " + literal(snapshot) + "; "
	}
	tx, err := db.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: begin + fixedSettings})
	if err != nil {
		return classify(err)
	}
	defer tx.Rollback(ctx) //nolint:errcheck // nothing was written, and a broken connection leaves the pool
	return classify(work(tx))
}

// transientCodes are a lost connection, a shutdown or restart, too many connections, and a conflict with recovery.
var transientCodes = regexp.MustCompile(`^(08...|57P0[1235]|53300|40001|40P01)$`)

func classify(err error) error {
	_, lost := errors.AsType[*net.OpError](err)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		lost = transientCodes.MatchString(refusal.Code)
	}
	if lost || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) {
		return export.TransientError{Err: err}
	}
	return err
}

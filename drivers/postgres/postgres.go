// Package postgres reads and loads PostgreSQL with pgx. It keeps nothing in a session,
// so it also works behind a pooler in transaction mode.
package postgres

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/grace"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/stall"
)

const (
	connectTimeout = 10 * time.Second
	// cancelGrace is how long the server gets to obey a cancel request.
	cancelGrace = 2 * time.Second
	// maxConnections only has to be above any sensible number of workers.
	maxConnections = 256
)

// fixedSettings make the server's text the same whatever its configuration.
const fixedSettings = `SET LOCAL DateStyle = 'ISO, MDY'; SET LOCAL TimeZone = 'UTC';
	SET LOCAL IntervalStyle = 'iso_8601'; SET LOCAL extra_float_digits = 3;
	SET LOCAL bytea_output = 'hex'; SET LOCAL standard_conforming_strings = on`

// server is a pool of connections.
type server struct {
	pool  *pgxpool.Pool
	watch *stall.Watch
	// rawText is set for a SQL_ASCII database, whose text is bytes of no known encoding.
	// textEncoding is then the URL's client_encoding, if it has one.
	rawText      bool
	textEncoding string
}

type database struct {
	*server
	dialect *dialect.Dialect
	locks   lockList
	// snapshots has each *snapshot that is open, by its name.
	snapshots sync.Map

	mu    sync.Mutex
	types *typeCatalog
}

// Open connects to a postgres:// URL. The PG* variables and .pgpass fill what it leaves out.
func Open(ctx context.Context, url string, d *dialect.Dialect) (export.Database, error) {
	s, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	return &database{server: s, dialect: d}, nil
}

func connect(ctx context.Context, url string) (*server, error) {
	config, err := pgxpool.ParseConfig(serverurl.Normalize(url))
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable PostgreSQL URL: %s", serverurl.Redact(url), configFault(err))
	}
	config.MaxConns = maxConnections
	conn := config.ConnConfig
	s := &server{watch: stall.NewWatch(ctx, serverurl.Redact(url)), textEncoding: conn.RuntimeParams["client_encoding"]}
	conn.DialFunc = s.watch.Dial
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
	if s.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	explain := s.explainer()
	err = s.pool.AcquireFunc(ctx, func(c *pgxpool.Conn) error {
		s.rawText = c.Conn().PgConn().ParameterStatus("server_encoding") == "SQL_ASCII"
		return c.Ping(ctx)
	})
	if err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("cannot connect to %s: %s", serverurl.Redact(url), connectFault(explain(err)))
	}
	return s, nil
}

func (s *server) Close() error {
	return grace.Close(func() error {
		s.pool.Close()
		return nil
	})
}

// explainer returns a function that gives the cause of an error in the work that starts now, and what to do.
func (s *server) explainer() func(error) error {
	started := time.Now()
	return func(err error) error { return withAdvice(s.watch.Explain(started, err)) }
}

// begin starts a read-only transaction. Its snapshot is taken by the first query, and so after the statements of first.
func (s *server) begin(ctx context.Context, first string) (pgx.Tx, error) {
	statements := "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; " + first + fixedSettings
	if s.rawText {
		statements += "; SET LOCAL client_encoding = 'SQL_ASCII'" // or the server refuses to send what is not UTF-8
	}
	return s.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: statements})
}

// inTransaction runs work in a read-only snapshot.
func (s *server) inTransaction(ctx context.Context, work func(pgx.Tx) error) error {
	return s.run(ctx, func() (pgx.Tx, error) { return s.begin(ctx, "") }, work)
}

// run does work in the transaction that begin gives, and ends it.
func (s *server) run(ctx context.Context, begin func() (pgx.Tx, error), work func(pgx.Tx) error) error {
	explain := s.explainer()
	tx, err := begin()
	if err == nil {
		defer tx.Rollback(ctx) //nolint:errcheck // nothing was written, and a broken connection leaves the pool
		err = work(tx)
	}
	return classify(explain(err))
}

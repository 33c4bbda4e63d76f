// Package mysql reads and loads MySQL and MariaDB with go-sql-driver/mysql.
package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/grace"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/stall"
)

// maxIdle lets each worker keep its connection between chunks.
const maxIdle = 256

// server is a pool of connections.
type server struct {
	pool      *sql.DB
	watch     *stall.Watch
	isMariaDB bool
}

type database struct {
	server
	dialect *dialect.Dialect
}

// Open connects to a mysql:// or mariadb:// URL. The server, not the scheme, decides the dialect.
func Open(ctx context.Context, url string, dialects *dialect.Library) (export.Database, error) {
	s, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	d, err := dialects.Get(s.Dialect())
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return &database{server: s, dialect: d}, nil
}

func connect(ctx context.Context, url string) (server, error) {
	name := serverurl.Redact(url)
	config, err := parseURL(url)
	if err != nil {
		return server{}, fmt.Errorf("%s is not a usable MySQL URL: %w", name, err)
	}
	s := server{watch: stall.NewWatch(ctx, name)}
	config.DialFunc = s.watch.Dial
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return server{}, err
	}
	s.pool = sql.OpenDB(timedConnector{Connector: connector, timeout: config.Timeout})
	s.pool.SetMaxIdleConns(maxIdle)
	explain := s.explainer()
	var version string
	if err := s.pool.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version); err != nil {
		_ = s.Close()
		if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
			return server{}, fmt.Errorf("cannot connect to %s: %s", name, refusal.Message)
		}
		return server{}, fmt.Errorf("cannot connect to %s: %w; check the host, the port and that the server is running",
			name, explain(err))
	}
	s.isMariaDB = strings.Contains(version, "MariaDB")
	return s, nil
}

// timedConnector bounds the whole of connecting. The driver's own timeout covers the dial, but not a server that
// then says nothing.
type timedConnector struct {
	driver.Connector
	timeout time.Duration
}

func (c timedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	conn, err := c.Connector.Connect(limited)
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		err = fmt.Errorf("the server %w for %s while connecting", export.ErrSilent, c.timeout)
	}
	return conn, err
}

// Dialect names the server's template.
func (s server) Dialect() string {
	if s.isMariaDB {
		return "mariadb"
	}
	return "mysql"
}

func (s server) Close() error { return grace.Close(s.pool.Close) }

// explainer returns a function that gives the cause of an error in the work that starts now, and the way on.
func (s server) explainer() func(error) error {
	started := time.Now()
	return func(err error) error { return withWayOn(s.watch.Explain(started, err)) }
}

// connection is one of the pool's, with the number by which the server knows it.
type connection struct {
	*sql.Conn
	server
	id    int64
	since time.Time
}

func (s server) connection(ctx context.Context) (*connection, error) {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn, server: s, since: time.Now()}
	if err := conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&c.id); err != nil {
		_ = conn.Close() // it is broken
		return nil, err
	}
	return c, nil
}

// rollBack ends the connection's transaction. If we have cut the connection off, it ends its query from another one,
// since the server notices a closed socket only when it has a row to send.
func (c *connection) rollBack(ctx context.Context) {
	interrupted := ctx.Err() != nil
	_ = grace.CleanUp(ctx, func(ctx context.Context) error {
		if _, err := c.ExecContext(ctx, "ROLLBACK"); err == nil {
			return nil
		}
		if !interrupted && !c.watch.HasLostSince(c.since) {
			return nil // the server has closed it. After a restart, its number may be another client's.
		}
		_, err := c.pool.ExecContext(ctx, fmt.Sprintf("KILL QUERY %d", c.id))
		return err
	})
}

// release ends the connection's transaction, and gives it back.
func (c *connection) release(ctx context.Context) {
	c.rollBack(ctx)
	_ = c.Conn.Close() // a broken connection leaves the pool
}

// discard is release for a connection that must not be used again.
func (c *connection) discard(ctx context.Context) {
	c.rollBack(ctx)
	_ = c.Raw(closeConnection)
	_ = c.Conn.Close()
}

// closeConnection is for sql.Conn.Raw, which closes a connection that is called bad.
func closeConnection(any) error { return driver.ErrBadConn }

// beginReading starts a read-only transaction. Its snapshot is taken by the first read of a table, under that table's lock.
func (s server) beginReading(ctx context.Context) (*connection, error) {
	c, err := s.connection(ctx)
	if err != nil {
		return nil, err
	}
	if _, err = c.ExecContext(ctx, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"); err == nil {
		_, err = c.ExecContext(ctx, "START TRANSACTION READ ONLY")
	}
	if codeOf(err) == notSupported { // as TiDB says of READ ONLY. The transaction is never committed.
		_, err = c.ExecContext(ctx, "START TRANSACTION")
	}
	if err != nil {
		c.release(ctx)
		return nil, err
	}
	return c, nil
}

// inTransaction runs work in a read-only transaction, and ends the server's query if ctx ends first.
func (s server) inTransaction(ctx context.Context, work func(*sql.Conn) error) error {
	explain := s.explainer()
	c, err := s.beginReading(ctx)
	if err == nil {
		defer c.release(ctx)
		err = work(c.Conn)
	}
	return classify(explain(err))
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func qualified(database, table string) string { return quote(database) + "." + quote(table) }

// eachRow scans each row of a query into targets, and then calls use.
func eachRow(ctx context.Context, conn *sql.Conn, query string, args, targets []any, use func() error) error {
	rows, err := conn.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}

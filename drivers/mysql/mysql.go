// Package mysql reads and loads MySQL and MariaDB with go-sql-driver/mysql.
package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/serverurl"
)

const (
	killTimeout = 3 * time.Second
	// maxIdle lets each worker keep its connection between chunks.
	maxIdle = 256
)

// server is a pool of connections.
type server struct {
	*sql.DB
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
	config, err := parseURL(url)
	if err != nil {
		return server{}, fmt.Errorf("%s is not a usable MySQL URL: %w", serverurl.Redact(url), err)
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return server{}, err
	}
	s := server{DB: sql.OpenDB(connector)}
	s.SetMaxIdleConns(maxIdle)
	// The driver's own timeout covers the dial, but not a server that then says nothing.
	ctx, cancel := context.WithTimeout(ctx, config.Timeout)
	defer cancel()
	var version string
	if err := s.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version); err != nil {
		_ = s.Close()
		if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
			return server{}, fmt.Errorf("cannot connect to %s: %s", serverurl.Redact(url), refusal.Message)
		}
		return server{}, fmt.Errorf("cannot connect to %s: %w; check the host, the port and that the server is running", serverurl.Redact(url), err)
	}
	s.isMariaDB = strings.Contains(version, "MariaDB")
	return s, nil
}

// Dialect names the server's template.
func (s server) Dialect() string {
	if s.isMariaDB {
		return "mariadb"
	}
	return "mysql"
}

// inTransaction runs work in a read-only transaction, and ends the server's query if ctx ends first.
func (s server) inTransaction(ctx context.Context, work func(*sql.Conn) error) (err error) {
	defer func() { err = classify(err) }()
	conn, err := s.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var id int64
	if err := conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&id); err != nil {
		return err
	}
	for _, statement := range []string{"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION READ ONLY"} {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	err = work(conn)
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), killTimeout)
	defer cancel()
	if ctx.Err() != nil {
		// A closed socket goes unnoticed until the server has a row to send.
		_, _ = s.ExecContext(cleanup, fmt.Sprintf("KILL QUERY %d", id))
	}
	_, _ = conn.ExecContext(cleanup, "ROLLBACK") // a broken connection leaves the pool
	return err
}

// transientCodes are too many connections, a shutdown, a lock timeout, a deadlock and a killed connection.
var transientCodes = []uint16{1040, 1053, 1205, 1213, 1927, 4031}

func classify(err error) error {
	_, lost := errors.AsType[*net.OpError](err)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		lost = slices.Contains(transientCodes, refusal.Number)
	}
	if lost || errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) {
		return export.TransientError{Err: err}
	}
	return err
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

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

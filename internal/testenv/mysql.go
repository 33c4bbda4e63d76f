package testenv

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"strings"

	"github.com/go-sql-driver/mysql"
)

type mysqlSession struct {
	pool *sql.DB
	conn *sql.Conn
}

func connectMySQL(ctx context.Context, u *url.URL) (session, error) {
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", u.Host
	config.User = u.User.Username()
	config.Passwd, _ = u.User.Password()
	config.DBName = strings.TrimPrefix(u.Path, "/")
	config.MultiStatements = true
	config.Params = map[string]string{"time_zone": "'+00:00'"}
	if err := config.Apply(mysql.TinyInt1IsBool(false)); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return mysqlSession{pool, conn}, nil
}

func (s mysqlSession) exec(ctx context.Context, script string) error {
	_, err := s.conn.ExecContext(ctx, script)
	return err
}

func (s mysqlSession) query(ctx context.Context, query string) ([][]sql.NullString, error) {
	// A query with no arguments uses the text protocol.
	result, err := s.conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	columns, err := result.Columns()
	if err != nil {
		return nil, err
	}
	var rows [][]sql.NullString
	for result.Next() {
		row := make([]sql.NullString, len(columns))
		targets := make([]any, len(row))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := result.Scan(targets...); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, result.Err()
}

func (s mysqlSession) drop(ctx context.Context, database string) error {
	// A transaction that the test left open must fail the drop, not hang it.
	return s.exec(ctx, "SET lock_wait_timeout = 30; DROP DATABASE IF EXISTS "+database)
}

func (s mysqlSession) Close() error { return errors.Join(s.conn.Close(), s.pool.Close()) }

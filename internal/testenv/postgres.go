package testenv

import (
	"context"
	"database/sql"
	"net/url"

	"github.com/jackc/pgx/v5/pgconn"
)

type postgresSession struct{ conn *pgconn.PgConn }

func connectPostgres(ctx context.Context, u *url.URL) (session, error) {
	config, err := pgconn.ParseConfig(u.String())
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["timezone"] = "UTC"
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return postgresSession{conn}, nil
}

func (s postgresSession) exec(ctx context.Context, script string) error {
	return s.conn.Exec(ctx, script).Close()
}

func (s postgresSession) query(ctx context.Context, query string) ([][]sql.NullString, error) {
	// With no result formats given, every column comes as text.
	result := s.conn.ExecParams(ctx, query, nil, nil, nil, nil)
	var rows [][]sql.NullString
	for result.NextRow() {
		var row []sql.NullString
		for _, value := range result.Values() {
			row = append(row, sql.NullString{String: string(value), Valid: value != nil})
		}
		rows = append(rows, row)
	}
	_, err := result.Close()
	return rows, err
}

func (s postgresSession) drop(ctx context.Context, database string) error {
	return s.exec(ctx, "DROP DATABASE IF EXISTS "+database+" WITH (FORCE)")
}

func (s postgresSession) Close() error { return s.conn.Close(context.Background()) }

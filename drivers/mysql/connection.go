package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"time"

	"github.com/typejig/typejig/internal/grace"
)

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

// beginReading starts a read-only transaction. Its snapshot is taken by the first read of a table,
// under that table's lock.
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

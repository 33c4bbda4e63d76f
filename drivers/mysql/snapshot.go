package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// inScan runs a query of a scan, in a transaction that has the table as it was described.
func (db *database) inScan(ctx context.Context, scan export.Scan, work func(*sql.Conn) error) error {
	return db.inTransaction(ctx, func(conn *sql.Conn) error {
		if err := db.hold(ctx, conn, scan); err != nil {
			return err
		}
		return work(conn)
	})
}

// hold takes the metadata locks of the scan's tables, which last as long as the transaction,
// and then checks that they are as they were described.
func (db *database) hold(ctx context.Context, conn *sql.Conn, scan export.Scan) error {
	if err := lock(ctx, conn, scan); err != nil {
		return err
	}
	return db.checkUnchanged(ctx, conn, scan)
}

// lock reads no row, and so takes no snapshot. A query needs no lock of its own, since describing it takes them.
func lock(ctx context.Context, conn *sql.Conn, scan export.Scan) error {
	if scan.Query != "" {
		return nil
	}
	_, err := conn.ExecContext(ctx, "SELECT 1 FROM "+qualified(scan.Table.Schema, scan.Table.Name)+" LIMIT 0")
	return err
}

func (db *database) checkUnchanged(ctx context.Context, conn *sql.Conn, scan export.Scan) (err error) {
	var now schema.Table
	if scan.Query != "" {
		now, err = db.describeQuery(ctx, conn, scan.Query)
	} else {
		now, err = db.describeShape(ctx, conn, scan.Table)
	}
	if err != nil {
		return err
	}
	return scan.CheckUnchanged(now)
}

// snapshot is one transaction in which tables take turns, since the server cannot lend a snapshot to another.
type snapshot struct {
	db *database
	// turn guards the connection.
	turn sync.Mutex
	conn *connection
	// life is the context in which the snapshot was taken.
	life context.Context
}

func (db *database) Snapshot(ctx context.Context, scans []export.Scan) (export.Snapshot, error) {
	explain := db.explainer()
	c, err := db.beginReading(ctx)
	if err != nil {
		return nil, explain(err)
	}
	if err := db.lockAll(ctx, c.Conn, scans); err != nil {
		c.release(ctx)
		return nil, explain(err)
	}
	return &snapshot{db: db, conn: c, life: ctx}, nil
}

// lockAll takes the queries last, since describing one may read a row, and so fix the moment.
func (db *database) lockAll(ctx context.Context, conn *sql.Conn, scans []export.Scan) error {
	var queries []string
	for _, scan := range scans {
		if scan.Query != "" {
			queries = append(queries, scan.Query)
			continue
		}
		if err := lock(ctx, conn, scan); err != nil {
			return err
		}
		if err := requireSnapshots(ctx, conn, scan.Table); err != nil {
			return err
		}
	}
	for _, query := range queries {
		if _, err := db.describeQuery(ctx, conn, query); err != nil {
			return err
		}
	}
	return nil
}

func requireSnapshots(ctx context.Context, conn *sql.Conn, table schema.Table) error {
	engine, err := engineWithoutTransactions(ctx, conn, table.Schema, table.Name)
	if err == nil && engine != "" {
		err = fmt.Errorf("the engine of %s, %s, keeps no snapshot: alter it to InnoDB, or export that table on its own",
			table.Name, engine)
	}
	return err
}

// engineWithoutTransactions names a table's engine if that has no transactions.
func engineWithoutTransactions(ctx context.Context, conn *sql.Conn, database, table string) (engine string, err error) {
	const query = `SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
		WHERE table_schema = ? AND table_name = ? AND transactions <> 'YES'`
	if err := conn.QueryRowContext(ctx, query, database, table).Scan(&engine); !errors.Is(err, sql.ErrNoRows) {
		return engine, err
	}
	return "", nil
}

func (s *snapshot) Read(ctx context.Context, scan export.Scan, out *export.Rows) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	explain := s.db.explainer()
	err := s.db.checkUnchanged(ctx, s.conn.Conn, scan)
	if err == nil {
		err = read(ctx, s.conn.Conn, scan, out)
	}
	if _, lost := errors.AsType[export.TransientError](classify(explain(err))); lost {
		_ = s.conn.Raw(closeConnection) // after a deadlock, it would go on in a new transaction
		return fmt.Errorf("%w: %w", export.ErrSnapshotLost, explain(err))
	}
	return explain(err)
}

func (s *snapshot) Close() error {
	s.conn.release(s.life)
	return nil
}
